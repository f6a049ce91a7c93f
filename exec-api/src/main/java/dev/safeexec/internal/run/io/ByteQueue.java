package dev.safeexec.internal.run.io;

import java.nio.ByteBuffer;

/** A ring of bytes that grows on demand. Not thread-safe. */
final class ByteQueue {
  private static final byte[] NONE = new byte[0];

  /** The size past which it grows only as far as it must. */
  private final int expectedMost;

  private byte[] ring = NONE;
  private int head;
  private int size;

  ByteQueue(int expectedMost) {
    this.expectedMost = expectedMost;
  }

  int size() {
    return size;
  }

  /** Appends {@code count} bytes from an index of the buffer, whose position stays. */
  void add(ByteBuffer from, int index, int count) {
    if (count == 0) {
      return;
    }
    if (count > ring.length - size) {
      // Fourfold while small, since each step copies all that came before.
      long roomy = Math.min((long) ring.length * (ring.length < 1 << 24 ? 4 : 2), expectedMost);
      byte[] larger = new byte[(int) Math.max(size + count, roomy)];
      copy(0, larger, 0, size);
      ring = larger;
      head = 0;
    }
    int tail = wrap(size);
    int first = Math.min(count, ring.length - tail);
    from.get(index, ring, tail, first).get(index + first, ring, 0, count - first);
    size += count;
  }

  /**
   * Appends the buffer's last {@code length} bytes, but holds on to the last {@code limit} only.
   */
  void addKeepingLast(ByteBuffer from, int length, int limit) {
    int count = Math.min(length, limit);
    keepLast(limit - count);
    add(from, from.limit() - count, count);
  }

  void keepLast(int limit) {
    if (size > limit) {
      head = limit == 0 ? 0 : wrap(size - limit);
      size = limit;
    }
  }

  /** Moves bytes out, and returns how many. */
  int take(byte[] into, int offset, int length) {
    int count = Math.min(length, size);
    copy(0, into, offset, count);
    keepLast(size - count);
    return count;
  }

  /** Returns an array that begins with the last {@code limit} bytes, until more are added. */
  byte[] share(int limit) {
    return head == 0 && size <= limit && size >= ring.length / 2 ? ring : last(limit);
  }

  /** Returns a copy of the last {@code limit} bytes. */
  byte[] last(int limit) {
    byte[] bytes = new byte[Math.min(size, limit)];
    copy(size - bytes.length, bytes, 0, bytes.length);
    return bytes;
  }

  void clear() {
    ring = NONE;
    head = 0;
    size = 0;
  }

  private void copy(int skip, byte[] into, int offset, int count) {
    int start = wrap(skip);
    int first = Math.min(count, ring.length - start);
    System.arraycopy(ring, start, into, offset, first);
    System.arraycopy(ring, 0, into, offset + first, count - first);
  }

  private int wrap(int distance) {
    return distance < ring.length - head ? head + distance : distance - (ring.length - head);
  }
}
