package dev.safeexec.service;

import dev.safeexec.command.ExecException;
import org.jspecify.annotations.Nullable;

/** A service's program did not get ready, has ended, or is no longer restarted. */
public final class ServiceException extends ExecException {
  private static final long serialVersionUID = 1L;

  ServiceException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
