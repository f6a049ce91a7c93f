package dev.safeexec.internal.ipc.codec;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A type that the user's codec serves. */
final class CodecEncoding extends Encoding {
  private final String name;
  private final MessageApi.UserCodec codec;

  private CodecEncoding(String name, MessageApi.UserCodec codec) {
    this.name = name;
    this.codec = codec;
  }

  /** Returns null unless one of the listed codecs serves exactly {@code type}. */
  static @Nullable Encoding of(
      ResolvedType type, List<Class<?>> listed, EncodingResolver resolver) {
    for (Class<?> candidate : listed) {
      if (ResolvedType.of(resolver.api.typeServedBy(candidate)).equals(type)) {
        MessageApi.UserCodec codec = resolver.api.asCodec(instantiate(candidate));
        resolver.describe(type, " by " + candidate.getName() + " " + codec.version());
        return new CodecEncoding(candidate.getName(), codec);
      }
    }
    return null;
  }

  private static Object instantiate(Class<?> type) {
    try {
      return EncodingResolver.open(type.getDeclaredConstructor()).newInstance();
    } catch (InvocationTargetException e) {
      throw new IllegalArgumentException(
          "The constructor of " + type.getName() + " threw " + e.getCause(), e.getCause());
    } catch (ReflectiveOperationException e) {
      throw new IllegalArgumentException(
          type.getName()
              + " must be a top-level or static class with a constructor that takes no arguments.",
          e);
    }
  }

  @Override
  void write(Object value, Encoder out) {
    byte[] bytes;
    try {
      bytes = requireNonNull(codec.encode(value), "encode returned null");
    } catch (IOException | RuntimeException e) {
      throw failed("encode", e);
    }
    out.writeBlob(bytes);
  }

  @Override
  Object read(Decoder in) {
    byte[] bytes = in.readBlob();
    try {
      return requireNonNull(codec.decode(bytes), "decode returned null");
    } catch (IOException | RuntimeException e) {
      throw failed("decode", e);
    }
  }

  private CodecException failed(String action, Exception cause) {
    return new CodecException(name + " could not " + action + " the message: " + cause, cause);
  }
}
