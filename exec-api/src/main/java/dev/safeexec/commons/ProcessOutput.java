package dev.safeexec.commons;

import dev.safeexec.command.Child;
import dev.safeexec.command.ExitException;
import dev.safeexec.command.RunException;
import dev.safeexec.internal.run.LiveStream;
import dev.safeexec.internal.run.Run;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import org.apache.commons.exec.ExecuteException;
import org.jspecify.annotations.Nullable;

/**
 * A child's stdout or stderr as a {@link Process} has it: it ends quietly whatever the exit value,
 * and closing it closes the pipe but leaves the child running. For one reader at a time.
 */
final class ProcessOutput extends InputStream {
  private static final int BUSY_SIZE = 64 * 1024;

  private final Child child;

  /** Only for closing the pipe. Null if the stream goes elsewhere. */
  private final @Nullable LiveStream live;

  private final boolean isStderr;
  private final boolean pumped;

  private volatile @Nullable InputStream source;
  private volatile @Nullable Thread pump;
  private volatile @Nullable RuntimeException lateClaim;
  private volatile boolean exhausted;
  private volatile boolean closed;

  ProcessOutput(Child child, Run run, boolean isStderr, boolean pumped) {
    this.child = child;
    live = run.streams().live(!isStderr);
    this.isStderr = isStderr;
    this.pumped = pumped;
    // Another handler may begin to read at any time. What a pump does not claim, nobody wants.
    if (!pumped) {
      source = claim();
    }
  }

  private InputStream claim() {
    if (live == null) {
      return nullInputStream();
    }
    return (isStderr ? child.stderr() : child.stdout()).stream();
  }

  private InputStream source() throws IOException {
    if (closed) {
      throw new IOException("Stream closed");
    }
    InputStream claimed = source;
    if (claimed == null) {
      pump = Thread.currentThread();
      try {
        claimed = claim();
      } catch (IllegalStateException e) {
        lateClaim = e;
        throw new IOException(e.getMessage(), e);
      }
      source = claimed;
    }
    return claimed;
  }

  @Override
  public int read() throws IOException {
    try {
      return noteEnd(source().read());
    } catch (RunException e) {
      return endAt(e);
    }
  }

  @Override
  public int read(byte[] into, int offset, int length) throws IOException {
    try {
      InputStream in = source();
      int count = in.read(into, offset, length);
      if (count == length && !(in instanceof BufferedInputStream)) {
        // A pump asks for 1 KiB at a time.
        source = new BufferedInputStream(in, BUSY_SIZE);
      }
      return noteEnd(count);
    } catch (RunException e) {
      return endAt(e);
    }
  }

  private int noteEnd(int read) {
    if (read < 0) {
      exhausted = true;
    }
    return read;
  }

  /** The executor reports how the child ended, so only a failure to read is one here. */
  private int endAt(RunException failure) throws IOException {
    if (Thread.currentThread().isInterrupted()) {
      throw new InterruptedIOException(failure.getMessage());
    }
    boolean childIsGone = failure instanceof ExitException || failure.result().exitCode() >= 0;
    if (!childIsGone || failure.getCause() != null) {
      throw new IOException(failure.getMessage(), failure);
    }
    return noteEnd(-1);
  }

  @Override
  public int available() throws IOException {
    return source().available();
  }

  @Override
  public void close() {
    if (!closed && live != null) {
      live.hangUp();
    }
    closed = true;
  }

  /** Tells whether the pump ended early, as it silently does when its target throws. */
  boolean lostItsPump() {
    Thread reader = pump;
    return pumped && reader != null && !reader.isAlive() && !exhausted;
  }

  void requireIntact(int exitValue) throws ExecuteException {
    RuntimeException late = lateClaim;
    if (late != null) {
      throw new ExecuteException(late.getMessage(), exitValue, late);
    }
    if (lostItsPump()) {
      throw new ExecuteException(
          "Some of "
              + (isStderr ? "stderr" : "stdout")
              + " was lost, because the stream given to PumpStreamHandler threw an exception, which it does not keep. Sink.stream reports that exception.",
          exitValue);
    }
  }
}
