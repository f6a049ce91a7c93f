package dev.safeexec.lifecycle;

/** What the JVM kept of an output stream. */
public final class Kept {
  /** A stream that had no bytes. */
  public static final Kept EMPTY = new Kept(new byte[0], 0, 0, true);

  /** A stream that never passed through the JVM. */
  public static final Kept ELSEWHERE = new Kept(new byte[0], 0, -1, true);

  private final byte[] array;
  private final int size;
  private final long total;
  private final boolean ended;

  Kept(byte[] array, int size, long total, boolean ended) {
    this.array = array;
    this.size = size;
    this.total = total;
    this.ended = ended;
  }

  /** Returns the array that begins with the kept bytes. Nobody may change it. */
  public byte[] array() {
    return array;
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
