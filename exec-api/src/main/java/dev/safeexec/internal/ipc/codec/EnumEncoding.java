package dev.safeexec.internal.ipc.codec;

/** An enum, by position. The fingerprint covers the names and their order. */
final class EnumEncoding extends Encoding {
  private final Class<?> type;
  private final Object[] constants;

  private EnumEncoding(Class<?> type) {
    this.type = type;
    this.constants = type.getEnumConstants();
  }

  static Encoding of(ResolvedType type, EncodingResolver resolver) {
    EnumEncoding encoding = new EnumEncoding(type.raw);
    StringBuilder shape = new StringBuilder(" is one of");
    for (Object constant : encoding.constants) {
      shape.append(' ').append(((Enum<?>) constant).name());
    }
    resolver.describe(type, shape);
    return encoding;
  }

  @Override
  @SuppressWarnings("EnumOrdinal")
  void write(Object value, Encoder out) {
    out.writeUnsigned(((Enum<?>) type.cast(value)).ordinal());
  }

  @Override
  Object read(Decoder in) {
    return constants[in.readIndex(constants.length)];
  }
}
