package dev.safeexec.command;

import org.jspecify.annotations.Nullable;

/** The caller's source or sink failed, or the child's output could not be read. */
public final class ExecIoException extends RunException {
  private static final long serialVersionUID = 1L;

  ExecIoException(String message, Result result, @Nullable Throwable cause) {
    super(message, result, cause);
  }
}
