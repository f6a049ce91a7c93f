package dev.safeexec.fork;

import dev.safeexec.command.ExecException;
import org.jspecify.annotations.Nullable;

/** Something went wrong with a forked JVM, or on the way to or from it. */
public class ForkException extends ExecException {
  private static final long serialVersionUID = 1L;

  /** Creates an exception with no cause. */
  public ForkException(String message) {
    this(message, null);
  }

  /** Creates an exception with the failure that led to it. */
  public ForkException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
