package dev.safeexec.internal.ipc.codec;

import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One walk over a message type, which chooses an encoding for every type that it reaches. */
final class EncodingResolver {
  /** Only a type like {@code Nest<T>(Nest<List<T>> next)}, which grows for ever, gets this long. */
  private static final int MAX_TYPE_NAME = 2_000;

  final MessageApi api;

  private final List<Class<?>> entryCodecs;
  private final Map<ResolvedType, Encoding> encodings = new HashMap<>();
  private final List<Field> trail = new ArrayList<>();
  private final StringBuilder description = new StringBuilder();
  private boolean carriesMemory;

  EncodingResolver(Class<?> entry, MessageApi api) {
    this.api = api;
    entryCodecs = api.codecsNamedOn(entry);
  }

  /** Everything that both sides must agree on, one type a line. */
  String description() {
    return description.toString();
  }

  boolean carriesMemory() {
    return carriesMemory;
  }

  void describe(ResolvedType type, CharSequence shape) {
    description.append('\n').append(type).append(shape);
  }

  /** Publishes an encoding before its parts are derived, so that a type may contain itself. */
  void remember(ResolvedType type, Encoding encoding) {
    encodings.put(type, encoding);
  }

  Encoding encodingOfField(Field field, ResolvedType type) {
    trail.add(field);
    Encoding encoding = encodingOf(type);
    trail.remove(trail.size() - 1);
    return encoding;
  }

  Encoding encodingOf(ResolvedType type) {
    Encoding encoding = encodings.get(type);
    if (encoding != null) {
      return encoding;
    }
    if (type.toString().length() > MAX_TYPE_NAME) {
      trail.subList(Math.min(1, trail.size()), trail.size()).clear();
      throw unsupported(type.raw.getName(), "Its type arguments grow without end.");
    }
    encoding = plugged(type, entryCodecs);
    if (encoding == null) {
      encoding = type.raw.getName().startsWith("java.") ? ofJdk(type) : ofApplication(type);
    }
    if (encoding == null) {
      throw unsupported(type.toString(), remedy(type));
    }
    remember(type, encoding);
    return encoding;
  }

  private @Nullable Encoding plugged(ResolvedType type, List<Class<?>> codecs) {
    return codecs.isEmpty() ? null : CodecEncoding.of(type, codecs, this);
  }

  /** Tests names, not classes, so that a type which is not used is never loaded. */
  private @Nullable Encoding ofJdk(ResolvedType type) {
    Class<?> raw = type.raw;
    if (raw.isEnum()) {
      return EnumEncoding.of(type, this);
    }
    if (raw.getName().equals("java.nio.file.Path")) {
      return PathEncoding.create();
    }
    if (Map.class.isAssignableFrom(raw)) {
      return MapEncoding.of(type, this);
    }
    if (Iterable.class.isAssignableFrom(raw) || raw.getName().equals("java.util.Optional")) {
      return SequenceEncoding.of(type, this);
    }
    return switch (raw.getPackageName()) {
      case "java.lang" -> ScalarEncoding.of(raw);
      case "java.time" -> TimeEncoding.of(raw);
      default -> ValueEncoding.of(raw);
    };
  }

  private @Nullable Encoding ofApplication(ResolvedType type) {
    Class<?> raw = type.raw;
    if (raw.isPrimitive()) {
      return ScalarEncoding.of(raw);
    }
    if (raw.isArray()) {
      return raw.getComponentType().isPrimitive()
          ? PrimitiveArrayEncoding.of(raw)
          : SequenceEncoding.of(type, this);
    }
    if (api.isMemoryHandle(raw)) {
      carriesMemory = true;
      return MemoryEncoding.create(api);
    }
    Encoding plugged = plugged(type, api.codecsNamedOn(raw));
    if (plugged != null) {
      return plugged;
    }
    if (raw.isEnum()) {
      return EnumEncoding.of(type, this);
    }
    if (raw.isSealed() && Modifier.isAbstract(raw.getModifiers())) {
      return SealedEncoding.of(type, this);
    }
    try {
      return raw.isRecord() ? RecordEncoding.of(type, this) : null;
    } catch (ReflectiveOperationException e) {
      throw new IllegalArgumentException(raw.getName() + " lacks a member of a record.", e);
    }
  }

  private static String remedy(ResolvedType type) {
    if (type.raw == Object.class) {
      return "Messages never name a class, so declare the exact type, with its type arguments,"
          + " or a sealed interface of the alternatives.";
    }
    return "Use a record, an enum, a sealed interface, a collection or a common value,"
        + " or name a Codec for it in @UseCodec.";
  }

  private IllegalArgumentException unsupported(String type, String remedy) {
    StringBuilder message = new StringBuilder("A message cannot hold ");
    message.append(type.equals("?") ? "an undeclared type" : type);
    for (int i = trail.size() - 1; i >= 0; i--) {
      Field field = trail.get(i);
      message.append(i == trail.size() - 1 ? ", found in field " : ", reached through ");
      message.append(field.getDeclaringClass().getSimpleName()).append('.').append(field.getName());
    }
    return new IllegalArgumentException(message.append(". ").append(remedy).toString());
  }

  /** Makes a member usable, or says which line its module lacks. */
  static <M extends AccessibleObject & Member> M open(M member) {
    if (member.trySetAccessible()) {
      return member;
    }
    Class<?> owner = member.getDeclaringClass();
    Module library = EncodingResolver.class.getModule();
    throw new IllegalArgumentException(
        owner.getName()
            + " is closed to reflection. Add this line to the module-info.java of "
            + owner.getModule().getName()
            + ": opens "
            + owner.getPackageName()
            + (library.isNamed() ? " to " + library.getName() : "")
            + ";");
  }
}
