package dev.safeexec.internal.ipc.memory;

import java.io.IOException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.util.concurrent.locks.LockSupport;

/**
 * A whole file, mapped as a row of buffers since one holds under 2 GiB. An aligned value never lies
 * across two. Callers check the bounds, and keep the mapping alive through a {@link Lease}.
 */
public final class Mapping {
  /** Atomic access to the ints of a {@link #chunk}. */
  public static final VarHandle INT =
      MethodHandles.byteBufferViewVarHandle(int[].class, ByteOrder.nativeOrder());

  /** Atomic access to the longs of a {@link #chunk}. */
  public static final VarHandle LONG =
      MethodHandles.byteBufferViewVarHandle(long[].class, ByteOrder.nativeOrder());

  private static final int CHUNK_SHIFT = 30;
  private static final int CHUNK_BYTES = 1 << CHUNK_SHIFT;

  /** A futex notices no interrupt, close or peer on the portable engine, so no sleep is long. */
  private static final long MAX_FUTEX_NANOS = 100_000_000;

  private static final long MIN_FUTEX_NANOS = 2_000_000;
  private static final long MIN_POLL_NANOS = 10_000;
  private static final long MAX_POLL_NANOS = 10_000_000;

  private final Mapper mapper = new Mapper();
  private final ByteBuffer[] chunks;

  /** What is done with each contiguous piece of a range. */
  public interface Piece {
    /** Says that {@code count} items, from item {@code start} on, lie at an index of a chunk. */
    void accept(ByteBuffer chunk, int index, int start, int count);
  }

  Mapping(FileChannel channel, long size) throws IOException {
    chunks = new ByteBuffer[Math.toIntExact((size + CHUNK_BYTES - 1) >>> CHUNK_SHIFT)];
    try {
      for (int i = 0; i < chunks.length; i++) {
        long start = (long) i << CHUNK_SHIFT;
        chunks[i] = mapper.map(channel, start, Math.min(CHUNK_BYTES, size - start));
      }
    } catch (IOException e) {
      mapper.unmapAll();
      throw e;
    }
  }

  /** Returns the buffer that holds an offset. It is shared, so only absolute access is safe. */
  public ByteBuffer chunk(long offset) {
    return chunks[(int) (offset >>> CHUNK_SHIFT)];
  }

  /** Returns an offset's place in its {@link #chunk}. */
  public static int index(long offset) {
    return (int) offset & (CHUNK_BYTES - 1);
  }

  /** Passes a row of items on, in order. */
  public void forEachPiece(long offset, int items, int itemBytes, Piece action) {
    for (int done = 0; done < items; ) {
      long at = offset + (long) done * itemBytes;
      int count = Math.min(items - done, (CHUNK_BYTES - index(at)) / itemBytes);
      action.accept(chunk(at), index(at), done, count);
      done += count;
    }
  }

  /** Returns a private buffer in native byte order, from an index to the chunk's end. */
  public static ByteBuffer from(ByteBuffer chunk, int index) {
    return chunk.slice(index, chunk.capacity() - index).order(ByteOrder.nativeOrder());
  }

  /** Sleeps on a futex for at most {@code nanosLeft}, and maybe less. Linux engine only. */
  public void sleep(long offset, int whileValue, long nanosWaited, long nanosLeft) {
    long slice = Math.min(MIN_FUTEX_NANOS + nanosWaited, MAX_FUTEX_NANOS);
    LinuxCalls.futexWait(chunk(offset), index(offset), whileValue, Math.min(nanosLeft, slice));
  }

  /** Ends every {@link #sleep} on an int, in any process. Linux engine only. */
  public void wake(long offset) {
    LinuxCalls.futexWake(chunk(offset), index(offset));
  }

  /** Stands in for {@link #sleep} without a futex: the longer the wait, the rarer the polls. */
  public static void pause(long nanosWaited, long nanosLeft) {
    long poll = Math.min(MIN_POLL_NANOS + nanosWaited / 8, MAX_POLL_NANOS);
    LockSupport.parkNanos(Math.min(nanosLeft, poll));
  }

  /** Calling it again does nothing. */
  void unmap() {
    mapper.unmapAll();
  }
}
