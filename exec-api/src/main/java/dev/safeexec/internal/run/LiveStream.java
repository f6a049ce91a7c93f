package dev.safeexec.internal.run;

import static dev.safeexec.internal.base.Times.NEVER;
import static dev.safeexec.internal.base.Times.SECOND;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.safeexec.internal.base.MessageText;
import dev.safeexec.internal.base.Times;
import dev.safeexec.internal.run.io.OutputPipe;
import dev.safeexec.internal.run.io.Splitter;
import dev.safeexec.internal.run.io.StreamBuffer;
import dev.safeexec.internal.run.io.StreamName;
import dev.safeexec.internal.run.io.TextSearch;
import dev.safeexec.internal.run.outcome.Failure;
import dev.safeexec.internal.run.outcome.Kept;
import dev.safeexec.internal.run.outcome.Outcome;
import dev.safeexec.internal.run.outcome.RunFailure;
import dev.safeexec.internal.run.settings.Setting;
import dev.safeexec.internal.run.settings.StageSettings;
import java.io.IOException;
import java.lang.ref.Reference;
import java.nio.charset.CharacterCodingException;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The caller's side of a live stream, for one thread at a time. The run refers to it weakly, and
 * discards the stream once the caller has let go of it.
 */
public final class LiveStream {
  /** Reads of at least this size skip the buffer. */
  private static final int DIRECT_SIZE = 2048;

  /** How long a reader may go on with buffered output after the run was cut short. */
  private static final long CATCH_UP = SECOND;

  private final Run run;
  private final RunStreams streams;
  private final OutputPipe output;
  private final StreamName name;
  private final StageSettings settings;
  private final Splitter splitter;

  private boolean splitsLines;
  private boolean drained;
  private long catchUpEnd = NEVER;
  private volatile @Nullable Thread lastReader;

  LiveStream(Run run, OutputPipe output, StageSettings settings) {
    this.run = run;
    this.output = output;
    this.settings = settings;
    streams = run.streams();
    name = output.name();
    splitter = new Splitter(settings.get(Setting.CHARSET), settings.bufferLimit());
  }

  public StreamName name() {
    return name;
  }

  /**
   * Promises that the stream will be read, so that none of it may be dropped.
   *
   * @throws IllegalStateException if some already was
   */
  public void claim() {
    if (!streams.claim(output, this)) {
      throw new IllegalStateException(
          "The start of "
              + settings.program()
              + "'s "
              + name
              + " was dropped, because more than "
              + MessageText.size(settings.bufferLimit())
              + " went unclaimed for a second. Call "
              + name
              + "() sooner, or raise maxBuffer. The result still has its tail.");
    }
  }

  /** Tells whether the current thread was the last to take bytes from the pipe. */
  public boolean wasReadByThisThread() {
    return lastReader == Thread.currentThread();
  }

  /** Sets what ends a piece; see {@link Splitter#splitAt}. */
  public void splitAt(int delimiter) {
    splitsLines = delimiter == Splitter.LINES;
    splitter.splitAt(delimiter);
  }

  /** Returns the next line or record, or null at the end of a run that succeeded. */
  public @Nullable String next() throws RunFailure {
    String piece = next(NEVER, true);
    if (piece == null) {
      finish();
    }
    return piece;
  }

  /** Hands over all remaining lines or records. */
  public void forEach(Consumer<? super String> action) throws RunFailure {
    for (String piece; (piece = next()) != null; ) {
      action.accept(piece);
      drainSplitter(action);
    }
  }

  /** A loop of its own, with no I/O in it, which the JIT compiler makes far tighter. */
  private void drainSplitter(Consumer<? super String> action) throws RunFailure {
    try {
      for (String piece; (piece = splitter.next()) != null; checkRun()) {
        action.accept(piece);
      }
    } catch (Splitter.TooLongException | CharacterCodingException comesAgain) {
      // The splitter has not moved on, so next() meets the same and reports it.
    }
  }

  /**
   * Returns null at the end of the stream, or at {@code until}.
   *
   * @param readOnce whether to look at the pipe even if that moment has passed
   */
  private @Nullable String next(long until, boolean readOnce) throws RunFailure {
    checkRun();
    try {
      String piece = splitter.next();
      for (boolean inTime = piece == null && (readOnce || run.now() < until);
          piece == null && !drained && inTime; ) {
        inTime = fill(until);
        piece = splitter.next();
      }
      return piece == null && drained ? splitter.last() : piece;
    } catch (Splitter.TooLongException e) {
      throw abandon(name.tooLong(splitsLines ? "line" : "record", settings.bufferLimit()));
    } catch (CharacterCodingException e) {
      throw abandon(
          new Failure(
              Failure.Kind.IO,
              name.stage(),
              "wrote a record to "
                  + name
                  + " that is not valid "
                  + settings.get(Setting.CHARSET)
                  + ". Set charset(), or read bytes with stream().",
              e));
    }
  }

  /** Returns the next line, or null if none comes in time or the run has ended well. */
  public @Nullable String pollLine(long timeout) throws RunFailure {
    splitAt(Splitter.LINES);
    long until = Times.after(run.now(), timeout);
    String line = next(until, true);
    if (line == null) {
      hasEndedBy(until);
    }
    return line;
  }

  /** Returns the next line, or null at the end of a run that succeeded. */
  public @Nullable String nextLine(long timeout) throws RunFailure {
    splitAt(Splitter.LINES);
    return lineBy(Times.after(run.now(), timeout), timeout);
  }

  private @Nullable String lineBy(long until, long timeout) throws RunFailure {
    String line = next(until, false);
    if (line == null && !hasEndedBy(until)) {
      throw timedOut("line", timeout);
    }
    return line;
  }

  /** Reads up to the first line that matches, and then gives up the claim. */
  public String awaitLine(Predicate<? super String> wanted, long timeout) throws RunFailure {
    long until = Times.after(run.now(), timeout);
    splitAt(Splitter.LINES);
    for (String line; (line = lineBy(until, timeout)) != null; ) {
      if (wanted.test(line)) {
        unclaim();
        return line;
      }
    }
    throw endedBefore("line");
  }

  /** Reads up to the end of the first match of any pattern, and then gives up the claim. */
  public TextSearch.Found awaitText(List<Pattern> patterns, long timeout) throws RunFailure {
    long until = Times.after(run.now(), timeout);
    splitAt(Splitter.LINES);
    TextSearch search = new TextSearch(patterns, settings.bufferLimit());
    for (boolean inTime = true; ; inTime = fill(until)) {
      checkRun();
      TextSearch.Found found = search.searchIn(splitter);
      if (found != null) {
        unclaim();
        return found;
      }
      if (drained || !inTime) {
        throw hasEndedBy(until) ? endedBefore("text") : timedOut("text", timeout);
      }
    }
  }

  private void unclaim() {
    streams.withBuffer(
        output,
        buffer -> {
          buffer.unclaim();
          return true;
        });
  }

  /** The child may have closed the stream and gone on running. It throws if the run has failed. */
  @CanIgnoreReturnValue
  private boolean hasEndedBy(long until) throws RunFailure {
    if (!drained || run.awaitEnd(until, false) == null) {
      return false;
    }
    finish();
    return true;
  }

  private RunFailure endedBefore(String awaited) {
    String when = " before it wrote the awaited " + awaited + " to " + name;
    return abandon(new Failure(Failure.Kind.EXIT, name.stage(), when, null));
  }

  private RunFailure timedOut(String awaited, long timeout) {
    String what =
        "timed out and was stopped: it did not write the awaited "
            + awaited
            + " to "
            + name
            + " within "
            + MessageText.time(timeout)
            + ". Wait longer, or check which stream carries the "
            + awaited
            + ".";
    return abandon(new Failure(Failure.Kind.TIMEOUT, name.stage(), what, null, "AWAITED_OUTPUT"));
  }

  /** Returns the next byte, or -1 at the end of a run that succeeded. */
  public int read() throws RunFailure {
    checkRun();
    return splitter.unread() > 0 || refill() ? splitter.takeByte() : finish();
  }

  /** Reads at least one byte, or returns -1 at the end of a run that succeeded. */
  public int read(byte[] into, int offset, int length) throws RunFailure {
    checkRun();
    if (length >= DIRECT_SIZE && !splitter.holdsBytes()) {
      int count = receive(into, offset, length, NEVER, true);
      return count < 0 ? finish() : count;
    }
    return refill() ? splitter.take(into, offset, length) : finish();
  }

  /** Reads as a plain pipe does: it ignores interrupts, and ends however the child did. */
  public int readPlainly(byte[] into, int offset, int length) throws IOException {
    try {
      int count =
          splitter.unread() > 0
              ? splitter.take(into, offset, length)
              : receive(into, offset, length, NEVER, false);
      if (count < 0 && end() == Kept.End.HELD_BY_LEFTOVER) {
        throw new IOException(settings.program() + " " + Failure.stdoutHeld(name.stage()).what());
      }
      return count;
    } catch (RunFailure e) {
      throw new AssertionError("Only a read that stops on interrupts can fail the run.", e);
    }
  }

  /** Returns how many bytes can be read without blocking, as far as is known. */
  public int available() {
    return splitter.unread() > 0
        ? splitter.unread()
        : streams.withBuffer(output, StreamBuffer::size);
  }

  private boolean refill() throws RunFailure {
    splitter.requireRawBytes();
    while (splitter.unread() == 0 && !drained) {
      fill(NEVER);
    }
    return splitter.unread() > 0;
  }

  /** Reads once into the splitter, and returns whether there is time for more. */
  @CanIgnoreReturnValue
  private boolean fill(long until) throws RunFailure {
    byte[] room = splitter.room();
    splitter.filled(Math.max(0, receive(room, splitter.offset(), splitter.free(), until, true)));
    return until == NEVER || run.now() < until;
  }

  private int receive(byte[] into, int offset, int length, long until, boolean stopOnInterrupt)
      throws RunFailure {
    try {
      int count = streams.read(output, into, offset, length, until, stopOnInterrupt);
      drained = count < 0;
      lastReader = Thread.currentThread();
      return count;
    } finally {
      Reference.reachabilityFence(this);
    }
  }

  /** A reader that never has to block must still notice an interrupt or a timeout. */
  private void checkRun() throws RunFailure {
    Outcome outcome = run.outcome();
    if (outcome == null) {
      run.failIfInterrupted();
    } else if (outcome.interruption() != null) {
      long now = run.now();
      catchUpEnd = Math.min(catchUpEnd, now + CATCH_UP);
      if (now > catchUpEnd) {
        throw new RunFailure(outcome);
      }
    }
  }

  /** Waits for the run, and throws unless what was read is all of a successful child's output. */
  @CanIgnoreReturnValue
  private int finish() throws RunFailure {
    Outcome outcome = run.awaitEnd();
    if (outcome.failure() != null) {
      throw new RunFailure(outcome);
    }
    if (lostBytes()) {
      String what =
          "was closed while its "
              + name
              + " was unread, and the rest was discarded. Read to the end before close().";
      throw new RunFailure(
          outcome.failedBy(new Failure(Failure.Kind.STOPPED, name.stage(), what, null)));
    }
    if (end() == Kept.End.HELD_BY_LEFTOVER) {
      throw new RunFailure(outcome.failedBy(Failure.stdoutHeld(name.stage())));
    }
    return -1;
  }

  /** Both are settled once this thread has read to the end, which it did under the run's lock. */
  private Kept.@Nullable End end() {
    return output.end();
  }

  private boolean lostBytes() {
    return Objects.requireNonNull(output.buffer()).lostBytes();
  }

  /** Tells whether the stream was read to its real end, with nothing dropped. */
  public boolean isComplete() {
    return drained
        && splitter.unread() == 0
        && (end() == Kept.End.REACHED || end() == Kept.End.STOPPED)
        && !lostBytes();
  }

  /** Drops the rest of the stream. */
  public void discard() {
    streams.withBuffer(
        output,
        buffer -> {
          buffer.discard();
          return true;
        });
  }

  /** Closes our end of the pipe of a running child, whose next write to it then fails. */
  public void hangUp() {
    streams.withBuffer(
        output,
        buffer -> {
          if (run.outcome() == null) {
            buffer.discard();
            output.close();
          }
          return true;
        });
  }

  /** Drops the rest, and gives a child that has nothing more to say a moment to exit by itself. */
  public void letFinish() {
    try {
      long until = run.now() + SECOND;
      byte[] trailer = new byte[DIRECT_SIZE];
      int count = 1;
      for (int seen = splitter.unread(); count > 0 && seen < trailer.length; seen += count) {
        count = streams.read(output, trailer, 0, trailer.length, until, true);
      }
      if (count < 0) {
        run.awaitEnd(until, false);
      }
    } catch (RunFailure stopFollows) {
      // The caller goes on to stop the run, and has no use for its outcome.
    }
  }

  /** Drops the rest, stops the run, and returns the exception for that failure. */
  public RunFailure abandon(Failure why) {
    discard();
    return run.fail(why);
  }
}
