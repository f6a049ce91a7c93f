package dev.safeexec.internal.ipc.codec;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Reads one message. No length is believed before the bytes that it promises are seen. */
final class Decoder {
  private final byte[] bytes;
  private final int end;
  private int position;
  private int depth;

  /** Null unless shared memory came with the message. */
  @Nullable ReceivedMemory memory;

  /** Null unless the message comes from a sandbox. */
  @Nullable DecodeBudget budget;

  /** Takes all that remains of {@code frame}. */
  Decoder(ByteBuffer frame) {
    int length = frame.remaining();
    if (frame.hasArray()) {
      bytes = frame.array();
      position = frame.arrayOffset() + frame.position();
      frame.position(frame.limit());
    } else {
      bytes = new byte[length];
      frame.get(bytes);
    }
    this.end = position + length;
  }

  static CodecException corrupt(String evidence) {
    return new CodecException("The message is corrupt: " + evidence + ".");
  }

  byte readByte() {
    return bytes[take(1)];
  }

  boolean readBoolean() {
    return readIndex(2) == 1;
  }

  int readInt() {
    int at = take(Integer.BYTES);
    return bytes[at] << 24
        | (bytes[at + 1] & 0xFF) << 16
        | (bytes[at + 2] & 0xFF) << 8
        | (bytes[at + 3] & 0xFF);
  }

  long readLong() {
    return (long) readInt() << 32 | (readInt() & 0xFFFFFFFFL);
  }

  long readUnsigned() {
    long value = 0;
    for (int shift = 0; shift < Long.SIZE; shift += 7) {
      byte next = readByte();
      value |= (next & 0x7FL) << shift;
      if (next >= 0) {
        return value;
      }
    }
    throw corrupt("a number never ends");
  }

  long readSigned() {
    long value = readUnsigned();
    return (value >>> 1) ^ -(value & 1);
  }

  int readSignedInt() {
    return Math.toIntExact(readSigned());
  }

  /** Reads a number from zero up to, but not including, {@code bound}. */
  int readIndex(int bound) {
    long index = readUnsigned();
    if (index < 0 || index >= bound) {
      throw corrupt("it has " + Long.toUnsignedString(index) + " where the most is " + (bound - 1));
    }
    return (int) index;
  }

  /** Reads how many items follow, given that each takes at least {@code itemBytes}. */
  int readCount(int itemBytes) {
    long count = readUnsigned();
    if (count < 0 || count > (end - position) / itemBytes) {
      throw corrupt("it promises more items than it has bytes for");
    }
    return (int) count;
  }

  byte[] readBlob() {
    int at = take(readCount(1));
    return Arrays.copyOfRange(bytes, at, position);
  }

  String readString() {
    long header = readUnsigned();
    long length = header >>> 1;
    if ((header & 1) == 0) {
      return new String(bytes, take(length), (int) length, ISO_8859_1);
    }
    ByteBuffer block = block(2 * length);
    char[] chars = new char[(int) length];
    block.asCharBuffer().get(chars);
    return new String(chars);
  }

  ByteBuffer block(long length) {
    return ByteBuffer.wrap(bytes, take(length), (int) length).order(ByteOrder.LITTLE_ENDIAN);
  }

  private int take(long length) {
    int at = position;
    if (length < 0 || length > end - at) {
      throw corrupt("it ends too early");
    }
    position = at + (int) length;
    return at;
  }

  /**
   * Returns a check for the keys of a hash table, if the message is untrusted and they are many.
   */
  DecodeBudget.@Nullable KeyCheck keyCheck(long count) {
    return budget == null ? null : budget.keyCheck(count);
  }

  void descend() {
    if (budget != null) {
      budget.spendOnContainer();
    }
    if (++depth > WireFormat.MAX_DEPTH) {
      throw corrupt("it nests more than " + WireFormat.MAX_DEPTH + " levels deep");
    }
  }

  void ascend() {
    depth--;
  }

  void requireEnd() {
    if (position != end) {
      throw corrupt((end - position) + " bytes follow its end");
    }
  }
}
