package dev.safeexec.internal.ipc.codec;

import static java.util.Objects.requireNonNull;

import dev.safeexec.fork.Codec;
import dev.safeexec.fork.MessageException;
import dev.safeexec.fork.UseCodec;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import org.jspecify.annotations.Nullable;

/** A type that the user's {@link Codec} serves. */
final class CodecForm extends Form {
  private final Codec<Object> codec;

  private CodecForm(Codec<Object> codec) {
    this.codec = codec;
  }

  /** Returns null unless one of the listed codecs serves exactly {@code type}. */
  static @Nullable Form of(ResolvedType type, UseCodec listed, Derivation derivation) {
    for (Class<? extends Codec<?>> candidate : listed.value()) {
      if (ResolvedType.of(Types.arguments(candidate, Codec.class)[0]).equals(type)) {
        Codec<Object> codec = instantiate(candidate);
        derivation.describe(type, " by " + candidate.getName() + " " + codec.version());
        return new CodecForm(codec);
      }
    }
    return null;
  }

  @SuppressWarnings("unchecked")
  private static Codec<Object> instantiate(Class<? extends Codec<?>> type) {
    try {
      return (Codec<Object>) Derivation.open(type.getDeclaredConstructor()).newInstance();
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

  private MessageException failed(String action, Exception cause) {
    return new MessageException(
        codec.getClass().getName() + " could not " + action + " the message: " + cause, cause);
  }
}
