package dev.safeexec.fork;

import org.jspecify.annotations.Nullable;

/**
 * One message could not be written or read: it is too large, too deep or corrupt, or a {@link
 * Codec} or a record's constructor refused it. No part of such a message is delivered.
 */
public final class MessageException extends ForkException {
  private static final long serialVersionUID = 1L;

  /** Creates an exception with no cause. */
  public MessageException(String message) {
    this(message, null);
  }

  /** Creates an exception with the failure that led to it. */
  public MessageException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
