package dev.safeexec.command;

/** The child ran past a time limit and was stopped. */
public final class ExecTimeoutException extends RunException {
  private static final long serialVersionUID = 1L;

  /** The time limits. */
  public enum Limit {
    /** The command's {@code timeout}. */
    TIMEOUT,
    /** The command's {@code idleTimeout}. */
    IDLE_TIMEOUT,
    /** The time given to one call that waits for a line or for text. */
    AWAITED_OUTPUT
  }

  /** The limit that was passed. */
  private final Limit limit;

  ExecTimeoutException(String message, Result result, Limit limit) {
    super(message, result, null);
    this.limit = limit;
  }

  /** Returns which limit it was. */
  public Limit limit() {
    return limit;
  }
}
