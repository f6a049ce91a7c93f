package dev.safeexec.internal.run;

import java.util.List;

/** What the JVM kept of an output stream. */
public final class Kept {
  /** A stream that had no bytes. */
  public static final Kept EMPTY = new Kept(List.of(), 0, 0, true);

  /** A stream that never passed through the JVM. */
  public static final Kept ELSEWHERE = new Kept(List.of(), 0, -1, true);

  /** The bytes in order. The last array may be longer than what it holds. */
  private final List<byte[]> pieces;

  private final int size;
  private final long total;
  private final boolean ended;

  Kept(List<byte[]> pieces, int size, long total, boolean ended) {
    this.pieces = pieces;
    this.size = size;
    this.total = total;
    this.ended = ended;
  }

  /** Returns an array that begins with the kept bytes. Nobody may change it. */
  public byte[] array() {
    return pieces.size() == 1 ? pieces.get(0) : copy();
  }

  /** Returns the kept bytes in a new array. */
  public byte[] copy() {
    byte[] bytes = new byte[size];
    int at = 0;
    for (byte[] piece : pieces) {
      int count = Math.min(piece.length, size - at);
      System.arraycopy(piece, 0, bytes, at, count);
      at += count;
    }
    return bytes;
  }

  /** Returns how many bytes were kept. */
  public int size() {
    return size;
  }

  /** Returns how many bytes were read, or -1 if the stream went elsewhere. */
  public long total() {
    return total;
  }

  /** Tells whether it was read to its real end. */
  public boolean ended() {
    return ended;
  }

  /** Tells whether bytes are missing from those that the child wrote. */
  public boolean dropped() {
    return total != size;
  }
}
