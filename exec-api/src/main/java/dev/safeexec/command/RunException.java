package dev.safeexec.command;

import org.jspecify.annotations.Nullable;

/** A child started and then failed. */
public abstract sealed class RunException extends ExecException
    permits ExitException,
        ExecTimeoutException,
        OutputLimitException,
        ResourceLimitException,
        ExecCancelledException,
        ExecIoException {
  private static final long serialVersionUID = 1L;

  private final transient Result result;

  RunException(String message, Result result, @Nullable Throwable cause) {
    super(message, cause);
    this.result = result;
  }

  /** Returns the result so far. It does not survive Java serialization. */
  public final Result result() {
    return result;
  }
}
