package dev.safeexec.internal.ipc.codec;

import java.lang.reflect.Array;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.LinkedHashSet;
import java.util.LinkedList;
import java.util.Optional;
import java.util.SortedSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Collections, arrays of objects and {@code Optional}: a count, then the elements in order. */
final class SequenceEncoding extends Encoding {
  /** Nested counts can each claim all the bytes left, so room is made as elements arrive. */
  private static final int MAX_PRESIZE = 256;

  private enum Kind {
    ARRAY,
    OPTIONAL,
    LIST,
    LINKED_LIST,
    ARRAY_DEQUE,
    SET,
    SORTED_SET,
    ENUM_SET
  }

  private final Kind kind;
  private final Class<?> elementClass;
  private final Encoding element;

  private SequenceEncoding(Kind kind, Class<?> elementClass, Encoding element) {
    this.kind = kind;
    this.elementClass = elementClass;
    this.element = element;
  }

  static @Nullable Encoding of(ResolvedType type, EncodingResolver resolver) {
    Kind kind =
        switch (type.raw.getName()) {
          case "java.util.List",
              "java.util.ArrayList",
              "java.util.Collection",
              "java.util.SequencedCollection" ->
              Kind.LIST;
          case "java.util.LinkedList", "java.util.Queue", "java.util.Deque" -> Kind.LINKED_LIST;
          case "java.util.ArrayDeque" -> Kind.ARRAY_DEQUE;
          case "java.util.Set",
              "java.util.HashSet",
              "java.util.LinkedHashSet",
              "java.util.SequencedSet" ->
              Kind.SET;
          case "java.util.SortedSet", "java.util.NavigableSet", "java.util.TreeSet" ->
              Kind.SORTED_SET;
          case "java.util.EnumSet" -> Kind.ENUM_SET;
          case "java.util.Optional" -> Kind.OPTIONAL;
          default -> type.raw.isArray() ? Kind.ARRAY : null;
        };
    ResolvedType element = type.argument(0);
    return kind == null
        ? null
        : new SequenceEncoding(kind, element.raw, resolver.encodingOf(element));
  }

  static void requireNaturalOrder(@Nullable Comparator<?> comparator) {
    if (comparator != null && !comparator.equals(Comparator.naturalOrder())) {
      throw new CodecException(
          "A sorted collection's comparator cannot be sent. Use the natural order, or declare the"
              + " field as a Set or Map, which arrives in the order in which it was sent.");
    }
  }

  @Override
  void write(Object value, Encoder out) {
    if (kind == Kind.SORTED_SET) {
      requireNaturalOrder(((SortedSet<?>) value).comparator());
    }
    // A snapshot, so that the count matches even if a concurrent collection changes meanwhile.
    Object[] elements =
        switch (kind) {
          case ARRAY -> (Object[]) value;
          case OPTIONAL -> {
            Optional<?> optional = (Optional<?>) value;
            yield optional.isPresent() ? new Object[] {optional.get()} : new Object[0];
          }
          default -> ((Collection<?>) value).toArray();
        };
    out.descend();
    out.writeUnsigned(elements.length);
    for (Object each : elements) {
      element.writeNullable(each, out);
    }
    out.ascend();
  }

  @Override
  Object read(Decoder in) {
    in.descend();
    int count = kind == Kind.OPTIONAL ? in.readIndex(2) : in.readCount(1);
    Collection<@Nullable Object> elements = newCollection(Math.min(count, MAX_PRESIZE));
    DecodeBudget.KeyCheck check = kind == Kind.SET ? in.keyCheck(count) : null;
    for (int i = 0; i < count; i++) {
      Object value = element.readNullable(in);
      if (check != null) {
        check.add(value);
      }
      if (!elements.add(value)) {
        throw equalKeys();
      }
    }
    in.ascend();
    return switch (kind) {
      case ARRAY -> elements.toArray((Object[]) Array.newInstance(elementClass, count));
      case OPTIONAL -> count == 0 ? Optional.empty() : Optional.of(elements.toArray()[0]);
      default -> elements;
    };
  }

  static CodecException equalKeys() {
    return new CodecException(
        "Two elements of a set, or keys of a map, are equal on arrival, so one would be lost."
            + " Send a collection that compares by identity as a list.");
  }

  @SuppressWarnings({"unchecked", "rawtypes", "JdkObsolete"}) // A declared Queue may hold null.
  private Collection<@Nullable Object> newCollection(int room) {
    return switch (kind) {
      case ARRAY, OPTIONAL, LIST -> new ArrayList<>(room);
      case LINKED_LIST -> new LinkedList<>();
      case ARRAY_DEQUE -> new ArrayDeque(room);
      case SET -> new LinkedHashSet<>(2 * room);
      case SORTED_SET -> new TreeSet<>();
      case ENUM_SET -> EnumSet.noneOf((Class) elementClass);
    };
  }
}
