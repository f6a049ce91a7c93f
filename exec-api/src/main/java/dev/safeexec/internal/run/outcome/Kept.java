package dev.safeexec.internal.run.outcome;

import java.util.List;

/** What the JVM kept of an output stream: its start, its end, or both. */
public final class Kept {
  /** How the reading of a stream ended. */
  public enum End {
    /** At the stream's real end, with the child finishing by itself. */
    REACHED,
    /** At its real end, but the child was stopped, perhaps in the middle of a character. */
    STOPPED,
    /** Before its real end, in a way that the caller knows of or has accepted. */
    EARLY,
    /** While a leftover process could still add to it, so that it must not pass for the whole. */
    HELD_BY_LEFTOVER
  }

  /** A stream that had no bytes. */
  public static final Kept EMPTY = new Kept(List.of(), 0, 0, 0, End.REACHED);

  /** A stream that never passed through the JVM. */
  public static final Kept ELSEWHERE = new Kept(List.of(), 0, 0, -1, End.REACHED);

  private final List<byte[]> pieces;
  private final int size;
  private final int gapAt;
  private final long total;
  private final End end;

  /** Takes the bytes in order. The last array may be longer than what it holds. */
  public Kept(List<byte[]> pieces, int size, int gapAt, long total, End end) {
    this.pieces = pieces;
    this.size = size;
    this.gapAt = gapAt;
    this.total = total;
    this.end = end;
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

  /** Returns where among the kept bytes the dropped ones belong, if there are any. */
  public int gapAt() {
    return gapAt;
  }

  /** Returns how many bytes were read, or -1 if the stream went elsewhere. */
  public long total() {
    return total;
  }

  public End end() {
    return end;
  }

  /** Tells whether bytes are missing from those that were read. */
  public boolean dropped() {
    return total != size;
  }
}
