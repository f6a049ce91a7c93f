package dev.safeexec.command;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.safeexec.internal.run.LiveStream;
import dev.safeexec.internal.run.io.Splitter;
import dev.safeexec.internal.run.io.TextSearch;
import dev.safeexec.internal.run.outcome.Failure;
import dev.safeexec.internal.run.outcome.RunFailure;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Spliterator;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A child's stdout or stderr as it is written, for one thread at a time. The total is unlimited,
 * and the reader's pace holds the child back.
 *
 * <p>Each way of reading waits for the child at the end of the stream, and throws a {@link
 * RunException} there if it failed or was stopped, so that part of the output never looks whole. It
 * also throws if a {@linkplain Leftovers leftover} process could still have added to stdout. After
 * a timeout or a stop, a reader has one more second for what is buffered.
 */
public final class Output {
  private static final int TRANSFER_SIZE = 128 * 1024;

  final LiveStream stream;
  private final Execution execution;

  Output(LiveStream stream, Execution execution) {
    this.stream = stream;
    this.execution = execution;
  }

  void claim() {
    stream.claim();
  }

  /**
   * Returns the lines, each as soon as it ends. LF, CRLF and a lone CR end a line; blank lines and
   * a last unterminated one are kept; malformed bytes become U+FFFD. A line longer than {@code
   * maxBuffer} stops the child and throws {@link OutputLimitException}.
   *
   * <p>Leaving early stops the child: by {@code close()}, or by a terminal operation that throws or
   * short-circuits. Only {@code iterator()} and {@code spliterator()} need a {@code close()}.
   */
  public Stream<String> lines() {
    return pieces(Splitter.LINES);
  }

  /**
   * Returns the records that a byte ends, such as 0 for {@code git ls-files -z}. It is like {@link
   * #lines}, except that malformed text stops the child and throws {@link ExecIoException}.
   */
  public Stream<String> records(byte delimiter) {
    return pieces(delimiter & 0xff);
  }

  private Stream<String> pieces(int delimiter) {
    claim();
    stream.splitAt(delimiter);
    Pieces pieces = new Pieces();
    return SelfClosingStream.of(pieces, pieces::leave);
  }

  /**
   * Returns the next line, split as by {@link #lines}, or nothing once the child has ended well. It
   * suits a conversation, in which each reply has a deadline.
   *
   * @throws ExecTimeoutException if no line comes in time; the child has been stopped
   */
  public Optional<String> nextLine(Duration timeout) {
    long nanos = Checks.positive(timeout, "timeout");
    claim();
    try {
      String line = stream.nextLine(nanos);
      execution.observe();
      return Optional.ofNullable(line);
    } catch (RunFailure e) {
      throw execution.exception(e);
    }
  }

  /**
   * Returns the next line, or nothing if none comes in time or the child has ended well. A silent
   * child is left running, and an unfinished line stays for the next call.
   */
  public Optional<String> pollLine(Duration timeout) {
    long nanos = Checks.notNegative(timeout, "timeout");
    claim();
    try {
      String line = stream.pollLine(nanos);
      execution.observe();
      return Optional.ofNullable(line);
    } catch (RunFailure e) {
      throw execution.exception(e);
    }
  }

  /**
   * Reads up to the end of some text, such as a prompt, which needs no line end. It returns what
   * came before that, or the last {@code maxBuffer} characters of it. It then gives up its claim,
   * as {@link #awaitLine} does.
   *
   * @throws ExecTimeoutException if the text does not come in time; the child has been stopped
   * @throws ExitException if the child ends first
   */
  @CanIgnoreReturnValue
  public String awaitText(String text, Duration timeout) {
    return awaitAny(timeout, text).before();
  }

  /** As {@link #awaitText(String, Duration)}, for the first match of up to 16,384 characters. */
  @CanIgnoreReturnValue
  public String awaitText(Pattern pattern, Duration timeout) {
    return awaitAny(timeout, pattern).before();
  }

  /** As {@link #awaitText(String, Duration)}, for whichever of the texts comes first. */
  @CanIgnoreReturnValue
  public TextMatch awaitAny(Duration timeout, String... texts) {
    return awaitAny(
        timeout,
        Stream.of(texts)
            .map(text -> Pattern.compile(text, Pattern.LITERAL))
            .toArray(Pattern[]::new));
  }

  /** As {@link #awaitText(Pattern, Duration)}, for whichever of the patterns matches first. */
  @CanIgnoreReturnValue
  public TextMatch awaitAny(Duration timeout, Pattern... patterns) {
    long nanos = Checks.positive(timeout, "timeout");
    if (patterns.length == 0 || Stream.of(patterns).anyMatch(one -> one.matcher("").matches())) {
      throw new IllegalArgumentException(
          "There is nothing to wait for: give a text or pattern that does not match empty text.");
    }
    claim();
    try {
      TextSearch.Found found = stream.awaitText(List.of(patterns), nanos);
      return new TextMatch(found.index(), found.before(), found.text());
    } catch (RunFailure e) {
      throw execution.exception(e.outcome(), stream.name().isStdout());
    }
  }

  /**
   * Reads up to the first line that matches, such as a server's ready line, and returns it. It then
   * gives up its claim, so that later output cannot block the child; reading again continues after
   * that line. An exception from the predicate stops the child.
   *
   * @throws ExecTimeoutException if no such line comes in time; the child has been stopped
   * @throws ExitException if the child ends first
   */
  @CanIgnoreReturnValue
  public String awaitLine(Predicate<? super String> predicate, Duration timeout) {
    Objects.requireNonNull(predicate, "predicate");
    long nanos = Checks.positive(timeout, "timeout");
    claim();
    try {
      return stream.awaitLine(predicate, nanos);
    } catch (RunFailure e) {
      throw execution.exception(e.outcome(), stream.name().isStdout());
    } catch (RuntimeException | Error e) {
      leave();
      throw e;
    }
  }

  /**
   * Returns the bytes. Closing the stream before its end stops the child, unless that has nothing
   * more to say and exits within a second.
   */
  public InputStream stream() {
    claim();
    return new Bytes();
  }

  /**
   * Copies everything to a stream, which is flushed and not closed, and returns the size.
   *
   * @throws ExecIoException if that stream throws; the child has been stopped
   */
  @CanIgnoreReturnValue
  public long transferTo(OutputStream out) {
    Objects.requireNonNull(out, "out");
    claim();
    byte[] buffer = new byte[TRANSFER_SIZE];
    long total = 0;
    for (int count; (count = read(buffer, 0, buffer.length)) >= 0; total += count) {
      try {
        out.write(buffer, 0, count);
        out.flush();
      } catch (IOException | RuntimeException | Error e) {
        throw execution.exception(stream.abandon(stream.name().sinkFailed(e)));
      }
    }
    return total;
  }

  /**
   * Tells whether the stream has been read to its real end. It has not if a process that the child
   * left running still held the pipe.
   */
  public boolean complete() {
    return stream.isComplete();
  }

  private int read(byte[] into, int offset, int length) {
    try {
      return observeAtEnd(stream.read(into, offset, length));
    } catch (RunFailure e) {
      throw execution.exception(e);
    }
  }

  private int observeAtEnd(int read) {
    if (read < 0) {
      execution.observe();
    }
    return read;
  }

  /** Stops the child, unless the stream was read to its end and so has waited for it. */
  private void leave() {
    stream.discard();
    execution.run.stop(Failure.ON_REQUEST);
    execution.observe();
  }

  private final class Pieces implements Spliterator<String> {
    private volatile boolean left;

    void leave() {
      if (!left) {
        left = true;
        Output.this.leave();
      }
    }

    @Override
    public boolean tryAdvance(Consumer<? super String> action) {
      String piece;
      try {
        piece = stream.next();
      } catch (RunFailure e) {
        throw execution.exception(e);
      }
      if (piece == null) {
        execution.observe();
        return false;
      }
      action.accept(piece);
      return true;
    }

    @Override
    public void forEachRemaining(Consumer<? super String> action) {
      try {
        stream.forEach(action);
      } catch (RunFailure e) {
        throw execution.exception(e);
      }
      execution.observe();
    }

    /** Splitting would buffer without bound. */
    @Override
    public @Nullable Spliterator<String> trySplit() {
      return null;
    }

    @Override
    public long estimateSize() {
      return Long.MAX_VALUE;
    }

    @Override
    public int characteristics() {
      return ORDERED | NONNULL;
    }
  }

  private final class Bytes extends InputStream {
    private volatile boolean closed;
    private volatile @Nullable Thread reader;

    @Override
    public int read() throws IOException {
      enter();
      try {
        return observeAtEnd(stream.read());
      } catch (RunFailure e) {
        throw execution.exception(e);
      }
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
      Objects.checkFromIndexSize(offset, length, into.length);
      enter();
      return length == 0 ? 0 : Output.this.read(into, offset, length);
    }

    private void enter() throws IOException {
      if (closed) {
        throw new IOException("Stream closed");
      }
      if (reader != Thread.currentThread()) {
        reader = Thread.currentThread();
      }
    }

    @Override
    public int available() {
      return closed ? 0 : stream.available();
    }

    @Override
    public void close() {
      if (!closed) {
        closed = true;
        // A parser closes at the end of its document, often just before the child exits.
        if (reader == Thread.currentThread()) {
          stream.letFinish();
        }
        leave();
      }
    }
  }
}
