package dev.safeexec.internal.ipc.codec;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A reusable buffer that messages and their frames are appended to. Not thread-safe. */
public final class Encoder {
  private static final int MAX_ARRAY = Integer.MAX_VALUE - 8;
  private static final int INITIAL_BYTES = 256;
  private static final int RETAINED_BYTES = 1 << 20;

  private final int maxMessageBytes;
  private byte[] bytes = new byte[INITIAL_BYTES];
  private int size;

  /** The size that the message being written may not pass. */
  private int limit = MAX_ARRAY;

  private int depth;
  private @Nullable Attachments attachments;

  /** Creates an empty buffer in which one message may take {@code maxMessageBytes}. */
  public Encoder(int maxMessageBytes) {
    this.maxMessageBytes = maxMessageBytes;
  }

  /** Returns the number of bytes written. */
  public int size() {
    return size;
  }

  /** Forgets what was written after the first {@code newSize} bytes. */
  public void truncate(int newSize) {
    size = newSize;
  }

  /** Forgets everything, and gives back the room that a large message took. */
  public void clear() {
    size = 0;
    if (bytes.length > RETAINED_BYTES) {
      bytes = new byte[INITIAL_BYTES];
    }
  }

  /** Returns the backing array, which the next write may replace. */
  public byte[] array() {
    return bytes;
  }

  /** Returns what was written, without copying. */
  public ByteBuffer view() {
    return ByteBuffer.wrap(bytes, 0, size);
  }

  /** Returns a copy of what was written. */
  public byte[] toByteArray() {
    return Arrays.copyOf(bytes, size);
  }

  /** Appends the low eight bits. */
  public void writeByte(int value) {
    int at = claim(1);
    bytes[at] = (byte) value;
  }

  /** Appends four bytes, the highest first. */
  public void writeInt(int value) {
    putInt(claim(Integer.BYTES), value);
  }

  /** Appends eight bytes, the highest first. */
  public void writeLong(long value) {
    int at = claim(Long.BYTES);
    putInt(at, (int) (value >>> 32));
    putInt(at + Integer.BYTES, (int) value);
  }

  /** Overwrites four bytes, the highest first. */
  public void putInt(int at, int value) {
    bytes[at] = (byte) (value >>> 24);
    bytes[at + 1] = (byte) (value >>> 16);
    bytes[at + 2] = (byte) (value >>> 8);
    bytes[at + 3] = (byte) value;
  }

  /** Appends part of an array. */
  public void writeBytes(byte[] source, int offset, int length) {
    int at = claim(length);
    System.arraycopy(source, offset, bytes, at, length);
  }

  void writeBlob(byte[] blob) {
    writeUnsigned(blob.length);
    writeBytes(blob, 0, blob.length);
  }

  /** Seven bits a byte, the lowest first. */
  void writeUnsigned(long value) {
    long rest = value;
    for (; (rest & ~0x7FL) != 0; rest >>>= 7) {
      writeByte((int) rest | 0x80);
    }
    writeByte((int) rest);
  }

  void writeSigned(long value) {
    writeUnsigned((value << 1) ^ (value >> 63));
  }

  /** Latin-1 or UTF-16, as the JVM holds it: that is a copy, and unpaired surrogates survive. */
  @SuppressWarnings("deprecation") // The one getBytes that fills an existing array.
  void writeString(String text) {
    int length = text.length();
    if (isLatin1(text)) {
      writeUnsigned((long) length << 1);
      int at = claim(length);
      text.getBytes(0, length, bytes, at);
    } else {
      writeUnsigned((long) length << 1 | 1);
      block(2L * length).asCharBuffer().put(text.toCharArray());
    }
  }

  private static boolean isLatin1(String text) {
    for (int i = 0; i < text.length(); i++) {
      if (text.charAt(i) > 0xFF) {
        return false;
      }
    }
    return true;
  }

  /** Appends room for the caller to fill. */
  ByteBuffer block(long length) {
    int at = claim(length);
    return ByteBuffer.wrap(bytes, at, (int) length).order(ByteOrder.LITTLE_ENDIAN);
  }

  private int claim(long length) {
    int at = size;
    long end = at + length;
    if (end > Math.min(bytes.length, limit)) {
      grow(end);
    }
    size = (int) end;
    return at;
  }

  private void grow(long needed) {
    if (needed > limit) {
      throw new CodecException(
          "The message is larger than the limit of "
              + maxMessageBytes
              + " bytes. Send it in parts, put the data in SharedMemory, or raise the limit.");
    }
    // The slack keeps the small fields after one huge array from doubling the buffer.
    long wanted = Math.max(needed + needed / 16, 2L * bytes.length);
    bytes = Arrays.copyOf(bytes, (int) Math.min(wanted, limit));
  }

  void descend() {
    if (++depth > WireFormat.MAX_DEPTH) {
      throw new CodecException(
          "The message nests more than "
              + WireFormat.MAX_DEPTH
              + " levels deep, or contains itself. Send a long chain as a list.");
    }
  }

  void ascend() {
    depth--;
  }

  /** The shared memory of the message being written. */
  Attachments attachments() {
    if (attachments == null) {
      attachments = new Attachments();
    }
    return attachments;
  }

  void beginMessage() {
    depth = 0;
    limit = (int) Math.min((long) size + maxMessageBytes, MAX_ARRAY);
  }

  @Nullable Attachments endMessage() {
    Attachments finished = attachments;
    attachments = null;
    limit = MAX_ARRAY;
    return finished;
  }
}
