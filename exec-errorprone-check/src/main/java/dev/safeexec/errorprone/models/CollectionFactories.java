package dev.safeexec.errorprone.models;

import dev.safeexec.errorprone.analysis.Call;
import dev.safeexec.errorprone.analysis.Interpreter;
import dev.safeexec.errorprone.analysis.ListOperations;
import dev.safeexec.errorprone.sinks.TypeKinds;
import dev.safeexec.errorprone.values.ObjectRef;
import dev.safeexec.errorprone.values.Text;
import dev.safeexec.errorprone.values.Value;
import dev.safeexec.errorprone.values.WordList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What the constructors and static methods of collections, streams and arrays give. */
final class CollectionFactories {
  private final Interpreter in;

  CollectionFactories(Interpreter in) {
    this.in = in;
  }

  @Nullable Value create(Call call) {
    ListOperations sequences = in.sequences;
    String name = call.name();
    if (name.startsWith("unmodifiable")) {
      return call.value(0) instanceof ObjectRef view ? view.asFixed() : call.value(0);
    }
    if (name.startsWith("empty") || name.startsWith("builder") || name.contains("With")) {
      return name.startsWith("empty") ? fixed(call, WordList.EMPTY) : WordList.EMPTY;
    }
    if (name.startsWith("toImmutable") && call.size() == 0) {
      return Value.NONE;
    }
    if (name.startsWith("new") || name.startsWith("synchronized")) {
      WordList words = WordList.EMPTY;
      for (int i = 0; i < call.size(); i++) {
        if (call.isSpread(i)) {
          words = words.plus(sequences.elements(call, i));
        } else if (in.kinds.of(call.parameterType(i)) == TypeKinds.Kind.SEQUENCE) {
          words = words.plus(in.heap.words(call.value(i)));
        } else {
          in.closures.escape(call.value(i));
        }
      }
      // A scanner, or a table of properties, has content that its arguments do not show.
      boolean plain =
          in.kinds.is(call.type(), "java.util.Collection")
              || call.owner().matches(".*(Maps?|Builder|Collections|Hashtable)");
      return plain ? words : null;
    }
    return switch (name) {
      case "of", "singletonMap" ->
          fixed(
              call,
              CollectionCalls.isMap(call, in.kinds) || name.endsWith("Map")
                  ? entries(call)
                  : sequences.flattened(call, 0));
      case "entry", "immutableEntry" -> entries(call).element();
      case "asList", "ofEntries", "ofNullable", "singleton", "singletonList", "concat", "list" ->
          fixed(call, sequences.flattened(call, 0));
      case "copyOf", "stream", "copyOfRange" -> {
        WordList words = in.heap.words(call.value(0));
        boolean part = call.size() > 2 && !Objects.equals(call.number(1), 0);
        yield fixed(
            call,
            part
                ? WordList.anyOf(words.element())
                : call.size() == 2 && name.equals("copyOf")
                    ? ListOperations.withRoom(words)
                    : words);
      }
      case "nCopies" -> fixed(call, WordList.anyOf(in.heap.snapshot(call.value(1))));
      case "addAll", "add" -> {
        if (call.owner().endsWith("ArrayUtils")) {
          yield sequences.flattened(call, 0);
        }
        WordList more = sequences.flattened(call, 1);
        sequences.update(call.value(0), words -> words.plus(more));
        yield Text.SAFE;
      }
      case "arraycopy" -> {
        WordList source = sequences.copied(call.value(0), call.tree());
        sequences.overwrite(
            call.value(2),
            call.expression(3),
            Objects.equals(call.number(1), 0) ? source : WordList.anyOf(source.element()));
        yield Value.NONE;
      }
      case "fill", "setAll", "replaceAll", "copy" -> {
        Value last = call.value(call.size() - 1);
        Value element =
            name.equals("setAll")
                ? in.closures.apply(last, List.of(Text.SAFE))
                : name.equals("copy") ? in.heap.words(last).element() : last;
        sequences.update(
            call.value(0),
            words -> WordList.anyOf(Value.join(words.element(), in.heap.snapshot(element))));
        yield Value.NONE;
      }
      case "toString", "deepToString" -> in.heap.text(call.value(0)).mix(Text.SAFE);
      case "range", "rangeClosed", "allOf", "noneOf" -> WordList.anyOf(Text.SAFE);
      default -> null;
    };
  }

  Value fixed(Call call, WordList words) {
    return in.heap.allocate(call.tree(), words).asFixed();
  }

  /** Arguments that are keys and values in turn. */
  private WordList entries(Call call) {
    Value entry = Value.NONE;
    for (int i = 0; i + 1 < call.size(); i += 2) {
      entry = Value.join(entry, entry(call, call.value(i), call.value(i + 1)));
    }
    return WordList.anyOf(entry);
  }

  Value entry(Call call, Value key, Value value) {
    return new Value.Pair(
        in.heap.snapshot(key), in.sequences.word(value, call.tree(), null).value());
  }

  /** A joining collector as its affixes and separator; one that keeps the elements as nothing. */
  @Nullable Value collector(Call call) {
    return switch (call.name()) {
      case "joining" -> {
        Text separator = call.size() == 0 ? Text.EMPTY : in.heap.text(call.value(0));
        Text affixes =
            call.size() < 3
                ? Text.EMPTY
                : in.heap.text(call.value(1)).plus(in.heap.text(call.value(2)));
        yield new Value.Pair(affixes, separator);
      }
      case "toList", "toSet", "toUnmodifiableList", "toUnmodifiableSet" -> Value.NONE;
      case "toCollection" -> in.heap.words(in.closures.apply(call.value(0), List.of())).element();
      default -> null;
    };
  }
}
