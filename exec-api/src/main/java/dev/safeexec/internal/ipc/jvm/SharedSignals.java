package dev.safeexec.internal.ipc.jvm;

import static dev.safeexec.internal.base.Times.MILLISECOND;
import static dev.safeexec.internal.base.Times.SECOND;

import dev.safeexec.internal.base.JvmSignal;
import dev.safeexec.internal.base.Times;
import dev.safeexec.internal.ipc.link.Flag;
import dev.safeexec.internal.ipc.link.Link;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;

/**
 * Lets a fork outlast a signal that its parent got too. systemd sends SIGTERM to every process of a
 * service, and a terminal sends SIGINT to all in the foreground; the parent's shutdown hook may
 * then want its workers to finish.
 *
 * <p>So a signalled fork asks its parent. If that is shutting down, the fork carries on until the
 * parent ends it. If not, the signal was meant for the fork alone, and has its usual effect.
 */
final class SharedSignals implements Runnable {
  /** How much later than the fork the parent may be signalled. */
  private static final long TOGETHER_NANOS = 500 * MILLISECOND;

  private static final long ANSWER_NANOS = 10 * SECOND;
  private static final long POLL_NANOS = 10 * MILLISECOND;

  private final Link link;
  private final JvmSignal signal;
  private final CompletableFuture<Object> usualHandler = new CompletableFuture<>();

  private SharedSignals(Link link, String name) throws ReflectiveOperationException {
    this.link = link;
    signal = new JvmSignal(name, this);
  }

  /** The parent's half: returns the flag to raise. */
  static Flag answer() {
    long start = System.nanoTime();
    do {
      try {
        // The JDK tells of a shutdown only by refusing to change the hooks.
        Runtime.getRuntime().removeShutdownHook(Thread.currentThread());
      } catch (IllegalStateException shuttingDown) {
        return Flag.IGNORE_SIGNALS;
      }
      LockSupport.parkNanos(POLL_NANOS);
    } while (Times.left(TOGETHER_NANOS, start) > 0);
    return Flag.OBEY_SIGNALS;
  }

  /** The fork's half. */
  static void install(Link link) {
    for (String name : List.of("TERM", "INT", "HUP")) {
      try {
        SharedSignals asker = new SharedSignals(link, name);
        asker.usualHandler.complete(asker.signal.install());
      } catch (ReflectiveOperationException cannotBeHandled) {
        // As with -Xrs, or SIGHUP on Windows. The signal has its usual effect.
      }
    }
  }

  @Override
  public void run() {
    try {
      if (isToldToIgnore()) {
        return;
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    signal.passTo(usualHandler.join());
  }

  private boolean isToldToIgnore() throws InterruptedException {
    link.raise(Flag.SIGNALLED);
    long start = System.nanoTime();
    while (!link.awaitRaised(Flag.OBEY_SIGNALS, POLL_NANOS)
        && !link.gone()
        && Times.left(ANSWER_NANOS, start) > 0) {
      if (link.raised(Flag.IGNORE_SIGNALS)) {
        return true;
      }
    }
    return false;
  }
}
