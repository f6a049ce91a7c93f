package dev.safeexec.command;

import dev.safeexec.internal.run.settings.Destination;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Where a child's stdout or stderr goes.
 *
 * <p>The caller's streams and consumers are called on a thread of their own, and their pace holds
 * the child back. One run never calls two consumers, or one stream, from two threads at once. An
 * exception from one stops the child and becomes the cause of an {@link ExecIoException}.
 */
public final class Sink {
  final List<Destination> destinations;

  Sink(List<Destination> destinations) {
    this.destinations = destinations;
  }

  /** The {@link Result}. One byte past {@code maxBuffer} throws {@link OutputLimitException}. */
  public static Sink capture() {
    return new Sink(List.of(Destination.Simple.CAPTURE));
  }

  /**
   * The {@link Result}, which keeps the start and the end of any amount of output, and never stops
   * the child. {@link Captured#excerpt} gives both, with the gap marked.
   */
  public static Sink excerpt(int headBytes, int tailBytes) {
    Checks.size(headBytes, "headBytes");
    Checks.size(tailBytes, "tailBytes");
    return new Sink(List.of(new Destination.Excerpt(headBytes, tailBytes)));
  }

  /** A file, created or emptied at launch. */
  public static Sink file(Path file) {
    return new Sink(List.of(new Destination.ToFile(Checks.path(file), false)));
  }

  /** The end of a file, which is created if need be. */
  public static Sink append(Path file) {
    return new Sink(List.of(new Destination.ToFile(Checks.path(file), true)));
  }

  /** A stream, which is flushed after each write and is not closed. */
  public static Sink stream(OutputStream stream) {
    return new Sink(List.of(new Destination.ToStream(Objects.requireNonNull(stream, "stream"))));
  }

  /** A consumer of each line as soon as it ends, split as by {@link Output#lines}. */
  public static Sink lines(Consumer<? super String> consumer) {
    return new Sink(List.of(new Destination.ToLines(Objects.requireNonNull(consumer, "consumer"))));
  }

  /** The JVM's own stream, at the level of the OS and so regardless of {@code System.setOut}. */
  public static Sink inherit() {
    return new Sink(List.of(Destination.Simple.INHERIT));
  }

  /** The null device. */
  public static Sink discard() {
    return new Sink(List.of());
  }

  /** Every one of the sinks. */
  public static Sink tee(Sink... sinks) {
    List<Destination> all = new ArrayList<>();
    for (Sink sink : sinks) {
      all.addAll(sink.destinations);
    }
    return new Sink(List.copyOf(all));
  }

  /** Two sinks are equal if they lead to the same places. */
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Sink sink && destinations.equals(sink.destinations);
  }

  @Override
  public int hashCode() {
    return destinations.hashCode();
  }
}
