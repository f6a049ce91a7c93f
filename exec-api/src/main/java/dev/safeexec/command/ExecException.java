package dev.safeexec.command;

import org.jspecify.annotations.Nullable;

/** The root of this library's exceptions. Messages hold no argument or environment value. */
public class ExecException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  /** Takes a message that says what happened and what to do about it. */
  protected ExecException(String message) {
    super(message);
  }

  /** Takes a message and a cause. */
  protected ExecException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
