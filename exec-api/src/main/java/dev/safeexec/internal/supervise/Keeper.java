package dev.safeexec.internal.supervise;

import dev.safeexec.command.ExecException;
import dev.safeexec.fork.ForkException;
import dev.safeexec.internal.base.MessageText;
import dev.safeexec.internal.base.Threads;
import dev.safeexec.internal.base.Times;
import dev.safeexec.internal.fork.ForkInternals;
import dev.safeexec.internal.ipc.jvm.ForkedJvm;
import dev.safeexec.internal.ipc.jvm.JvmSpec;
import dev.safeexec.internal.ipc.link.Flag;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** The thread that keeps one slot filled, with one JVM after another, until it is retired. */
final class Keeper {
  final int number;
  final Deaths deaths;

  private final IntFunction<JvmSpec> plans;
  private final RestartPolicy policy;
  private final Listener listener;
  private final Thread thread;

  /** Done once the first JVM is ready or has failed. A failure of that one is not retried. */
  private final CompletableFuture<@Nullable Void> first = new CompletableFuture<>();

  // Guarded by this. The thread is interrupted only inside a wait, never inside a listener.
  private boolean retired;
  private long retiredAt;
  private long drainNanos;
  private boolean waiting;

  private volatile @Nullable Member member;
  private volatile int restarts;
  private volatile boolean gaveUp;

  // Used by the thread alone.
  private long readyNanos;

  private @Nullable Member last;

  Keeper(
      int number,
      int restarts,
      Deaths deaths,
      IntFunction<JvmSpec> plans,
      RestartPolicy policy,
      Listener listener) {
    this.number = number;
    this.restarts = restarts;
    this.deaths = deaths;
    this.plans = plans;
    this.policy = policy;
    this.listener = listener;
    this.thread = Threads.create("keeper-" + number, this::keep);
  }

  /** Starts the thread. Unless someone will {@link #awaitFirst}, it retries from the outset. */
  void start(boolean awaited) {
    if (!awaited) {
      first.complete(null);
    }
    thread.start();
  }

  private void keep() {
    try {
      while (!isRetired()) {
        ExecException failure = live();
        if (isRetired() || (failure != null && first.completeExceptionally(failure))) {
          return;
        }
        if (failure != null && !backOff(failure)) {
          return;
        }
      }
    } finally {
      first.completeExceptionally(new ForkException("Worker " + number + " was stopped early."));
    }
  }

  /** Sees one JVM from launch to exit. Returns why it died, or null if that was asked for. */
  private @Nullable ExecException live() {
    last = null;
    readyNanos = 0;
    Member current;
    try {
      current = launch();
    } catch (RuntimeException e) {
      return failedToStart(
          e instanceof ExecException known
              ? known
              : new ForkException("Worker " + number + " cannot be started: " + e, e));
    }
    last = current;
    member = current;
    tell(to -> to.started(current));
    ExecException failure = serve(current);
    ForkedJvm.Exit exit = current.jvm().awaitExit();
    member = null;
    tell(to -> to.exited(current, exit));
    if (current.proven) {
      deaths.forgive();
    }
    if (failure != null) {
      return failedToStart(failure);
    }
    return current.leaving ? null : current.jvm().failure("");
  }

  private Member launch() {
    JvmSpec plan = plans.apply(number);
    beginWait(false);
    try {
      return new Member(number, restarts, ForkedJvm.launch(plan));
    } finally {
      endWait();
    }
  }

  /** Returns when the JVM is dead or dying, with the reason if it never became ready. */
  private @Nullable ExecException serve(Member current) {
    ForkedJvm jvm = current.jvm();
    beginWait(false);
    try {
      jvm.awaitReady();
    } catch (ExecException e) {
      current.leaving = isRetired();
      return e;
    } finally {
      endWait();
    }
    long readyAt = System.nanoTime();
    current.ready = true;
    tell(to -> to.ready(current));
    first.complete(null);
    beginWait(false);
    try {
      jvm.link().awaitGone(Times.NEVER);
    } catch (InterruptedException retirement) {
      // Handled below, outside the wait.
    } finally {
      endWait();
    }
    readyNanos = System.nanoTime() - readyAt;
    if (!jvm.link().gone()) {
      drain(current);
    }
    return null;
  }

  private void drain(Member current) {
    current.leaving = true;
    tell(to -> to.retiring(current));
    current.jvm().link().raise(Flag.DRAIN);
    long left = beginWait(true);
    try {
      current.jvm().finish(left, false);
    } finally {
      endWait();
    }
  }

  private ExecException failedToStart(ExecException failure) {
    if (!isRetired()) {
      tell(to -> to.failedToStart(number, failure));
    }
    return failure;
  }

  /** Waits before a restart, or gives up and returns false. */
  private boolean backOff(ExecException failure) {
    boolean excused = last != null && last.excused;
    if (!excused && !deaths.spend(System.nanoTime())) {
      String message =
          "Worker %d is no longer restarted, having used its %d restarts within %s. Last time: %s"
              .formatted(
                  number,
                  policy.budget(),
                  MessageText.time(Times.nanos(policy.window())),
                  failure.getMessage());
      gaveUp = true;
      tell(to -> to.gaveUp(number, new ForkException(message, failure)));
      return false;
    }
    countRestart();
    long delay = deaths.delay(readyNanos);
    beginWait(false);
    try {
      TimeUnit.NANOSECONDS.sleep(delay);
    } catch (InterruptedException retirement) {
      // The caller's loop ends.
    } finally {
      endWait();
    }
    return true;
  }

  private synchronized void countRestart() {
    restarts++;
  }

  /** Lets {@link #retire} interrupt the thread, and returns what is left of the drain's time. */
  private synchronized long beginWait(boolean draining) {
    waiting = true;
    if (retired && !draining) {
      thread.interrupt();
    }
    return Times.left(drainNanos, retiredAt);
  }

  private synchronized void endWait() {
    waiting = false;
    Thread.interrupted();
  }

  private synchronized boolean isRetired() {
    return retired;
  }

  private void tell(Consumer<Listener> event) {
    try {
      event.accept(listener);
    } catch (RuntimeException | Error e) {
      Threads.report(e);
    }
  }

  /**
   * Asks the JVM to drain, and has it stopped if it is still there after {@code nanos}. It does not
   * wait. A later call counts only with a time of zero, which cuts the drain short.
   */
  synchronized void retire(long nanos) {
    if (!retired || nanos == 0) {
      retired = true;
      retiredAt = System.nanoTime();
      drainNanos = nanos;
      if (waiting) {
        thread.interrupt();
      }
    }
  }

  /** Waits for the first JVM to become ready, and throws what kept it from that. */
  void awaitFirst() {
    try {
      first.get();
    } catch (InterruptedException e) {
      throw ForkInternals.interrupted("worker " + number + " to start", e);
    } catch (ExecutionException e) {
      throw e.getCause() instanceof ExecException cause ? cause : new IllegalStateException(e);
    }
  }

  /** Waits for the thread to end, unless a listener is calling from it. */
  void join() throws InterruptedException {
    if (!thread.equals(Thread.currentThread())) {
      thread.join();
    }
  }

  @Nullable Member member() {
    return member;
  }

  int restarts() {
    return restarts;
  }

  boolean gaveUp() {
    return gaveUp;
  }
}
