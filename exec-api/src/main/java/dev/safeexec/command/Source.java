package dev.safeexec.command;

import dev.safeexec.internal.run.settings.Input;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** What a child reads on stdin. It is no error if the child stops reading early. */
public final class Source {
  final Input input;

  Source(Input input) {
    this.input = input;
  }

  /** Text in the command's charset. Text that the charset cannot hold is refused at launch. */
  public static Source text(String text) {
    return new Source(new Input.Text(Objects.requireNonNull(text, "text")));
  }

  /** A copy of the bytes. */
  public static Source bytes(byte[] bytes) {
    return new Source(new Input.Bytes(ByteBuffer.wrap(bytes.clone())));
  }

  /** A file, which the child reads directly. */
  public static Source file(Path file) {
    return new Source(new Input.FromFile(Checks.path(file)));
  }

  /**
   * A stream, for one run only. It is read on a thread of its own and is not closed. If it throws,
   * the child is stopped before it sees an end of input. A read that is still blocked when the
   * child has exited is not waited for. It is interrupted if that cannot close a channel; otherwise
   * it takes what arrives next, up to 64 KiB, and drops it. From {@code System.in} it takes
   * nothing.
   */
  public static Source stream(InputStream stream) {
    return new Source(
        new Input.FromStream(Objects.requireNonNull(stream, "stream"), new AtomicBoolean()));
  }

  /** A pipe that the caller writes through {@link Child#stdin}. It needs {@link Command#spawn}. */
  public static Source pipe() {
    return new Source(Input.Simple.PIPE);
  }

  /** The JVM's own stdin. */
  public static Source inherit() {
    return new Source(Input.Simple.INHERIT);
  }

  /** Two sources are equal if they stand for the same text, bytes or file. */
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Source source && input.equals(source.input);
  }

  @Override
  public int hashCode() {
    return input.hashCode();
  }
}
