package dev.safeexec.internal.ipc.codec;

import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Maps: a count, then each key and its value, in order. */
final class MapEncoding extends Encoding {
  private enum Kind {
    ORDERED,
    SORTED,
    CONCURRENT,
    ENUM
  }

  private final Kind kind;
  private final Class<?> keyClass;
  private final Encoding keys;
  private final Encoding values;

  private MapEncoding(Kind kind, ResolvedType type, EncodingResolver resolver) {
    this.kind = kind;
    this.keyClass = type.argument(0).raw;
    this.keys = resolver.encodingOf(type.argument(0));
    this.values = resolver.encodingOf(type.argument(1));
  }

  static @Nullable Encoding of(ResolvedType type, EncodingResolver resolver) {
    Kind kind =
        switch (type.raw.getName()) {
          case "java.util.Map",
              "java.util.HashMap",
              "java.util.LinkedHashMap",
              "java.util.SequencedMap" ->
              Kind.ORDERED;
          case "java.util.SortedMap", "java.util.NavigableMap", "java.util.TreeMap" -> Kind.SORTED;
          case "java.util.concurrent.ConcurrentMap", "java.util.concurrent.ConcurrentHashMap" ->
              Kind.CONCURRENT;
          case "java.util.EnumMap" -> Kind.ENUM;
          default -> null;
        };
    return kind == null ? null : new MapEncoding(kind, type, resolver);
  }

  @Override
  void write(Object value, Encoder out) {
    if (kind == Kind.SORTED) {
      SequenceEncoding.requireNaturalOrder(((SortedMap<?, ?>) value).comparator());
    }
    out.descend();
    // Counted afterwards, since a concurrent map may change meanwhile.
    int countAt = out.size();
    out.writeInt(0);
    int count = 0;
    for (Map.Entry<?, ?> entry : ((Map<?, ?>) value).entrySet()) {
      keys.writeNullable(entry.getKey(), out);
      values.writeNullable(entry.getValue(), out);
      count++;
    }
    out.putInt(countAt, count);
    out.ascend();
  }

  @Override
  Object read(Decoder in) {
    in.descend();
    long count = Integer.toUnsignedLong(in.readInt());
    Map<@Nullable Object, @Nullable Object> map = newMap();
    DecodeBudget.KeyCheck check = kind == Kind.SORTED ? null : in.keyCheck(count);
    for (long read = 1; read <= count; read++) {
      Object key = keys.readNullable(in);
      if (check != null) {
        check.add(key);
      }
      map.put(key, values.readNullable(in));
      if (map.size() != read) {
        throw SequenceEncoding.equalKeys();
      }
    }
    in.ascend();
    return map;
  }

  @SuppressWarnings({"unchecked", "rawtypes"})
  private Map<@Nullable Object, @Nullable Object> newMap() {
    return switch (kind) {
      case ORDERED -> new LinkedHashMap<>();
      case SORTED -> new TreeMap<>();
      case CONCURRENT -> new ConcurrentHashMap();
      case ENUM -> new EnumMap(keyClass);
    };
  }
}
