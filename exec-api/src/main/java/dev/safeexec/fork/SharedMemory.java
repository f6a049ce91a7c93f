package dev.safeexec.fork;

import static dev.safeexec.internal.ipc.memory.Mapping.INT;
import static dev.safeexec.internal.ipc.memory.Mapping.LONG;
import static dev.safeexec.internal.ipc.memory.Mapping.index;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.safeexec.internal.base.Threads;
import dev.safeexec.internal.ipc.memory.Lease;
import dev.safeexec.internal.ipc.memory.Mapping;
import dev.safeexec.internal.ipc.memory.Region;
import dev.safeexec.internal.os.Capability;
import dev.safeexec.internal.run.start.Engines;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.ref.Cleaner;
import java.lang.ref.Reference;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.TimeUnit;

/**
 * A block of memory that several JVMs see at once. Send it as a message, or as a field of one: the
 * receiver gets a handle to the same bytes, and nothing is copied.
 *
 * <p>Each handle is closed by its own holder, and the memory lasts until the last one is closed or
 * its JVM ends. A handle that is forgotten is closed after it has been garbage collected.
 *
 * <p>Offsets count bytes. A number's offset must be a multiple of its size, or the call throws
 * {@link IllegalArgumentException}; numbers are in the machine's byte order. A range outside the
 * block throws {@link IndexOutOfBoundsException}, and a handle that was closed or transferred
 * throws {@link IllegalStateException}.
 *
 * <p>Thread-safe. Operations on one int or long are atomic and volatile across all the JVMs. Other
 * writes are seen by whoever sees a later atomic write, or receives a later message.
 */
public final class SharedMemory implements AutoCloseable {
  private static final Cleaner CLEANER = Cleaner.create();

  /** About what a sleep and a wake-up cost, so a prompt answer is had without either. */
  private static final long SPIN_NANOS = 5_000;

  private final Lease lease;
  private final long size;
  private final Cleaner.Cleanable cleanup;

  SharedMemory(Region region) {
    lease = new Lease(region);
    size = region.size();
    cleanup = CLEANER.register(this, lease::close);
  }

  /**
   * Reserves a block of zeros outside the heap. It lies in memory if {@code /dev/shm} has room, or
   * else in the temporary directory, unless the system property {@code safeexec.shm.dir} names a
   * directory.
   *
   * @throws IllegalArgumentException if {@code bytes} is negative
   * @throws UncheckedIOException if there is no room; no later access can fail for that reason
   */
  public static SharedMemory allocate(long bytes) {
    if (bytes < 0) {
      throw new IllegalArgumentException("Cannot allocate " + bytes + " bytes.");
    }
    try {
      return new SharedMemory(Region.allocate(bytes, hasSystemCalls()));
    } catch (IOException e) {
      throw new UncheckedIOException(e.getMessage(), e);
    }
  }

  /** Returns the length in bytes, also after the handle is closed. */
  public long size() {
    return size;
  }

  /** Returns false once this handle has been closed or transferred. */
  public boolean isOpen() {
    return lease.isOpen();
  }

  /**
   * Makes the next send a hand-over, as in {@code fork.send(new Job(memory.transfer()))}. This
   * handle stops working as soon as a message has taken it; a send that throws {@link
   * MessageException} has not. Other handles to the block are not affected.
   *
   * @return this handle
   */
  @CanIgnoreReturnValue
  public SharedMemory transfer() {
    lease.wantTransfer();
    return this;
  }

  /** Reads a byte. */
  public byte getByte(long offset) {
    ByteBuffer chunk = enter(offset, Byte.BYTES);
    return chunk.get(index(offset));
  }

  /** Writes a byte. */
  public void putByte(long offset, byte value) {
    ByteBuffer chunk = enter(offset, Byte.BYTES);
    chunk.put(index(offset), value);
  }

  /** Reads an int atomically. */
  public int getInt(long offset) {
    ByteBuffer chunk = enter(offset, Integer.BYTES);
    return (int) INT.getVolatile(chunk, index(offset));
  }

  /** Writes an int atomically. */
  public void putInt(long offset, int value) {
    ByteBuffer chunk = enter(offset, Integer.BYTES);
    INT.setVolatile(chunk, index(offset), value);
  }

  /** Adds to an int atomically, and returns its previous value. */
  @CanIgnoreReturnValue
  public int addInt(long offset, int delta) {
    ByteBuffer chunk = enter(offset, Integer.BYTES);
    return (int) INT.getAndAdd(chunk, index(offset), delta);
  }

  /** Replaces an int atomically, and returns its previous value. */
  public int exchangeInt(long offset, int value) {
    ByteBuffer chunk = enter(offset, Integer.BYTES);
    return (int) INT.getAndSet(chunk, index(offset), value);
  }

  /** Replaces an int atomically if it is as expected, and says whether it was. */
  public boolean compareAndSetInt(long offset, int expected, int value) {
    ByteBuffer chunk = enter(offset, Integer.BYTES);
    return INT.compareAndSet(chunk, index(offset), expected, value);
  }

  /** Reads a long atomically. */
  public long getLong(long offset) {
    ByteBuffer chunk = enter(offset, Long.BYTES);
    return (long) LONG.getVolatile(chunk, index(offset));
  }

  /** Writes a long atomically. */
  public void putLong(long offset, long value) {
    ByteBuffer chunk = enter(offset, Long.BYTES);
    LONG.setVolatile(chunk, index(offset), value);
  }

  /** Adds to a long atomically, and returns its previous value. */
  @CanIgnoreReturnValue
  public long addLong(long offset, long delta) {
    ByteBuffer chunk = enter(offset, Long.BYTES);
    return (long) LONG.getAndAdd(chunk, index(offset), delta);
  }

  /** Replaces a long atomically, and returns its previous value. */
  public long exchangeLong(long offset, long value) {
    ByteBuffer chunk = enter(offset, Long.BYTES);
    return (long) LONG.getAndSet(chunk, index(offset), value);
  }

  /** Replaces a long atomically if it is as expected, and says whether it was. */
  public boolean compareAndSetLong(long offset, long expected, long value) {
    ByteBuffer chunk = enter(offset, Long.BYTES);
    return LONG.compareAndSet(chunk, index(offset), expected, value);
  }

  /** Fills an array from the memory. */
  public void get(long offset, byte[] target) {
    get(offset, target, 0, target.length);
  }

  /** Copies an array into the memory. */
  public void put(long offset, byte[] source) {
    put(offset, source, 0, source.length);
  }

  /** Fills part of an array from the memory. */
  public void get(long offset, byte[] target, int start, int length) {
    Objects.checkFromIndexSize(start, length, target.length);
    copy(offset, length, Byte.BYTES, (c, i, done, n) -> c.get(i, target, start + done, n));
  }

  /** Copies part of an array into the memory. */
  public void put(long offset, byte[] source, int start, int length) {
    Objects.checkFromIndexSize(start, length, source.length);
    copy(offset, length, Byte.BYTES, (c, i, done, n) -> c.put(i, source, start + done, n));
  }

  /** Fills what remains of a buffer from the memory, and moves its position to its limit. */
  public void get(long offset, ByteBuffer target) {
    copy(offset, target.remaining(), Byte.BYTES, (c, i, done, n) -> target.put(c.slice(i, n)));
  }

  /** Copies what remains of a buffer into the memory, and moves its position to its limit. */
  public void put(long offset, ByteBuffer source) {
    int start = source.position();
    copy(
        offset,
        source.remaining(),
        Byte.BYTES,
        (c, i, done, n) -> c.put(i, source, start + done, n));
    source.position(source.limit());
  }

  /** Fills an array of ints from the memory. */
  public void get(long offset, int[] target) {
    copy(
        offset,
        target.length,
        Integer.BYTES,
        (c, i, start, n) -> Mapping.from(c, i).asIntBuffer().get(target, start, n));
  }

  /** Copies an array of ints into the memory. */
  public void put(long offset, int[] source) {
    copy(
        offset,
        source.length,
        Integer.BYTES,
        (c, i, start, n) -> Mapping.from(c, i).asIntBuffer().put(source, start, n));
  }

  /** Fills an array of longs from the memory. */
  public void get(long offset, long[] target) {
    copy(
        offset,
        target.length,
        Long.BYTES,
        (c, i, start, n) -> Mapping.from(c, i).asLongBuffer().get(target, start, n));
  }

  /** Copies an array of longs into the memory. */
  public void put(long offset, long[] source) {
    copy(
        offset,
        source.length,
        Long.BYTES,
        (c, i, start, n) -> Mapping.from(c, i).asLongBuffer().put(source, start, n));
  }

  /** Fills an array of floats from the memory. */
  public void get(long offset, float[] target) {
    copy(
        offset,
        target.length,
        Float.BYTES,
        (c, i, start, n) -> Mapping.from(c, i).asFloatBuffer().get(target, start, n));
  }

  /** Copies an array of floats into the memory. */
  public void put(long offset, float[] source) {
    copy(
        offset,
        source.length,
        Float.BYTES,
        (c, i, start, n) -> Mapping.from(c, i).asFloatBuffer().put(source, start, n));
  }

  /** Fills an array of doubles from the memory. */
  public void get(long offset, double[] target) {
    copy(
        offset,
        target.length,
        Double.BYTES,
        (c, i, start, n) -> Mapping.from(c, i).asDoubleBuffer().get(target, start, n));
  }

  /** Copies an array of doubles into the memory. */
  public void put(long offset, double[] source) {
    copy(
        offset,
        source.length,
        Double.BYTES,
        (c, i, start, n) -> Mapping.from(c, i).asDoubleBuffer().put(source, start, n));
  }

  /**
   * Waits for as long as an int has the given value. Whoever changes it should then call {@link
   * #wake}; without that, the change is noticed within about 0.1 s.
   *
   * @return true once the int differs, or false if the time ran out first
   * @throws InterruptedException if this thread is interrupted
   * @throws IllegalStateException if this handle is closed, before or during the wait
   */
  public boolean await(long offset, int whileValue, Duration timeout) throws InterruptedException {
    long limit = TimeUnit.NANOSECONDS.convert(timeout);
    long start = System.nanoTime();
    while (getInt(offset) == whileValue) {
      if (Thread.interrupted()) {
        throw new InterruptedException();
      }
      long waited = System.nanoTime() - start;
      if (waited >= limit) {
        return false;
      }
      if (waited < SPIN_NANOS) {
        Thread.onSpinWait();
      } else if (!hasSystemCalls() || Threads.onVirtualThread()) {
        Mapping.pause(waited, limit - waited);
      } else {
        Mapping mapping = enter(offset, Integer.BYTES, Integer.BYTES);
        mapping.sleep(offset, whileValue, waited, limit - waited);
      }
    }
    return true;
  }

  /** Makes every thread that {@linkplain #await awaits} an int, in any JVM, look at it now. */
  public void wake(long offset) {
    Mapping mapping = enter(offset, Integer.BYTES, Integer.BYTES);
    if (hasSystemCalls()) {
      mapping.wake(offset);
    }
  }

  /**
   * Gives up this handle. Operations under way in other threads finish or throw, and messages
   * already sent or queued keep the memory. Closing again does nothing.
   */
  @Override
  public void close() {
    cleanup.clean();
  }

  @Override
  public String toString() {
    return "SharedMemory[" + size + " bytes" + (isOpen() ? "]" : ", closed]");
  }

  Lease lease() {
    return lease;
  }

  private static boolean hasSystemCalls() {
    return Engines.current().has(Capability.LINUX_SYSTEM_CALLS);
  }

  private void copy(long offset, int items, int itemBytes, Mapping.Piece action) {
    Mapping mapping = enter(offset, (long) items * itemBytes, itemBytes);
    mapping.forEachPiece(offset, items, itemBytes, action);
  }

  private ByteBuffer enter(long offset, int width) {
    return enter(offset, width, width).chunk(offset);
  }

  private Mapping enter(long offset, long length, int alignment) {
    Objects.checkFromIndexSize(offset, length, size);
    if ((offset & (alignment - 1)) != 0) {
      throw new IllegalArgumentException(
          "Offset " + offset + " is not a multiple of " + alignment + ". Offsets count bytes.");
    }
    try {
      return lease.enter();
    } finally {
      // Otherwise the cleaner could close a handle during its own last use.
      Reference.reachabilityFence(this);
    }
  }
}
