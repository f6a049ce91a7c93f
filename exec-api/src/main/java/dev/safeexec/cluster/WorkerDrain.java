package dev.safeexec.cluster;

import dev.safeexec.internal.base.Threads;
import dev.safeexec.internal.base.Times;
import dev.safeexec.internal.ipc.link.Flag;
import dev.safeexec.internal.ipc.link.Link;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CountDownLatch;

/** Drains this worker when the primary asks for it, or a signal does. Thread-safe. */
final class WorkerDrain {
  private static final long POLL_MILLIS = 20;

  private final Link link;
  private final WorkerAcceptor acceptor;
  private final WorkerSettings settings;
  private final Thread main = Thread.currentThread();
  private final CountDownLatch over = new CountDownLatch(1);

  // All written under this.
  private final List<Runnable> actions = new ArrayList<>();
  private volatile boolean begun;
  private volatile long begunAt;

  /** Call on the thread that runs the user's code. */
  WorkerDrain(Link link, WorkerAcceptor acceptor, WorkerSettings settings) {
    this.link = link;
    this.acceptor = acceptor;
    this.settings = settings;
  }

  void start() {
    Threads.create("drain", this::drainWhenAsked).start();
    Runtime.getRuntime().addShutdownHook(Threads.create("signal", this::drainOnSignal));
  }

  boolean begun() {
    return begun;
  }

  void onBegin(Runnable action) {
    synchronized (this) {
      if (!begun) {
        actions.add(action);
        return;
      }
    }
    runAction(action);
  }

  private static void runAction(Runnable action) {
    try {
      action.run();
    } catch (RuntimeException | Error e) {
      Threads.report(e);
    }
  }

  void await() throws InterruptedException {
    over.await();
  }

  private void drainWhenAsked() {
    try {
      // It also returns if the primary dies, and then the JVM is about to be halted.
      link.awaitRaised(Flag.DRAIN, Times.NEVER);
      drain();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  /**
   * A service manager or Ctrl-C may signal every process at once, and not only the primary. A
   * signal therefore drains, while {@code System.exit} exits.
   */
  private void drainOnSignal() {
    if (!acceptor.isReady()
        || Thread.getAllStackTraces().values().stream().anyMatch(WorkerDrain::callsExit)) {
      return;
    }
    try {
      drain();
      // The main thread ends by calling exit, where it waits for this very hook.
      while (!callsExit(main.getStackTrace()) && Times.left(settings.drainNanos(), begunAt) > 0) {
        Thread.sleep(POLL_MILLIS);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private static boolean callsExit(StackTraceElement[] stack) {
    return Arrays.stream(stack)
        .anyMatch(frame ->
            frame.getClassName().equals("java.lang.Runtime")
                && frame.getMethodName().equals("exit"));
  }

  private void drain() throws InterruptedException {
    synchronized (this) {
      if (begun) {
        return;
      }
      begunAt = System.nanoTime();
      begun = true;
    }
    try {
      acceptor.stopAccepting();
      actions.forEach(WorkerDrain::runAction);
      acceptor.awaitClientsGone(Times.left(settings.graceNanos(), begunAt));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } finally {
      over.countDown();
    }
  }
}
