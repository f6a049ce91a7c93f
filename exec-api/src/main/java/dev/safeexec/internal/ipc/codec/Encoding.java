package dev.safeexec.internal.ipc.codec;

import org.jspecify.annotations.Nullable;

/** How the values of one declared type are written and read. */
abstract class Encoding {
  abstract void write(Object value, Encoder out);

  abstract Object read(Decoder in);

  /** Always takes a byte, which lets a reader bound any count by the bytes that are left. */
  final void writeNullable(@Nullable Object value, Encoder out) {
    if (value == null) {
      out.writeByte(0);
    } else {
      out.writeByte(1);
      write(value, out);
    }
  }

  final @Nullable Object readNullable(Decoder in) {
    boolean present = in.readBoolean();
    if (in.budget != null) {
      in.budget.spendOnValue(present);
    }
    return present ? read(in) : null;
  }
}
