package dev.safeexec.command;

import static dev.safeexec.internal.base.Times.NEVER;

import dev.safeexec.internal.base.Shortages;
import dev.safeexec.internal.run.outcome.Failure;
import dev.safeexec.internal.run.outcome.RunFailure;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** The future of a run. Cancelling it stops the run. */
final class RunFuture extends CompletableFuture<Result> {
  private static final Failure CANCELLED =
      Failure.of(Failure.Kind.CANCELLED, "was stopped because its future was cancelled.");

  private static final long STEP_NANOS = 100_000_000;

  private final Execution execution;
  private volatile boolean cancelling;

  private RunFuture(Execution execution) {
    this.execution = execution;
  }

  /** Returns a future beside a {@link Child}, which still holds the run. */
  static RunFuture watching(Execution execution) {
    RunFuture future = new RunFuture(execution);
    Runnable settle = future::settle; // Made now, while there is memory for it.
    execution.run.whenEnded(() -> Shortages.outlast(settle));
    return future;
  }

  /** Returns the only handle to a run, which must not go on once the future has an answer. */
  static RunFuture owning(Execution execution) {
    RunFuture future = watching(execution);
    var _ = future.whenComplete((result, failure) -> execution.run.requestStop(CANCELLED));
    return future;
  }

  private void settle() {
    if (cancelling) {
      return;
    }

    try {
      complete(execution.concludeForHolder(Objects.requireNonNull(execution.run.outcome())));
    } catch (RuntimeException e) {
      completeExceptionally(e);
    }
  }

  @Override
  public Result join() {
    execution.run.countOutsideWaiter(1);
    try {
      guardAgainstDeadlock(NEVER);
      return super.join();
    } finally {
      execution.run.countOutsideWaiter(-1);
    }
  }

  @Override
  public Result get() throws InterruptedException, ExecutionException {
    execution.run.countOutsideWaiter(1);
    try {
      guardAgainstDeadlock(NEVER);
      return super.get();
    } finally {
      execution.run.countOutsideWaiter(-1);
    }
  }

  @Override
  public Result get(long timeout, TimeUnit unit)
      throws InterruptedException, ExecutionException, TimeoutException {
    long nanos = Math.max(0, unit.toNanos(timeout));
    execution.run.countOutsideWaiter(1);
    try {
      return super.get(nanos - guardAgainstDeadlock(nanos), TimeUnit.NANOSECONDS);
    } finally {
      execution.run.countOutsideWaiter(-1);
    }
  }

  /**
   * Waits in steps for as long as this thread is the one that would have to read a stream, and
   * fails the future if that keeps the child from ending. Returns the time taken.
   */
  private long guardAgainstDeadlock(long mostNanos) {
    long start = System.nanoTime();
    long waited = 0;
    try {
      while (!isDone() && waited < mostNanos && execution.run.streams().checkOutsideWait(waited)) {
        try {
          super.get(Math.min(STEP_NANOS, mostNanos - waited), TimeUnit.NANOSECONDS);
        } catch (TimeoutException
            | ExecutionException
            | CancellationException reportedByTheCaller) {
          // Its own wait follows.
        }
        waited = System.nanoTime() - start;
      }
    } catch (RunFailure deadlock) {
      completeExceptionally(execution.exception(deadlock));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    return waited;
  }

  /** Returns at once, and the stop goes on behind it. */
  @Override
  public boolean cancel(boolean mayInterruptIfRunning) {
    if (!isDone()) {
      // The end that this brings about must not complete the future before it is cancelled.
      cancelling = true;
      execution.run.requestStop(CANCELLED);
    }
    return super.cancel(mayInterruptIfRunning);
  }
}
