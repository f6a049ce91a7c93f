package dev.safeexec.fork;

import java.io.IOException;

/**
 * Turns values of one type into bytes and back, for a type that messages cannot hold by themselves.
 *
 * <p>Name the implementation in {@link UseCodec}. Each JVM makes its own instance with the
 * constructor that takes no arguments, and may call it from several threads at once. A codec never
 * sees {@code null}, and must not return it.
 *
 * @param <T> the type that this codec serves, wherever exactly that type is declared
 */
public interface Codec<T> {
  /**
   * Returns the bytes of a value.
   *
   * @throws IOException to refuse the value; the sender gets it as the cause of a {@link
   *     MessageException}
   */
  byte[] encode(T value) throws IOException;

  /**
   * Rebuilds a value from what {@link #encode} returned. The array is the codec's to keep.
   *
   * @throws IOException to refuse the bytes; the receiver gets it as the cause of a {@link
   *     MessageException}
   */
  T decode(byte[] bytes) throws IOException;

  /**
   * Names the format. Two JVMs whose codecs give different versions refuse to connect, so change it
   * when the bytes change their meaning. Empty by default.
   */
  default String version() {
    return "";
  }
}
