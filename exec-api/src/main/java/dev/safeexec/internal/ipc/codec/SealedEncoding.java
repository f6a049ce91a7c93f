package dev.safeexec.internal.ipc.codec;

import java.util.TreeMap;

/** A sealed type: the position of the value's class among the permitted ones, then the value. */
final class SealedEncoding extends Encoding {
  private final Class<?>[] classes;
  private final Encoding[] encodings;

  private SealedEncoding(Class<?>[] classes) {
    this.classes = classes;
    this.encodings = new Encoding[classes.length];
  }

  static Encoding of(ResolvedType type, EncodingResolver resolver) {
    // By name, since compilers differ on the order of an implicit permits clause.
    TreeMap<String, Class<?>> permitted = new TreeMap<>();
    for (Class<?> subtype : type.raw.getPermittedSubclasses()) {
      permitted.put(subtype.getName(), subtype);
    }
    SealedEncoding encoding = new SealedEncoding(permitted.values().toArray(new Class<?>[0]));
    resolver.remember(type, encoding);
    for (int i = 0; i < encoding.classes.length; i++) {
      encoding.encodings[i] = resolver.encodingOf(type.narrow(encoding.classes[i]));
    }
    resolver.describe(type, " permits " + permitted.keySet());
    return encoding;
  }

  @Override
  void write(Object value, Encoder out) {
    for (int i = 0; i < classes.length; i++) {
      if (classes[i].isInstance(value)) {
        out.writeUnsigned(i);
        encodings[i].write(value, out);
        return;
      }
    }
    throw new ClassCastException(value.getClass().getName() + " is not a permitted subtype");
  }

  @Override
  Object read(Decoder in) {
    return encodings[in.readIndex(encodings.length)].read(in);
  }
}
