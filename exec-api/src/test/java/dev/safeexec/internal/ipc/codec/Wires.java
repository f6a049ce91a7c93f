package dev.safeexec.internal.ipc.codec;

import java.nio.ByteBuffer;

/** Shorthand for writing and reading single messages. */
final class Wires {
  private Wires() {}

  static <T> Wire<T> of(Class<T> type) {
    return Wire.of(type, Object.class);
  }

  static <T> byte[] encode(Wire<T> wire, T value) {
    Encoder out = new Encoder(64 << 20);
    wire.write(value, out);
    return out.toByteArray();
  }

  static <T> T decode(Wire<T> wire, byte[] bytes) {
    return wire.read(ByteBuffer.wrap(bytes), null);
  }

  static <T> T roundTrip(Wire<T> wire, T value) {
    return decode(wire, encode(wire, value));
  }
}
