package dev.safeexec.fork;

/** A message, a task's result or a JVM's readiness did not come in time. */
public final class ForkTimeoutException extends ForkException {
  private static final long serialVersionUID = 1L;

  /** Creates an exception that says what was awaited. */
  public ForkTimeoutException(String message) {
    super(message);
  }
}
