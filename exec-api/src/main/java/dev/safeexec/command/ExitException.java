package dev.safeexec.command;

import org.jspecify.annotations.Nullable;

/** The child exited with a code that was not accepted, or died of a signal. */
public final class ExitException extends RunException {
  private static final long serialVersionUID = 1L;

  ExitException(String message, Result result, @Nullable Throwable cause) {
    super(message, result, cause);
  }
}
