package dev.safeexec.internal.run;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/** Bytes in a row of arrays, so that growing copies nothing. Only the last array has room left. */
final class Pieces {
  private final int limit;
  private final List<byte[]> arrays = new ArrayList<>(2);
  private int size;
  private int room;

  Pieces(int limit) {
    this.limit = limit;
  }

  /** Appends as much of the buffer as the limit allows. The buffer's position stays. */
  void add(ByteBuffer from) {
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
  }

  private void fill(ByteBuffer from, int index, int count) {
    if (count > 0) {
      byte[] last = arrays.get(arrays.size() - 1);
      from.get(index, last, last.length - room, count);
      room -= count;
      size += count;
    }
  }

  /** Returns a view that later additions leave as it is. */
  Kept kept(long total, boolean ended) {
    return new Kept(List.copyOf(arrays), size, total, ended);
  }

  /** Copies the last bytes to a queue. */
  void copyTailTo(ByteQueue queue, int most) {
    for (int i = 0; i < arrays.size(); i++) {
      byte[] array = arrays.get(i);
      int length = array.length - (i == arrays.size() - 1 ? room : 0);
      queue.addKeepingLast(ByteBuffer.wrap(array, 0, length), most);
    }
  }
}
