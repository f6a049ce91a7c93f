package dev.safeexec.internal.os.linux.libc;

import dev.safeexec.internal.os.ReadEnd;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayDeque;
import java.util.List;

/** Native memory borrowed for the length of a call. What the pools do not keep is collected. */
public final class Scratch implements AutoCloseable {
  /** The size of the smaller pooled buffers. */
  public static final int SMALL = 8 * 1024;

  private static final int POOLED = 16;

  // Each is guarded by itself.
  private static final ArrayDeque<Scratch> SMALL_POOL = new ArrayDeque<>();
  private static final ArrayDeque<Scratch> LARGE_POOL = new ArrayDeque<>();

  /** Its position is the first byte not yet reserved. */
  public final ByteBuffer bytes;

  public final long address;

  private Scratch(int size) {
    bytes = ByteBuffer.allocateDirect(size).order(ByteOrder.nativeOrder());
    address = Libc.get().address(bytes);
  }

  /** Returns at least that many bytes, with any content. */
  public static Scratch take(int size) {
    if (size > ReadEnd.CHUNK) {
      return new Scratch(size);
    }
    ArrayDeque<Scratch> pool = size <= SMALL ? SMALL_POOL : LARGE_POOL;
    Scratch spare;
    synchronized (pool) {
      spare = pool.pollFirst();
    }
    return spare != null ? spare : new Scratch(size <= SMALL ? SMALL : ReadEnd.CHUNK);
  }

  /** Returns the room that {@link #strings} needs. */
  public static long sizeOf(List<byte[]> strings) {
    long size = 2L * Long.BYTES;
    for (byte[] string : strings) {
      size += Long.BYTES + string.length + 1L;
    }
    return size;
  }

  /** Reserves aligned bytes and returns their address. */
  public long reserve(int size) {
    int start = (bytes.position() + Long.BYTES - 1) & -Long.BYTES;
    bytes.position(start + size);
    return address + start;
  }

  /** Copies in a C string and returns its address. */
  public long string(byte[] text) {
    long start = address + bytes.position();
    bytes.put(text).put((byte) 0);
    return start;
  }

  /** Copies in a null-terminated array of C strings and returns its address. */
  public long strings(List<byte[]> strings) {
    long array = reserve((strings.size() + 1) * Long.BYTES);
    int slot = (int) (array - address);
    for (byte[] string : strings) {
      bytes.putLong(slot, string(string));
      slot += Long.BYTES;
    }
    bytes.putLong(slot, 0);
    return array;
  }

  @Override
  public void close() {
    if (bytes.capacity() <= ReadEnd.CHUNK) {
      bytes.clear();
      ArrayDeque<Scratch> pool = bytes.capacity() == SMALL ? SMALL_POOL : LARGE_POOL;
      synchronized (pool) {
        if (pool.size() < POOLED) {
          pool.addFirst(this);
        }
      }
    }
  }
}
