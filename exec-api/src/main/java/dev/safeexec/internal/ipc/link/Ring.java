package dev.safeexec.internal.ipc.link;

import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;

/**
 * The layout of one direction in shared memory: a few cells, then a circular buffer of chunks.
 *
 * <p>A frame is one or more chunks. A chunk is a header of four ints (its size, the frame's length,
 * the frame's kind or {@link #CONTINUED}, and a check of those three) and then its bytes, padded so
 * that no header wraps. Positions and counts only grow, and are compared by subtraction.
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
  // whether it is also the only thread that would receive on its side.
  static final int NOT_WAITING = 0;
  static final int WAITING = 1;
  static final int STUCK = 2;

  static final int CELL_BYTES = 512;

  private final ByteBuffer cells;
  private final ByteBuffer memory;

  Ring(ByteBuffer cells, ByteBuffer memory) {
    this.cells = cells;
    this.memory = memory;
  }

  /** Reads a cell, and makes visible all that was written before it was set. */
  int get(int cell) {
    int value = cells.getInt(cell);
    VarHandle.acquireFence();
    return value;
  }

  /** Sets a cell after all earlier reads and writes. */
  void set(int cell, int value) {
    VarHandle.releaseFence();
    cells.putInt(cell, value);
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
    if (cells.getInt(cell) == 0) {
      return false;
    }
    cells.putInt(cell, 0);
    return true;
  }

  static int footprint(int chunk) {
    return HEADER + ((chunk + ALIGNMENT - 1) & -ALIGNMENT);
  }

  static int check(int position, int chunk, int length, int kind) {
    return ((position * 31 + chunk) * 0x9E3779B1 + length) * 0x85EBCA6B + kind + 1;
  }

  void putChunk(int position, int kind, byte[] frame, int length, int offset, int chunk) {
    int header = index(position);
    memory.putInt(header, chunk);
    memory.putInt(header + 4, length);
    memory.putInt(header + 8, kind);
    memory.putInt(header + 12, check(position, chunk, length, kind));
    int start = index(position + HEADER);
    int first = Math.min(chunk, CAPACITY - start);
    memory.put(start, frame, offset, first);
    if (first < chunk) {
      memory.put(0, frame, offset + first, chunk - first);
    }
  }

  int headerWord(int position, int word) {
    return memory.getInt(index(position) + 4 * word);
  }

  void getChunk(int position, byte[] frame, int offset, int chunk) {
    int start = index(position + HEADER);
    int first = Math.min(chunk, CAPACITY - start);
    memory.get(start, frame, offset, first);
    if (first < chunk) {
      memory.get(0, frame, offset + first, chunk - first);
    }
  }

  private static int index(int position) {
    return position & (CAPACITY - 1);
  }
}
