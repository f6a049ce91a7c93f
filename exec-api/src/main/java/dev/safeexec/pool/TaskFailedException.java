package dev.safeexec.pool;

import dev.safeexec.fork.ForkException;
import dev.safeexec.fork.RemoteFailure;

/** A task threw an exception or an error in its worker. */
public final class TaskFailedException extends ForkException {
  private static final long serialVersionUID = 1L;

  private final RemoteFailure failure;

  TaskFailedException(String task, RemoteFailure failure) {
    super("Task " + task + " threw " + failure.getMessage(), failure);
    this.failure = failure;
  }

  /** Returns what the task threw. It is also the cause. */
  public RemoteFailure failure() {
    return failure;
  }
}
