package dev.safeexec.internal.run;

import static dev.safeexec.internal.base.Times.NEVER;
import static dev.safeexec.internal.base.Times.SECOND;

import dev.safeexec.internal.base.MessageText;
import dev.safeexec.internal.base.Times;
import java.lang.ref.Reference;
import java.nio.charset.CharacterCodingException;
import java.util.function.Predicate;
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
  private final Outlet outlet;
  private final Backlog backlog;
  private final Splitter splitter;
  private boolean splitsLines;
  private boolean drained;
  private long catchUpEnd = NEVER;

  LiveStream(Run run, Outlet outlet, Backlog backlog) {
    this.run = run;
    this.outlet = outlet;
    this.backlog = backlog;
    splitter = new Splitter(outlet.launch.charset, outlet.limit);
  }

  /**
   * Promises that the stream will be read, so that none of it may be dropped.
   *
   * @throws IllegalStateException if some already was
   */
  public void claim() {
    run.lock.lock();
    try {
      backlog.claim(this);
    } finally {
      run.lock.unlock();
    }
  }

  /** Sets what ends a piece; see {@link Splitter#splitAt}. */
  public void splitAt(int delimiter) {
    splitsLines = delimiter == Splitter.LINES;
    splitter.splitAt(delimiter);
  }

  /** Returns the next line or record, or null at the end of a run that succeeded. */
  public @Nullable String next() throws RunFailure {
    String piece = next(NEVER);
    if (piece == null) {
      finish();
    }
    return piece;
  }

  /** Returns null at the end of the stream, or at {@code until}. */
  private @Nullable String next(long until) throws RunFailure {
    checkRun();
    try {
      String piece = splitter.next();
      while (piece == null && !drained && (until == NEVER || run.now() < until)) {
        fill(until);
        piece = splitter.next();
      }
      return piece == null && drained ? splitter.last() : piece;
    } catch (Splitter.TooLongException e) {
      throw abandon(outlet.tooLong(splitsLines ? "line" : "record"));
    } catch (CharacterCodingException e) {
      throw abandon(
          new Failure(
              Failure.Kind.IO,
              outlet.stage,
              "wrote a record to "
                  + outlet.name
                  + " that is not valid "
                  + outlet.launch.charset
                  + ". Set charset(), or read bytes with stream().",
              e));
    }
  }

  /** Returns the next line, or null at the end of a run that succeeded. */
  public @Nullable String nextLine(long timeout) throws RunFailure {
    splitAt(Splitter.LINES);
    return lineBy(Times.after(run.now(), timeout), timeout);
  }

  /** Reads up to the first line that matches, and then gives up the claim. */
  public String awaitLine(Predicate<? super String> wanted, long timeout) throws RunFailure {
    long until = Times.after(run.now(), timeout);
    splitAt(Splitter.LINES);
    for (String line; (line = lineBy(until, timeout)) != null; ) {
      if (wanted.test(line)) {
        run.lock.lock();
        try {
          backlog.unclaim();
          run.advance();
        } finally {
          run.lock.unlock();
        }
        return line;
      }
    }
    throw abandon(
        new Failure(
            Failure.Kind.EXIT,
            outlet.stage,
            " before it wrote the awaited line to " + outlet.name,
            null));
  }

  private @Nullable String lineBy(long until, long timeout) throws RunFailure {
    String line = next(until);
    if (line != null) {
      return line;
    }
    // It may have closed the stream and gone on running.
    run.waits.awaitEndUntil(until);
    if (drained && run.outcome() != null) {
      finish();
      return null;
    }
    throw abandon(
        new Failure(
            Failure.Kind.TIMEOUT,
            outlet.stage,
            "timed out and was stopped: it did not write the awaited line to "
                + outlet.name
                + " within "
                + MessageText.time(timeout)
                + ". Wait longer, or check which stream carries the line.",
            null));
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
      int count = receive(into, offset, length, NEVER);
      return count < 0 ? finish() : count;
    }
    return refill() ? splitter.take(into, offset, length) : finish();
  }

  /** Returns how many bytes can be read without blocking, as far as is known. */
  public int available() {
    if (splitter.unread() > 0) {
      return splitter.unread();
    }
    run.lock.lock();
    try {
      return backlog.size();
    } finally {
      run.lock.unlock();
    }
  }

  private boolean refill() throws RunFailure {
    splitter.requireRawBytes();
    while (splitter.unread() == 0 && !drained) {
      fill(NEVER);
    }
    return splitter.unread() > 0;
  }

  private void fill(long until) throws RunFailure {
    byte[] room = splitter.room();
    splitter.filled(
        Math.max(0, receive(room, splitter.offset(), room.length - splitter.offset(), until)));
  }

  private int receive(byte[] into, int offset, int length, long until) throws RunFailure {
    run.lock.lock();
    try {
      int count = backlog.read(into, offset, length, until);
      drained = count < 0;
      return count;
    } finally {
      run.lock.unlock();
      Reference.reachabilityFence(this);
    }
  }

  /** A reader that never has to block must still notice an interrupt or a timeout. */
  private void checkRun() throws RunFailure {
    Outcome outcome = run.outcome();
    if (outcome == null) {
      run.waits.failIfInterrupted();
    } else if (outcome.interruption() != null) {
      long now = run.now();
      catchUpEnd = Math.min(catchUpEnd, now + CATCH_UP);
      if (now > catchUpEnd) {
        throw new RunFailure(outcome);
      }
    }
  }

  /** Waits for the run, and throws unless what was read is all of a successful child's output. */
  private int finish() throws RunFailure {
    Outcome outcome = run.waits.awaitEnd();
    if (outcome.failure() != null) {
      throw new RunFailure(outcome);
    }
    if (backlog.lostBytes()) {
      throw new RunFailure(
          outcome.failedBy(
              new Failure(
                  Failure.Kind.STOPPED,
                  outlet.stage,
                  "was closed while its "
                      + outlet.name
                      + " was unread, and the rest was discarded. Read to the end before close().",
                  null)));
    }
    return -1;
  }

  /** Tells whether the stream was read to its real end, with nothing dropped. */
  public boolean isComplete() {
    run.lock.lock();
    try {
      return drained && splitter.unread() == 0 && outlet.reachedEnd() && !backlog.lostBytes();
    } finally {
      run.lock.unlock();
    }
  }

  /** Drops the rest of the stream. */
  public void discard() {
    run.lock.lock();
    try {
      backlog.discard();
      run.advance();
    } finally {
      run.lock.unlock();
    }
  }

  /** Drops the rest, and gives a child that has nothing more to say a moment to exit by itself. */
  public void letFinish() {
    run.lock.lock();
    try {
      long until = run.now() + SECOND;
      byte[] trailer = new byte[DIRECT_SIZE];
      int count = 1;
      for (int seen = splitter.unread(); count > 0 && seen < trailer.length; seen += count) {
        count = backlog.read(trailer, 0, trailer.length, until);
      }
      if (count < 0) {
        run.waits.awaitEndUntil(until);
      }
    } catch (RunFailure stopFollows) {
      // The caller goes on to stop the run, and has no use for its outcome.
    } finally {
      run.lock.unlock();
    }
  }

  /** Drops the rest, stops the run, and returns the exception for that failure. */
  public RunFailure abandon(Failure why) {
    discard();
    return run.waits.fail(why);
  }

  /** Returns the failure for an exception from where the caller sent this stream. */
  public Failure sinkFailed(Throwable cause) {
    return Failure.io(outlet.stage, "the sink of its " + outlet.name, cause);
  }
}
