package dev.safeexec.service;

import dev.safeexec.internal.base.Threads;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import org.jspecify.annotations.Nullable;

/**
 * Runs a check on another thread, so that one which hangs holds up no deadline and no close. One
 * thread at a time may use it.
 */
final class BackgroundCheck {
  enum Verdict {
    PASSED,
    FAILED,
    PENDING
  }

  private final Callable<Boolean> check;
  private @Nullable FutureTask<Boolean> running;
  private @Nullable Throwable lastThrown;

  BackgroundCheck(Callable<Boolean> check) {
    this.check = check;
  }

  /** Starts the check unless it is under way, and does not wait. Each verdict is given once. */
  Verdict poll() throws InterruptedException {
    FutureTask<Boolean> task = running;
    if (task == null) {
      task = new FutureTask<>(check);
      Threads.execute(task);
      running = task;
    }
    if (!task.isDone()) {
      return Verdict.PENDING;
    }
    running = null;
    lastThrown = null;
    try {
      return Boolean.TRUE.equals(task.get()) ? Verdict.PASSED : Verdict.FAILED;
    } catch (ExecutionException e) {
      lastThrown = e.getCause();
      return Verdict.FAILED;
    }
  }

  /** Interrupts a check that is under way, and forgets it. */
  void abandon() {
    if (running != null) {
      running.cancel(true);
      running = null;
    }
  }

  /** What the last check that ended threw, if anything. */
  @Nullable Throwable lastThrown() {
    return lastThrown;
  }
}
