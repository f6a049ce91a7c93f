package dev.safeexec.command;

import org.jspecify.annotations.Nullable;

/**
 * The child wrote more than {@code maxBuffer} allows and was stopped; or a thread waited while a
 * full stream that only it could read held the child back, in which case the child still runs.
 */
public final class OutputLimitException extends RunException {
  private static final long serialVersionUID = 1L;

  OutputLimitException(String message, Result result, @Nullable Throwable cause) {
    super(message, result, cause);
  }
}
