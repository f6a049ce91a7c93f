package dev.safeexec.internal.ipc.codec;

import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.RecordComponent;
import org.jspecify.annotations.Nullable;

/** A record: its fields in order, rebuilt through the canonical constructor. */
final class RecordEncoding extends Encoding {
  private final Constructor<?> constructor;
  private final Field[] fields;
  private final boolean[] primitive;
  private final Encoding[] encodings;

  private RecordEncoding(Constructor<?> constructor, Field[] fields) {
    this.constructor = constructor;
    this.fields = fields;
    this.primitive = new boolean[fields.length];
    this.encodings = new Encoding[fields.length];
  }

  static Encoding of(ResolvedType type, EncodingResolver resolver)
      throws ReflectiveOperationException {
    RecordComponent[] components = type.raw.getRecordComponents();
    Class<?>[] parameters = new Class<?>[components.length];
    Field[] fields = new Field[components.length];
    for (int i = 0; i < components.length; i++) {
      parameters[i] = components[i].getType();
      fields[i] = EncodingResolver.open(type.raw.getDeclaredField(components[i].getName()));
    }
    RecordEncoding encoding =
        new RecordEncoding(
            EncodingResolver.open(type.raw.getDeclaredConstructor(parameters)), fields);
    resolver.remember(type, encoding);
    StringBuilder shape = new StringBuilder("(");
    for (int i = 0; i < fields.length; i++) {
      ResolvedType fieldType = type.resolve(fields[i].getGenericType());
      encoding.primitive[i] = parameters[i].isPrimitive();
      encoding.encodings[i] = resolver.encodingOfField(fields[i], fieldType);
      shape.append(i == 0 ? "" : ", ").append(fieldType).append(' ').append(fields[i].getName());
    }
    resolver.describe(type, shape.append(')'));
    return encoding;
  }

  @Override
  void write(Object value, Encoder out) {
    out.descend();
    try {
      for (int i = 0; i < fields.length; i++) {
        if (primitive[i]) {
          encodings[i].write(fields[i].get(value), out);
        } else {
          encodings[i].writeNullable(fields[i].get(value), out);
        }
      }
    } catch (IllegalAccessException e) {
      throw new LinkageError("Fields were opened when the encoding was made", e);
    }
    out.ascend();
  }

  @Override
  Object read(Decoder in) {
    in.descend();
    @Nullable Object[] values = new Object[encodings.length];
    for (int i = 0; i < values.length; i++) {
      values[i] = primitive[i] ? encodings[i].read(in) : encodings[i].readNullable(in);
    }
    in.ascend();
    try {
      return constructor.newInstance(values);
    } catch (InvocationTargetException e) {
      if (e.getCause() instanceof VirtualMachineError error) {
        throw error;
      }
      throw new CodecException(
          "The constructor of " + constructor.getName() + " refused the message: " + e.getCause(),
          e.getCause());
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("The constructor was opened when the encoding was made", e);
    }
  }
}
