package dev.safeexec.testing;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.safeexec.internal.os.ReadEnd;
import dev.safeexec.internal.os.Readiness;
import dev.safeexec.internal.os.WriteEnd;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A pipe in the heap. A fake's end blocks. The lifecycle's end, if it has one, does not. */
final class MemoryPipe {
  private static final int CAPACITY = 64 * 1024;

  /** The call whose stdin this is, if any. */
  private final @Nullable FakeCall reader;

  @GuardedBy("this")
  private final Deque<ByteBuffer> pieces = new ArrayDeque<>();

  // Written under the monitor. Readiness reads them under its own.
  private volatile long size;
  private volatile boolean writerClosed;
  private volatile boolean readerClosed;

  private volatile @Nullable Readiness lifecycleEnd;

  MemoryPipe(@Nullable FakeCall reader) {
    this.reader = reader;
  }

  /** Adds a copy, however full the pipe is. Returns false if nobody reads it any more. */
  @SuppressWarnings("NonAtomicVolatileUpdate")
  synchronized boolean add(byte[] bytes, int offset, int length) {
    if (readerClosed || writerClosed) {
      return false;
    }
    if (length > 0) {
      pieces.add(ByteBuffer.wrap(Arrays.copyOfRange(bytes, offset, offset + length)));
      size += length;
      if (reader != null) {
        reader.addInput(bytes, offset, length);
      }
      changed();
    }
    return true;
  }

  /** Blocks while the pipe is full, so that a fake that writes for ever is held back. */
  synchronized void awaitRoom() throws InterruptedIOException {
    while (size >= CAPACITY && !readerClosed && !writerClosed) {
      pause();
    }
  }

  /** Returns up to that many bytes, or null if none are there. */
  @SuppressWarnings("NonAtomicVolatileUpdate")
  private synchronized @Nullable ByteBuffer take(int most) {
    ByteBuffer first = pieces.peek();
    if (first == null) {
      return null;
    }
    int count = Math.min(most, first.remaining());
    ByteBuffer taken = first.slice(first.position(), count);
    if (!first.position(first.position() + count).hasRemaining()) {
      pieces.remove();
    }
    size -= count;
    changed();
    return taken;
  }

  synchronized void closeWriter() {
    writerClosed = true;
    changed();
  }

  synchronized void closeReader() {
    readerClosed = true;
    pieces.clear();
    size = 0;
    changed();
  }

  @GuardedBy("this")
  private void changed() {
    notifyAll();
    Readiness end = lifecycleEnd;
    if (end != null) {
      end.announceLater();
    }
  }

  @GuardedBy("this")
  @SuppressWarnings("WaitNotInLoop") // Each caller has the loop.
  private void pause() throws InterruptedIOException {
    try {
      wait();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("The fake program was stopped.");
    }
  }

  private synchronized int blockingRead(byte[] into, int offset, int length) throws IOException {
    while (size == 0 && !writerClosed && !readerClosed) {
      pause();
    }
    if (readerClosed) {
      // An end of input would let a stopped fake commit the part that it has read.
      throw new IOException("The fake program has ended.");
    }
    ByteBuffer bytes = take(length);
    if (bytes == null) {
      return -1;
    }
    int count = bytes.remaining();
    bytes.get(into, offset, count);
    return count;
  }

  /** Returns the end that a fake reads. */
  InputStream asInput() {
    return new InputStream() {
      @Override
      public int read() throws IOException {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
      }

      @Override
      public int read(byte[] into, int offset, int length) throws IOException {
        Objects.checkFromIndexSize(offset, length, into.length);
        return length == 0 ? 0 : blockingRead(into, offset, length);
      }

      @Override
      public int available() {
        return (int) Math.min(size, CAPACITY);
      }

      @Override
      public void close() {
        closeReader();
      }
    };
  }

  ReadEnd openReadEnd() {
    Reading end = new Reading();
    lifecycleEnd = end;
    return end;
  }

  WriteEnd openWriteEnd() {
    Writing end = new Writing();
    lifecycleEnd = end;
    return end;
  }

  private final class Reading extends Readiness implements ReadEnd {
    @Override
    protected boolean isReady() {
      return size > 0 || writerClosed;
    }

    @Override
    public int read(int wanted, Receiver receiver) {
      boolean ended = writerClosed;
      ByteBuffer bytes = take(CAPACITY);
      if (bytes == null) {
        return ended ? -1 : 0;
      }
      int count = bytes.remaining();
      receiver.receive(bytes);
      return count;
    }

    @Override
    public void close() {
      stopWatching();
      closeReader();
    }
  }

  private final class Writing extends Readiness implements WriteEnd {
    @Override
    protected boolean isReady() {
      return size < CAPACITY;
    }

    @Override
    public int write(byte[] bytes, int offset, int length) {
      int count = (int) Math.min(length, Math.max(0, CAPACITY - size));
      return add(bytes, offset, count) ? count : -1;
    }

    @Override
    public void close() {
      stopWatching();
      closeWriter();
    }
  }
}
