package dev.safeexec.internal.ipc.link;

import org.jspecify.annotations.Nullable;

/** One message as bytes, with a small number that tells its reader what it is. */
public final class Frame {
  /** The kind that carries a fork's uncaught exception. Every other kind is 0 to 254. */
  static final int FATAL_EXCEPTION = 255;

  private static final byte[] NOTHING = new byte[0];

  /** A heap with no room for less than this share of itself is short of memory, not too small. */
  private static final int SMALL_SHARE = 16;

  /** Stands for the end of the messages. Compare by identity. */
  public static final Frame END = new Frame(-1, 0);

  private final int kind;
  private final int length;
  private final byte[] bytes;

  /** Belongs to the {@link FrameQueue} that holds this frame. */
  @Nullable Frame next;

  Frame(int kind, int length) {
    this.kind = kind;
    this.length = length;
    this.bytes = allocate(length);
  }

  private static byte[] allocate(int length) {
    try {
      return new byte[length];
    } catch (OutOfMemoryError e) {
      if (length < Runtime.getRuntime().maxMemory() / SMALL_SHARE) {
        throw e; // The frame stays in the ring, for another attempt.
      }
      return NOTHING;
    }
  }

  /** The length that was sent. */
  public int length() {
    return length;
  }

  /** Whether the content was skipped because this JVM's heap had no room for it. */
  public boolean skipped() {
    return bytes.length != length;
  }

  /** The kind that the sender gave. */
  public int kind() {
    return kind;
  }

  /** The content, which belongs to the receiver. */
  public byte[] bytes() {
    return bytes;
  }
}
