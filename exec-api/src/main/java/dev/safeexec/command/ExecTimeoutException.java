package dev.safeexec.command;

import org.jspecify.annotations.Nullable;

/** The child ran past its timeout and was stopped. */
public final class ExecTimeoutException extends RunException {
  private static final long serialVersionUID = 1L;

  ExecTimeoutException(String message, Result result, @Nullable Throwable cause) {
    super(message, result, cause);
  }
}
