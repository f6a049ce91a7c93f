package dev.safeexec.command;

import dev.safeexec.lifecycle.Failure;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;

/** The future of a run. Cancelling it stops the run. */
final class RunFuture extends CompletableFuture<Result> {
  private static final Failure CANCELLED =
      Failure.of(Failure.Kind.CANCELLED, "was stopped because its future was cancelled.");

  private final Execution execution;
  private volatile boolean cancelling;

  private RunFuture(Execution execution) {
    this.execution = execution;
  }

  /** Returns a future beside a {@link Child}, which still holds the run. */
  static RunFuture watching(Execution execution) {
    RunFuture future = new RunFuture(execution);
    execution.run.whenEnded(future::settle);
    return future;
  }

  /** Returns the only handle to a run, which must not go on once the future has an answer. */
  static RunFuture owning(Execution execution) {
    RunFuture future = watching(execution);
    var unused = future.whenComplete((result, failure) -> execution.run.requestStop(CANCELLED));
    return future;
  }

  private void settle() {
    if (cancelling) {
      super.cancel(true);
      return;
    }
    try {
      complete(execution.concludeForHolder(Objects.requireNonNull(execution.run.outcome())));
    } catch (RuntimeException | Error e) {
      completeExceptionally(e);
    }
  }

  /** Whoever sees the future cancelled can rely on the tree being dead. */
  @Override
  public boolean cancel(boolean mayInterruptIfRunning) {
    if (!isDone()) {
      cancelling = true;
      execution.run.waits().stop(CANCELLED);
      execution.observe();
    }
    return super.cancel(mayInterruptIfRunning);
  }
}
