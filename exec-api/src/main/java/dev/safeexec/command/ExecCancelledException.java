package dev.safeexec.command;

import org.jspecify.annotations.Nullable;

/**
 * The child was stopped by an interrupt, by the JVM's shutdown, or while its output was being read.
 */
public final class ExecCancelledException extends RunException {
  private static final long serialVersionUID = 1L;

  ExecCancelledException(String message, Result result, @Nullable Throwable cause) {
    super(message, result, cause);
  }
}
