package dev.safeexec.command;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.safeexec.internal.run.RunStreams;
import dev.safeexec.internal.run.outcome.RunFailure;
import dev.safeexec.validate.ArgumentRejectedException;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.CharsetEncoder;
import java.nio.charset.CoderResult;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The stdin of a {@link Child} whose holder writes it. It is unbuffered and thread-safe. */
final class ChildInput extends OutputStream {
  private final Execution execution;
  private final Charset charset;

  /** One serves all calls, so that a byte-order mark comes once. */
  @GuardedBy("this")
  private @Nullable CharsetEncoder encoder;

  private volatile boolean written;
  private volatile boolean ended;
  private volatile boolean abandoned;

  ChildInput(Execution execution, Charset charset) {
    this.execution = execution;
    this.charset = charset;
  }

  /** Tells whether anything was written. */
  boolean wasWritten() {
    return written;
  }

  /** Tells whether the holder has ended the input. */
  boolean wasEnded() {
    return ended;
  }

  /** Makes sure that a child that is being stopped does not see an end of input. */
  void abandon() {
    abandoned = true;
  }

  /** Writes text, for which the caller wants no checked exception. */
  void send(String text) {
    try {
      ByteBuffer bytes = encode(text);
      write(bytes.array(), bytes.arrayOffset(), bytes.limit());
    } catch (CharacterCodingException e) {
      throw new ArgumentRejectedException(
          "The line has an unpaired surrogate or a character that the command's charset lacks.");
    } catch (IOException e) {
      throw new IllegalStateException(e.getMessage(), e);
    }
  }

  private synchronized ByteBuffer encode(String text) throws CharacterCodingException {
    encoder = encoder == null ? charset.newEncoder() : encoder;
    ByteBuffer bytes =
        ByteBuffer.allocate((int) Math.ceil(encoder.maxBytesPerChar()) * text.length());
    CoderResult result = encoder.encode(CharBuffer.wrap(text.toCharArray()), bytes, false);
    if (!result.isUnderflow()) {
      result.throwException();
    }
    return bytes.flip();
  }

  @Override
  public void write(int b) throws IOException {
    write(new byte[] {(byte) b}, 0, 1);
  }

  @Override
  public void write(byte[] bytes, int offset, int length) throws IOException {
    write(bytes, offset, length, true);
  }

  /** As {@link RunStreams#write}. */
  @CanIgnoreReturnValue
  boolean write(byte[] bytes, int offset, int length, boolean stopOnInterrupt) throws IOException {
    Objects.checkFromIndexSize(offset, length, bytes.length);
    written = written || length > 0;
    try {
      return execution.run.streams().write(bytes, offset, length, stopOnInterrupt);
    } catch (RunFailure e) {
      throw execution.exception(e);
    }
  }

  @Override
  public void close() {
    if (!abandoned) {
      ended = true;
      execution.run.streams().closeStdin();
    }
  }
}
