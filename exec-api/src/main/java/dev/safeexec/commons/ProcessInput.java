package dev.safeexec.commons;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.safeexec.command.RunException;
import dev.safeexec.internal.base.Threads;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * A child's stdin as a {@link Process} has it: buffered, and failing once the child is gone, which
 * is what ends the pump of an endless source. It also flushes itself, because a pump never does.
 */
final class ProcessInput extends OutputStream {
  private static final int BUFFER_SIZE = 64 * 1024;
  private static final long FLUSH_DELAY = MILLISECONDS.toNanos(2);

  private final OutputStream pipe;
  private final BooleanSupplier ended;
  private final ReentrantLock lock = new ReentrantLock();

  // Guarded by the lock. The first write needs no buffer, and is often the only one.
  private @Nullable OutputStream buffer;
  private boolean written;
  private boolean flushScheduled;
  private boolean closed;

  ProcessInput(OutputStream pipe, BooleanSupplier ended) {
    this.pipe = pipe;
    this.ended = ended;
  }

  @Override
  public void write(int b) throws IOException {
    write(new byte[] {(byte) b}, 0, 1);
  }

  @Override
  public void write(byte[] bytes, int offset, int length) throws IOException {
    lock.lock();
    try {
      if (closed || ended.getAsBoolean()) {
        throw new IOException(closed ? "Stream closed" : "Broken pipe: the process has ended.");
      }
      target().write(bytes, offset, length);
    } catch (RunException e) {
      throw new IOException(e.getMessage(), e);
    } finally {
      lock.unlock();
    }
  }

  private OutputStream target() {
    if (!written) {
      written = true;
      return pipe;
    }
    if (!flushScheduled) {
      flushScheduled = true;
      // The timer's own thread must not block.
      var _ = Threads.schedule(() -> Threads.execute(this::flushLate), FLUSH_DELAY);
    }
    if (buffer == null) {
      buffer = new BufferedOutputStream(pipe, BUFFER_SIZE);
    }
    return buffer;
  }

  private void flushLate() {
    lock.lock();
    try {
      flushScheduled = false;
      flush();
    } catch (IOException childFailed) {
      // The executor reports that.
    } finally {
      lock.unlock();
    }
  }

  /** What a child that is gone left unread is no error. */
  @Override
  public void flush() throws IOException {
    lock.lock();
    try {
      if (buffer != null && !closed) {
        buffer.flush();
      }
    } catch (RunException e) {
      if (e.result().exitCode() < 0) {
        throw new IOException(e.getMessage(), e);
      }
    } finally {
      lock.unlock();
    }
  }

  @Override
  public void close() throws IOException {
    lock.lock();
    try {
      flush();
      closed = true;
      pipe.close();
    } finally {
      lock.unlock();
    }
  }
}
