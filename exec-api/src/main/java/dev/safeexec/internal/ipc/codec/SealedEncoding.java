package dev.safeexec.internal.ipc.codec;

import java.util.TreeMap;

/** A sealed type: the position of the value's class among the permitted ones, then the value. */
final class SealedEncoding extends Encoding {
  private final Class<?>[] classes;
  private final Encoding[] forms;

  private SealedEncoding(Class<?>[] classes) {
    this.classes = classes;
    this.forms = new Encoding[classes.length];
  }

  static Encoding of(ResolvedType type, EncodingResolver derivation) {
    // By name, since compilers differ on the order of an implicit permits clause.
    TreeMap<String, Class<?>> permitted = new TreeMap<>();
    for (Class<?> subtype : type.raw.getPermittedSubclasses()) {
      permitted.put(subtype.getName(), subtype);
    }
    SealedEncoding form = new SealedEncoding(permitted.values().toArray(new Class<?>[0]));
    derivation.remember(type, form);
    for (int i = 0; i < form.classes.length; i++) {
      form.forms[i] = derivation.formOf(type.narrow(form.classes[i]));
    }
    derivation.describe(type, " permits " + permitted.keySet());
    return form;
  }

  @Override
  void write(Object value, Encoder out) {
    for (int i = 0; i < classes.length; i++) {
      if (classes[i].isInstance(value)) {
        out.writeUnsigned(i);
        forms[i].write(value, out);
        return;
      }
    }
    throw new ClassCastException(value.getClass().getName() + " is not a permitted subtype");
  }

  @Override
  Object read(Decoder in) {
    return forms[in.readIndex(forms.length)].read(in);
  }
}
