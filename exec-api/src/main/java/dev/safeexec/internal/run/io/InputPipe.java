package dev.safeexec.internal.run.io;

import dev.safeexec.internal.os.Pollable;
import dev.safeexec.internal.os.WriteEnd;
import dev.safeexec.internal.run.outcome.Failure;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * A child's stdin. It sends bytes that it was handed by itself; others come through {@link #offer}.
 */
public final class InputPipe extends Port {
  /** The most that one turn writes, since the thread may have other children to serve. */
  private static final int TURN_SIZE = 256 * 1024;

  private final RunContext run;
  private @Nullable WriteEnd pipe;
  private @Nullable ByteBuffer pending;
  private boolean closeAfterPending;
  private boolean writerWaits;
  private long total;

  public InputPipe(RunContext run, WriteEnd pipe) {
    this.run = run;
    this.pipe = pipe;
  }

  /** Returns our end, or null once it is closed or the child no longer reads. */
  public @Nullable WriteEnd pipe() {
    return pipe;
  }

  /** Returns how many bytes were written. */
  public long total() {
    return total;
  }

  /** Sends the bytes as fast as the child takes them, and then perhaps the end of input. */
  public void send(ByteBuffer bytes, boolean thenClose) {
    pending = bytes;
    closeAfterPending = thenClose;
    serveIfWanted();
  }

  /** Has the run's waiters woken when there is room. */
  public void wakeWhenWritable() {
    writerWaits = true;
  }

  @Override
  public @Nullable Pollable wanted() {
    return pending != null || writerWaits ? pipe : null;
  }

  @Override
  protected void serve() throws IOException {
    if (writerWaits) {
      writerWaits = false;
      run.wakeWaiters();
    }
    ByteBuffer bytes = pending;
    if (bytes == null) {
      return;
    }
    long most = total + TURN_SIZE;
    int count = 1;
    while (count > 0 && bytes.hasRemaining() && total < most) {
      count = offer(bytes.array(), bytes.arrayOffset() + bytes.position(), bytes.remaining());
      bytes.position(bytes.position() + count);
    }
    if (!bytes.hasRemaining()) {
      if (closeAfterPending) {
        close();
      }
      pending = null;
    }
  }

  /** Writes what fits, and returns how much that was. */
  public int offer(byte[] bytes, int offset, int length) throws IOException {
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
  protected void failed(Throwable cause) {
    run.fail(Failure.io(0, "feeding its stdin", cause));
    pending = null;
    writerWaits = false;
  }

  public void close() {
    if (pipe != null) {
      pipe.close();
      pipe = null;
      run.wakeWaiters();
    }
  }
}
