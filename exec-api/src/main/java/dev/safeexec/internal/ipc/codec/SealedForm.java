package dev.safeexec.internal.ipc.codec;

import java.util.TreeMap;

/** A sealed type: the position of the value's class among the permitted ones, then the value. */
final class SealedForm extends Form {
  private final Class<?>[] classes;
  private final Form[] forms;

  private SealedForm(Class<?>[] classes) {
    this.classes = classes;
    this.forms = new Form[classes.length];
  }

  static Form of(ResolvedType type, Derivation derivation) {
    // By name, since compilers differ on the order of an implicit permits clause.
    TreeMap<String, Class<?>> permitted = new TreeMap<>();
    for (Class<?> subtype : type.raw.getPermittedSubclasses()) {
      permitted.put(subtype.getName(), subtype);
    }
    SealedForm form = new SealedForm(permitted.values().toArray(new Class<?>[0]));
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
