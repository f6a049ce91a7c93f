package dev.safeexec.internal.ipc.codec;

import org.jspecify.annotations.Nullable;

/** Primitives, their boxes and strings. */
final class ScalarEncoding extends Encoding {
  /** The type's letter in a class file, with {@code T} for text. */
  private final char kind;

  private ScalarEncoding(char kind) {
    this.kind = kind;
  }

  static @Nullable Encoding of(Class<?> type) {
    return switch (type.getName()) {
      case "java.lang.String" -> new ScalarEncoding('T');
      case "int", "java.lang.Integer" -> new ScalarEncoding('I');
      case "long", "java.lang.Long" -> new ScalarEncoding('J');
      case "double", "java.lang.Double" -> new ScalarEncoding('D');
      case "float", "java.lang.Float" -> new ScalarEncoding('F');
      case "boolean", "java.lang.Boolean" -> new ScalarEncoding('Z');
      case "byte", "java.lang.Byte" -> new ScalarEncoding('B');
      case "short", "java.lang.Short" -> new ScalarEncoding('S');
      case "char", "java.lang.Character" -> new ScalarEncoding('C');
      case "java.lang.Void" -> new ScalarEncoding('V');
      default -> null;
    };
  }

  @Override
  void write(Object value, Encoder out) {
    switch (kind) {
      case 'T' -> out.writeString((String) value);
      case 'I' -> out.writeSigned((Integer) value);
      case 'J' -> out.writeSigned((Long) value);
      case 'D' -> out.writeLong(Double.doubleToRawLongBits((Double) value));
      case 'F' -> out.writeInt(Float.floatToRawIntBits((Float) value));
      case 'Z' -> out.writeByte((Boolean) value ? 1 : 0);
      case 'B' -> out.writeByte((Byte) value);
      case 'S' -> out.writeSigned((Short) value);
      case 'C' -> out.writeUnsigned((Character) value);
      default -> throw new ClassCastException(value.getClass().getName() + " is not Void");
    }
  }

  @Override
  Object read(Decoder in) {
    return switch (kind) {
      case 'T' -> in.readString();
      case 'I' -> in.readSignedInt();
      case 'J' -> in.readSigned();
      case 'D' -> Double.longBitsToDouble(in.readLong());
      case 'F' -> Float.intBitsToFloat(in.readInt());
      case 'Z' -> in.readBoolean();
      case 'B' -> in.readByte();
      case 'S' -> (short) in.readSigned();
      case 'C' -> (char) in.readIndex(Character.MAX_VALUE + 1);
      default -> throw Decoder.corrupt("it has a value for Void");
    };
  }
}
