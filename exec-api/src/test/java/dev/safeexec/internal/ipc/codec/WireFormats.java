package dev.safeexec.internal.ipc.codec;

import dev.safeexec.internal.fork.ForkInternals;
import java.nio.ByteBuffer;

/** Shorthand for writing and reading single messages. */
final class WireFormats {
  private WireFormats() {}

  static <T> WireFormat<T> of(Class<T> type) {
    return ForkInternals.wireFormat(type, Object.class);
  }

  static <T> byte[] encode(WireFormat<T> wire, T value) {
    Encoder out = new Encoder(64 << 20);
    wire.write(value, out);
    return out.toByteArray();
  }

  static <T> T decode(WireFormat<T> wire, byte[] bytes) {
    return wire.read(ByteBuffer.wrap(bytes), null);
  }

  static <T> T roundTrip(WireFormat<T> wire, T value) {
    return decode(wire, encode(wire, value));
  }
}
