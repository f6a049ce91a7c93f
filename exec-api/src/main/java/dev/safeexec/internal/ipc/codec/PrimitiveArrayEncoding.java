package dev.safeexec.internal.ipc.codec;

import java.lang.reflect.Array;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.ShortBuffer;

/** Arrays of primitives, copied as blocks. */
final class PrimitiveArrayEncoding extends Encoding {
  /** The component's letter in a class file. */
  private final char kind;

  private PrimitiveArrayEncoding(char kind) {
    this.kind = kind;
  }

  static Encoding of(Class<?> arrayType) {
    return new PrimitiveArrayEncoding(arrayType.getName().charAt(1));
  }

  @Override
  void write(Object value, Encoder out) {
    if (kind == 'B') {
      out.writeBlob((byte[]) value);
      return;
    }
    long length = Array.getLength(value);
    out.writeUnsigned(length);
    ByteBuffer block = out.block(length * width());
    switch (kind) {
      case 'I' -> block.asIntBuffer().put((int[]) value);
      case 'J' -> block.asLongBuffer().put((long[]) value);
      case 'D' -> block.asDoubleBuffer().put((double[]) value);
      case 'F' -> block.asFloatBuffer().put((float[]) value);
      case 'S' -> block.asShortBuffer().put((short[]) value);
      case 'C' -> block.asCharBuffer().put((char[]) value);
      default -> {
        for (boolean flag : (boolean[]) value) {
          block.put((byte) (flag ? 1 : 0));
        }
      }
    }
  }

  @Override
  Object read(Decoder in) {
    if (kind == 'B') {
      return in.readBlob();
    }
    int length = in.readCount(width());
    ByteBuffer block = in.block((long) length * width());
    return switch (kind) {
      case 'I' -> IntBuffer.allocate(length).put(block.asIntBuffer()).array();
      case 'J' -> LongBuffer.allocate(length).put(block.asLongBuffer()).array();
      case 'D' -> DoubleBuffer.allocate(length).put(block.asDoubleBuffer()).array();
      case 'F' -> FloatBuffer.allocate(length).put(block.asFloatBuffer()).array();
      case 'S' -> ShortBuffer.allocate(length).put(block.asShortBuffer()).array();
      case 'C' -> CharBuffer.allocate(length).put(block.asCharBuffer()).array();
      default -> {
        boolean[] flags = new boolean[length];
        for (int i = 0; i < length; i++) {
          flags[i] = block.get() != 0;
        }
        yield flags;
      }
    };
  }

  private int width() {
    return switch (kind) {
      case 'J', 'D' -> 8;
      case 'I', 'F' -> 4;
      case 'S', 'C' -> 2;
      default -> 1;
    };
  }
}
