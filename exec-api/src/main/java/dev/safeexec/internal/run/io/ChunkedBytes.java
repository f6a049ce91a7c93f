package dev.safeexec.internal.run.io;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/** Bytes in a row of arrays, so that growing copies nothing. Only the last array has room left. */
final class ChunkedBytes {
  private final int limit;
  private final List<byte[]> arrays = new ArrayList<>(0);
  private int size;
  private int room;

  ChunkedBytes(int limit) {
    this.limit = limit;
  }

  int size() {
    return size;
  }

  /** Appends as much as the limit allows, and returns how much. The buffer's position stays. */
  int add(ByteBuffer from) {
    int count = Math.min(from.remaining(), limit - size);
    int first = Math.min(count, room);
    fill(from, from.position(), first);
    if (count > first) {
      // A heap that cannot hold the output then fails on a large array, while it still has room.
      int length = Math.min(Math.max(count - first, size / 2), limit - size);
      arrays.add(new byte[length]);
      room = length;
      fill(from, from.position() + first, count - first);
    }
    return count;
  }

  private void fill(ByteBuffer from, int index, int count) {
    if (count > 0) {
      byte[] last = arrays.get(arrays.size() - 1);
      from.get(index, last, last.length - room, count);
      room -= count;
      size += count;
    }
  }

  /** Returns a new list of the arrays. Once the limit is reached, all of them are full. */
  List<byte[]> arrays() {
    return new ArrayList<>(arrays);
  }

  /** Frees all arrays but the last, without allocating. */
  void keepLastChunk() {
    while (arrays.size() > 1) {
      size -= arrays.remove(0).length;
    }
  }

  /** Copies the last bytes of the last array to a queue. */
  void copyTailTo(ByteQueue queue, int most) {
    if (size > 0) {
      byte[] last = arrays.get(arrays.size() - 1);
      int length = last.length - room;
      queue.addKeepingLast(ByteBuffer.wrap(last, 0, length), length, most);
    }
  }
}
