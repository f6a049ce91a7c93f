package dev.safeexec.internal.ipc.link;

import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;

/**
 * The layout of one direction in shared memory: a few cells, and a circular buffer of chunks.
 *
 * <p>A chunk is a header of four ints (its size, the frame's length, the frame's kind or {@link
 * #CONTINUED}, and a check of those three) and then its bytes, padded so that no header wraps.
 * Positions and counts only grow, and are compared by subtraction.
 */
final class Ring {
  static final int CAPACITY = 256 << 10;
  static final int ALIGNMENT = 16;
  static final int HEADER = 16;

  /** A quarter of the ring, so that both sides copy a large frame at the same time. */
  static final int MAX_CHUNK = CAPACITY / 4 - HEADER;

  static final int CONTINUED = -1;

  // Cells that change at different times lie 128 bytes apart, out of each other's cache lines.
  static final int WRITTEN = 0;
  static final int READ = 128;
  static final int TAKEN_MESSAGES = 132;
  static final int TAKEN_BYTES = 136;
  static final int READER_ASLEEP = 256;
  static final int FLAGS = 260;
  static final int WRITER_ASLEEP = 384;
  static final int WRITER_QUEUED = 388;

  // The values of WRITER_QUEUED: whether the writer is waiting for room in the queue, and if so,
  // whether it has also concluded that no other thread on its side will receive.
  static final int NOT_WAITING = 0;
  static final int WAITING = 1;
  static final int STUCK = 2;

  static final int CELL_BYTES = 512;

  private final LinkMemory memory;
  private final int cells;
  private final int chunks;

  /** Takes the offsets of the cells and of the buffer. */
  Ring(LinkMemory memory, int cells, int chunks) {
    this.memory = memory;
    this.cells = cells;
    this.chunks = chunks;
  }

  /** Reads a cell, and makes visible all that was written before it was set. */
  int get(int cell) {
    int value = getInt(cells + cell);
    VarHandle.acquireFence();
    return value;
  }

  /** Sets a cell after all earlier reads and writes. */
  void set(int cell, int value) {
    VarHandle.releaseFence();
    ByteBuffer bytes = memory.enter();
    try {
      bytes.putInt(cells + cell, value);
    } finally {
      memory.leave();
    }
  }

  /**
   * Says that the caller is about to sleep. It must then look once more for what it awaits: either
   * that look sees the other side's progress, or the other side's {@link #claimSleeper} sees this.
   */
  void announceSleep(int cell) {
    set(cell, 1);
    VarHandle.fullFence();
  }

  /** Called after making progress. True, once for each sleep, if the other side must be woken. */
  boolean claimSleeper(int cell) {
    VarHandle.fullFence();
    if (get(cell) == 0) {
      return false;
    }
    set(cell, 0);
    return true;
  }

  /** The room that a chunk of this size takes. */
  static int footprint(int chunk) {
    return HEADER + ((chunk + ALIGNMENT - 1) & -ALIGNMENT);
  }

  /** Catches stray writes by native code. It is no defence against intent. */
  static int check(int position, int chunk, int length, int kind) {
    return ((position * 31 + chunk) * 0x9E3779B1 + length) * 0x85EBCA6B + kind + 1;
  }

  void putChunk(int position, int kind, byte[] frame, int length, int offset, int chunk) {
    int header = chunks + wrap(position);
    int start = wrap(position + HEADER);
    int first = Math.min(chunk, CAPACITY - start);
    ByteBuffer bytes = memory.enter();
    try {
      bytes.putInt(header, chunk);
      bytes.putInt(header + 4, length);
      bytes.putInt(header + 8, kind);
      bytes.putInt(header + 12, check(position, chunk, length, kind));
      bytes.put(chunks + start, frame, offset, first);
      if (first < chunk) {
        bytes.put(chunks, frame, offset + first, chunk - first);
      }
    } finally {
      memory.leave();
    }
  }

  int headerWord(int position, int word) {
    return getInt(chunks + wrap(position) + 4 * word);
  }

  void getChunk(int position, byte[] frame, int offset, int chunk) {
    int start = wrap(position + HEADER);
    int first = Math.min(chunk, CAPACITY - start);
    ByteBuffer bytes = memory.enter();
    try {
      bytes.get(chunks + start, frame, offset, first);
      if (first < chunk) {
        bytes.get(chunks, frame, offset + first, chunk - first);
      }
    } finally {
      memory.leave();
    }
  }

  private int getInt(int index) {
    ByteBuffer bytes = memory.enter();
    try {
      return bytes.getInt(index);
    } finally {
      memory.leave();
    }
  }

  private static int wrap(int position) {
    return position & (CAPACITY - 1);
  }
}
