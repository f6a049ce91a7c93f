package dev.safeexec.internal.ipc.codec;

import org.jspecify.annotations.Nullable;

/** Primitives, their boxes and strings. */
final class ScalarForm extends Form {
  /** The type's letter in a class file, with {@code T} for text. */
  private final char kind;

  private ScalarForm(char kind) {
    this.kind = kind;
  }

  static @Nullable Form of(Class<?> type) {
    return switch (type.getName()) {
      case "java.lang.String" -> new ScalarForm('T');
      case "int", "java.lang.Integer" -> new ScalarForm('I');
      case "long", "java.lang.Long" -> new ScalarForm('J');
      case "double", "java.lang.Double" -> new ScalarForm('D');
      case "float", "java.lang.Float" -> new ScalarForm('F');
      case "boolean", "java.lang.Boolean" -> new ScalarForm('Z');
      case "byte", "java.lang.Byte" -> new ScalarForm('B');
      case "short", "java.lang.Short" -> new ScalarForm('S');
      case "char", "java.lang.Character" -> new ScalarForm('C');
      case "java.lang.Void" -> new ScalarForm('V');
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
