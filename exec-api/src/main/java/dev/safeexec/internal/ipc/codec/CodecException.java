package dev.safeexec.internal.ipc.codec;

import org.jspecify.annotations.Nullable;

/** Ends the writing or reading of a message. {@link WireFormat} turns it into the public one. */
final class CodecException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  CodecException(String message) {
    this(message, null);
  }

  CodecException(String message, @Nullable Throwable cause) {
    super(message, cause, false, false);
  }
}
