package dev.safeexec.command;

import dev.safeexec.sandbox.Limits;

/** The child's process tree passed one of its {@link Limits}. It has ended. */
public final class ResourceLimitException extends RunException {
  private static final long serialVersionUID = 1L;

  /** The limit's name. */
  private final String limit;

  ResourceLimitException(String message, Result result, String limit) {
    super(message, result, null);
    this.limit = limit;
  }

  /** Returns the name of the method of {@link Limits} that set it, such as {@code memory}. */
  public String limit() {
    return limit;
  }
}
