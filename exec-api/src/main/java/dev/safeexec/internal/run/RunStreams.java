package dev.safeexec.internal.run;

import static dev.safeexec.internal.base.Times.NEVER;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.safeexec.internal.os.ReadEnd;
import dev.safeexec.internal.os.WriteEnd;
import dev.safeexec.internal.run.io.InputPipe;
import dev.safeexec.internal.run.io.OutputPipe;
import dev.safeexec.internal.run.io.StreamBuffer;
import dev.safeexec.internal.run.outcome.Failure;
import dev.safeexec.internal.run.outcome.Outcome;
import dev.safeexec.internal.run.outcome.RunFailure;
import java.io.IOException;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Reading and writing a run's pipes, in calls that block. It is thread-safe. */
public final class RunStreams {
  private final Run run;
  private final RunDriver driver;

  @GuardedBy("driver.lock")
  private boolean stdinClosedByCaller;

  /** How many threads are inside a write. */
  @GuardedBy("driver.lock")
  private int writers;

  RunStreams(Run run, RunDriver driver) {
    this.run = run;
    this.driver = driver;
  }

  /** Returns a new reader of the last stage's stdout or stderr, or null if that is not live. */
  @SuppressWarnings("GuardedBy") // Which pipes there are never changes.
  public @Nullable LiveStream live(boolean isStdout) {
    Stage last = driver.state.pipeline.last();
    OutputPipe output = isStdout ? last.stdout : last.stderr;
    StreamBuffer buffer = output == null ? null : output.buffer();
    return output == null || buffer == null || buffer.reader() != StreamBuffer.Reader.CALLER
        ? null
        : new LiveStream(run, output, last.settings);
  }

  /**
   * Reads at least one byte. Returns -1 at the end, and 0 if {@code until} comes first.
   *
   * @param stopOnInterrupt if false, an interrupt is ignored and its flag is kept
   * @throws RunFailure if the thread is interrupted, or waiting would be a deadlock
   */
  int read(
      OutputPipe output, byte[] into, int offset, int length, long until, boolean stopOnInterrupt)
      throws RunFailure {
    StreamBuffer buffer = bufferOf(output);
    boolean interrupted = false;
    driver.lock.lock();
    try {
      long since = driver.state.now();
      boolean direct = driver.callerCanWait();
      for (long now = since; ; now = driver.state.now()) {
        direct &= !driver.state.childrenGone();
        boolean changed = buffer.beginRead(direct, now);
        int count;
        if (buffer.size() > 0) {
          changed |= output.holdsChildBack();
          count = buffer.take(into, offset, length);
        } else if (output.ended()) {
          return -1;
        } else {
          boolean wasAborted = driver.state.isAborted();
          count = output.pullInto(into, offset, length);
          changed |= output.ended() || !direct || wasAborted != driver.state.isAborted();
        }
        if (changed) {
          driver.advance();
        }
        if (count > 0 || (now >= until && !output.ended())) {
          return count;
        }
        if (!output.ended() && buffer.size() == 0) {
          interrupted |= !stopOnInterrupt && Thread.interrupted();
          direct = awaitBytes(output, direct, since, until, stopOnInterrupt);
        }
      }
    } finally {
      driver.lock.unlock();
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  /** Returns whether to go on reading directly, which a silent child is not worth. */
  @GuardedBy("driver.lock")
  private boolean awaitBytes(
      OutputPipe output, boolean direct, long since, long until, boolean strict) throws RunFailure {
    ReadEnd pipe = output.pipe();
    if (!direct || pipe == null) {
      pause(since, until, strict);
      return false;
    }
    bufferOf(output).readerPolls(true);
    try {
      return driver.awaitBriefly(pipe, until);
    } finally {
      bufferOf(output).readerPolls(false);
    }
  }

  /** Looks at or changes a live stream's buffer, and then applies the rules. */
  <T> T withBuffer(OutputPipe output, Function<StreamBuffer, T> action) {
    driver.lock.lock();
    try {
      T result = action.apply(bufferOf(output));
      driver.advance();
      return result;
    } finally {
      driver.lock.unlock();
    }
  }

  /** As {@link StreamBuffer#claim}. */
  boolean claim(OutputPipe output, Object handle) {
    driver.lock.lock();
    try {
      return bufferOf(output).claim(handle);
    } finally {
      driver.lock.unlock();
    }
  }

  private static StreamBuffer bufferOf(OutputPipe output) {
    return Objects.requireNonNull(output.buffer());
  }

  /**
   * Writes all of the caller's bytes, or returns false once the child no longer reads.
   *
   * @param stopOnInterrupt if false, an interrupt is ignored and its flag is kept
   * @throws RunFailure if the run has failed, and this is not to be ignored either
   */
  @CanIgnoreReturnValue
  public boolean write(byte[] bytes, int offset, int length, boolean stopOnInterrupt)
      throws IOException, RunFailure {
    boolean written;
    boolean over;
    driver.lock.lock();
    try {
      if (stopOnInterrupt) {
        run.failIfInterrupted();
      }
      written = writeFully(bytes, offset, length, stopOnInterrupt);
      over = !written && driver.state.childrenGone();
    } finally {
      driver.lock.unlock();
    }
    if (over && stopOnInterrupt) {
      Outcome outcome = run.awaitEnd();
      if (outcome.failure() != null) {
        throw new RunFailure(outcome);
      }
    }
    return written;
  }

  /** Writes for a source's thread. Returns false once the child no longer reads. */
  boolean feed(byte[] bytes, int length) throws IOException, RunFailure {
    return write(bytes, 0, length, false);
  }

  @GuardedBy("driver.lock")
  private boolean writeFully(byte[] bytes, int offset, int length, boolean stopOnInterrupt)
      throws IOException, RunFailure {
    InputPipe stdin = Objects.requireNonNull(driver.state.pipeline.stdin);
    long since = driver.state.now();
    boolean direct = driver.callerCanWait();
    boolean interrupted = false;
    writers++;
    try {
      for (int done = 0; ; ) {
        if (stdinClosedByCaller) {
          throw new IOException("The child's stdin was closed, by close() or waitFor().");
        }
        int count = done < length ? stdin.offer(bytes, offset + done, length - done) : 0;
        done += count;
        WriteEnd pipe = stdin.pipe();
        if (pipe == null || done == length) {
          return pipe != null;
        }
        interrupted |= !stopOnInterrupt && Thread.interrupted();
        if (count > 0) {
          since = driver.state.now();
          direct = driver.callerCanWait();
        } else if (direct) {
          driver.yieldLeases();
          direct = stdin.pipe() != null && driver.awaitBriefly(pipe, NEVER);
        } else {
          stdin.wakeWhenWritable();
          driver.advance();
          if (stdin.pipe() != null) {
            pause(since, NEVER, stopOnInterrupt);
          }
        }
      }
    } finally {
      writers--;
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  /** Ends the input on the caller's behalf. */
  public void closeStdin() {
    driver.lock.lock();
    try {
      stdinClosedByCaller = true;
      Objects.requireNonNull(driver.state.pipeline.stdin).close();
    } finally {
      driver.lock.unlock();
    }
  }

  boolean isStdinOpen() {
    driver.lock.lock();
    try {
      return Objects.requireNonNull(driver.state.pipeline.stdin).pipe() != null;
    } finally {
      driver.lock.unlock();
    }
  }

  /** Ends the input after the source did. If that threw, the child is stopped before it sees so. */
  void sourceEnded(@Nullable Throwable thrown) {
    driver.lock.lock();
    try {
      if (thrown == null) {
        Objects.requireNonNull(driver.state.pipeline.stdin).close();
      } else if (isStdinOpen()) {
        driver.state.fail(Failure.io(0, "the source of its stdin", thrown));
      }
      driver.advance();
    } finally {
      driver.lock.unlock();
    }
  }

  void sinkEnded(SinkCopier copier, OutputPipe output, @Nullable Failure failure) {
    driver.lock.lock();
    try {
      bufferOf(output).discard();
      if (failure != null) {
        driver.state.fail(failure);
      }
      copier.finished();
      driver.advance();
    } finally {
      driver.lock.unlock();
    }
  }

  /**
   * Waits for a change. Unless it is strict, neither an interrupt nor a deadlock makes it throw.
   */
  @GuardedBy("driver.lock")
  private void pause(long waitingSince, long until, boolean strict) throws RunFailure {
    if (strict) {
      run.failIfInterrupted();
    }
    driver.pause(strict ? waitingSince : NEVER, until);
  }

  /**
   * Checks on a thread that has waited that long for the run by some other means.
   *
   * @return whether the thread holds a stream, and so should check again
   */
  public boolean checkOutsideWait(long waitedNanos) throws RunFailure {
    driver.lock.lock();
    try {
      long now = driver.state.now();
      driver.state.failIfDeadlocked(Math.max(0, now - waitedNanos), now);
      boolean holdsStream = false;
      for (StreamBuffer buffer : driver.state.pipeline.buffers) {
        holdsStream |= buffer.isClaimedByCaller();
      }
      return holdsStream && driver.outcome() == null;
    } finally {
      driver.lock.unlock();
    }
  }

  /** Tells whether some thread is writing stdin, or has claimed an output stream. */
  boolean areInUse() {
    driver.lock.lock();
    try {
      boolean claimed = false;
      for (StreamBuffer buffer : driver.state.pipeline.buffers) {
        claimed |= buffer.isClaimed();
      }
      return claimed || writers > 0;
    } finally {
      driver.lock.unlock();
    }
  }
}
