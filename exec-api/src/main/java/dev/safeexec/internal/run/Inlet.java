package dev.safeexec.internal.run;

import dev.safeexec.internal.base.Times;
import dev.safeexec.internal.os.Pollable;
import dev.safeexec.internal.os.WriteEnd;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** A child's stdin, fed from bytes at hand, from the caller's stream, or by the caller. */
final class Inlet extends Port {
  private static final int COPY_SIZE = 64 * 1024;

  /** The most that one turn writes, since the thread may have other children to serve. */
  private static final int TURN_SIZE = 256 * 1024;

  private final @Nullable ByteBuffer preset;
  private final @Nullable InputStream source;

  private @Nullable WriteEnd pipe;
  private @Nullable Thread copier;
  private boolean writerWaits;
  private boolean closedByCaller;
  private long total;

  Inlet(Run run, WriteEnd pipe, @Nullable ByteBuffer preset, @Nullable InputStream source) {
    super(run);
    this.pipe = pipe;
    this.preset = preset;
    this.source = source;
  }

  boolean isCallers() {
    return preset == null && source == null;
  }

  long total() {
    return total;
  }

  void begin() {
    if (source != null) {
      InputStream in = source;
      run.execute(() -> copy(in));
    }
    serveIfWanted();
  }

  @Override
  @Nullable Pollable wanted() {
    return preset != null || writerWaits ? pipe : null;
  }

  @Override
  void serve() throws IOException {
    if (preset == null) {
      writerWaits = false;
      run.changed.signalAll();
      return;
    }
    long most = total + TURN_SIZE;
    int count = 1;
    while (count > 0 && preset.hasRemaining() && total < most) {
      count = offer(preset.array(), preset.arrayOffset() + preset.position(), preset.remaining());
      preset.position(preset.position() + count);
    }
    if (!preset.hasRemaining()) {
      close();
    }
  }

  private int offer(byte[] bytes, int offset, int length) throws IOException {
    int count = pipe == null ? -1 : pipe.write(bytes, offset, length);
    if (count < 0) {
      close();
      return 0;
    }
    total += count;
    return count;
  }

  /** The pipe stays open: an end of input would make the part that was sent look whole. */
  @Override
  void failed(Throwable cause) {
    run.abort(Failure.io(0, "feeding its stdin", cause));
  }

  /** Writes everything, or returns false once the child no longer reads. Needs the lock. */
  boolean write(byte[] bytes, int offset, int length) throws IOException, RunFailure {
    long since = run.now();
    boolean direct = run.waits.canPoll();
    int done = 0;
    while (true) {
      if (closedByCaller) {
        throw new IOException("The child's stdin was closed, by close() or waitFor().");
      }
      int count = done < length ? offer(bytes, offset + done, length - done) : 0;
      done += count;
      if (pipe == null || done == length) {
        return pipe != null;
      }
      if (count > 0) {
        since = run.now();
        direct = run.waits.canPoll();
      } else if (direct) {
        run.waits.yieldLeases();
        direct = pipe != null && run.waits.pollBriefly(pipe);
      } else {
        writerWaits = true;
        run.advance();
        run.waits.pause(since, Times.NEVER);
      }
    }
  }

  void closeForCaller() {
    closedByCaller = true;
    close();
  }

  /** Closes the pipe, and frees the thread that may be blocked on the caller's stream. */
  void close() {
    if (pipe != null) {
      pipe.close();
      pipe = null;
      run.changed.signalAll();
    }
    if (copier != null && copier != Thread.currentThread()) {
      copier.interrupt();
    }
  }

  private void copy(InputStream in) {
    Throwable thrown = null;
    run.lock.lock();
    try {
      copier = Thread.currentThread();
      byte[] buffer = new byte[COPY_SIZE];
      int count = 0;
      while (count >= 0 && write(buffer, 0, count)) {
        run.lock.unlock();
        try {
          count = in.read(buffer);
        } finally {
          run.lock.lock();
        }
      }
    } catch (Throwable e) {
      thrown = e;
    } finally {
      copier = null;
      if (thrown == null) {
        close();
      } else if (pipe != null) {
        run.abort(Failure.io(0, "the source of its stdin", thrown));
        run.advance();
      }
      run.lock.unlock();
    }
  }
}
