package dev.safeexec.errorprone.models;

import com.sun.tools.javac.code.TypeTag;
import dev.safeexec.errorprone.analysis.Call;
import dev.safeexec.errorprone.analysis.Interpreter;
import dev.safeexec.errorprone.analysis.ListOperations;
import dev.safeexec.errorprone.sinks.TypeKinds;
import dev.safeexec.errorprone.support.Tables;
import dev.safeexec.errorprone.values.ObjectRef;
import dev.safeexec.errorprone.values.Store;
import dev.safeexec.errorprone.values.Text;
import dev.safeexec.errorprone.values.Value;
import dev.safeexec.errorprone.values.Word;
import dev.safeexec.errorprone.values.WordList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What the library methods on collections, maps, streams and optionals do to their elements. */
final class CollectionCalls {
  private static final Set<String> FACTORIES =
      Tables.words(
          "Arrays Collections Lists Sets Maps Iterables Streams StreamSupport ObjectArrays ArrayUtils System Map");

  private final Interpreter in;
  private final CollectionFactories factories;

  CollectionCalls(Interpreter in) {
    this.in = in;
    this.factories = new CollectionFactories(in);
  }

  /** The result of a call, or null if it is not one of these. */
  @Nullable Value invoke(Call call) {
    String owner = call.method().owner.getSimpleName().toString();
    if (owner.equals("Collectors")) {
      return factories.collector(call);
    }
    if (owner.equals("Entry")) {
      return switch (call.name()) {
        case "getKey" -> Value.keyOf(call.receiver());
        case "getValue" -> Value.valueOf(call.receiver());
        default -> null;
      };
    }
    if (call.receiver() instanceof ObjectRef) {
      boolean launcher = in.kinds.of(call.method().owner.type) == TypeKinds.Kind.LAUNCHER;
      Value changed = launcher ? null : change(call);
      return changed != null || launcher ? changed : query(call, in.heap.words(call.receiver()));
    }
    boolean creates = call.method().isStatic() || call.method().isConstructor();
    if (creates
        && (FACTORIES.contains(owner)
            || in.kinds.of(call.method().owner.type) == TypeKinds.Kind.SEQUENCE)) {
      return factories.create(call);
    }
    // Nothing is known to be in it yet, as when a field is read before the round that fills it.
    boolean empty =
        call.receiver() instanceof Value.None
            && in.kinds.of(call.method().owner.type) == TypeKinds.Kind.SEQUENCE;
    return empty ? query(call, WordList.EMPTY) : null;
  }

  static boolean isMap(Call call, TypeKinds kinds) {
    return kinds.is(call.method().owner.type, "java.util.Map") || call.owner().contains("Map");
  }

  /** Runs a method that changes its receiver; null if it is not one. */
  private @Nullable Value change(Call call) {
    ListOperations sequences = in.sequences;
    Value target = call.receiver();
    boolean indexed = call.size() > 1 && call.parameterType(0).hasTag(TypeTag.INT);
    switch (call.name()) {
      case "add", "addAll", "addLast", "offer", "offerLast", "addElement", "accept", "putAll" ->
          sequences.insert(
              target, indexed ? call.number(0) : null, sequences.flattened(call, indexed ? 1 : 0));
      case "addFirst", "offerFirst", "push" ->
          sequences.insert(target, 0, sequences.flattened(call, 0));
      case "set" -> {
        if (!indexed) {
          return null;
        }
        sequences.set(target, call.expression(0), sequences.word(call.value(1), call.tree(), null));
      }
      case "put", "putIfAbsent", "replace", "setProperty" -> {
        WordList added =
            call.size() == 1
                ? sequences.flattened(call, 0)
                : WordList.anyOf(factories.entry(call, call.value(0), call.value(call.size() - 1)));
        sequences.insert(target, null, added);
      }
      case "computeIfAbsent" -> {
        Value value = in.closures.apply(call.value(1), List.of(call.value(0)));
        // The caller may go on to fill the object that it gets back.
        boolean growable = value instanceof ObjectRef object && !object.fixed();
        sequences.insert(
            target,
            null,
            WordList.anyOf(
                factories.entry(call, call.value(0), growable ? in.foreign(call.tree()) : value)));
      }
      case "replaceAll" -> {
        if (isMap(call, in.kinds)) {
          return null;
        }
        WordList mapped = map(in.heap.words(target), call, false);
        sequences.update(target, words -> mapped);
      }
      case "clear" -> sequences.update(target, words -> WordList.EMPTY);
      case "remove", "removeFirst", "removeLast", "pop", "poll" -> {
        Value removed = Value.valueOf(in.heap.words(target).element());
        boolean first = call.size() == 0 && !call.name().equals("removeLast");
        Integer index = first ? Integer.valueOf(0) : call.number(0);
        if (index != null && !isMap(call, in.kinds)) {
          sequences.update(target, words -> words.edit(all -> remove(all, index), () -> words));
        }
        return removed;
      }
      default -> {
        return null;
      }
    }
    if (in.kinds.of(call.type()) == TypeKinds.Kind.SAFE) {
      return Text.SAFE;
    }
    return call.owner().endsWith("Builder")
        ? target
        : Value.valueOf(in.heap.words(target).element());
  }

  private static void remove(List<Word> words, int index) {
    if (index >= 0
        && index < words.size()
        && words.subList(0, index + 1).stream().allMatch(word -> word.count() == Word.Count.ONE)) {
      words.remove(index);
    }
  }

  private @Nullable Value query(Call call, WordList words) {
    Value element = words.element();
    Value function = call.value(0);
    return switch (call.name()) {
      case "stream",
          "parallelStream",
          "iterator",
          "listIterator",
          "toArray",
          "clone",
          "sequential",
          "parallel",
          "boxed",
          "distinct",
          "entrySet",
          "asList",
          "elements",
          "limit",
          "unordered" -> {
        if (function instanceof Value.Closure) {
          in.closures.apply(function, List.of(Text.SAFE));
        } else if (function instanceof ObjectRef array
            && array.fixed()
            && call.name().equals("toArray")) {
          in.sequences.update(array, old -> words);
          in.heap.snapshot(array);
        }
        yield words;
      }
      case "toList", "build", "buildOrThrow", "buildKeepingLast" -> factories.fixed(call, words);
      case "filter",
          "peek",
          "takeWhile",
          "dropWhile",
          "removeIf",
          "anyMatch",
          "allMatch",
          "noneMatch" -> {
        in.closures.apply(function, List.of(element));
        yield words;
      }
      case "sorted",
          "skip",
          "subList",
          "reversed",
          "reverse",
          "findFirst",
          "findAny",
          "min",
          "max" -> {
        in.closures.escape(function);
        yield call.name().equals("subList") && Objects.equals(call.number(0), 0)
            ? words
            : WordList.anyOf(element);
      }
      case "keySet" -> WordList.anyOf(Value.keyOf(element));
      case "values" -> WordList.anyOf(Value.valueOf(element));
      case "get" ->
          isMap(call, in.kinds)
              ? Value.valueOf(element)
              : call.size() == 1 ? in.sequences.get(call.receiver(), call.expression(0)) : element;
      case "getOrDefault" -> Value.join(Value.valueOf(element), call.value(1));
      case "next",
          "nextElement",
          "getFirst",
          "getLast",
          "first",
          "last",
          "element",
          "orElseThrow" ->
          element;
      case "orElse" -> Value.join(element, function);
      case "orElseGet" -> Value.join(element, in.closures.apply(function, List.of()));
      case "map", "mapToObj" -> map(words, call, false);
      case "flatMap" -> map(words, call, true);
      case "forEach", "forEachOrdered", "forEachRemaining", "ifPresent", "ifPresentOrElse" -> {
        Consumer<Value> action =
            each ->
                in.closures.apply(
                    function,
                    isMap(call, in.kinds)
                        ? List.of(Value.keyOf(each), Value.valueOf(each))
                        : List.of(each));
        if (call.name().startsWith("ifPresent")) {
          Store absent = in.heap.store;
          action.accept(element);
          in.heap.store = absent.join(in.heap.store);
        } else {
          in.loops.forEach(words, call.tree(), action);
        }
        yield Value.NONE;
      }
      case "reduce" -> {
        Value start = call.size() > 1 ? Value.join(element, function) : element;
        Value combined =
            in.closures.apply(call.value(Math.min(1, call.size() - 1)), List.of(start, start));
        Text all = in.heap.text(start).mix(in.heap.text(combined));
        yield call.size() > 1 ? all : WordList.anyOf(all);
      }
      case "collect" ->
          call.size() > 1
              ? null
              : function instanceof Value.Pair joining
                  ? Text.from(joining.key()).plus(words.joined(Text.from(joining.value())))
                  : in.kinds.is(call.type(), "java.util.Collection")
                      ? (function instanceof Value.None ? words : words.or(WordList.from(function)))
                      : null;
      case "toString" -> words.summary();
      default -> other(call, element);
    };
  }

  /** A method that is not known: it may put its arguments in, unless it only answers a question. */
  private @Nullable Value other(Call call, Value element) {
    if (call.name()
        .matches(
            "(contains|equals|indexOf|lastIndexOf|is|has|size|count|sort|retain|remove|getProperty|close).*")) {
      call.arguments().forEach(argument -> in.heap.snapshot(argument.value()));
      return in.kinds.of(call.type()) == TypeKinds.Kind.SAFE
          ? Text.SAFE
          : Value.join(Value.join(in.foreign(call.tree()), Value.valueOf(element)), call.value(1));
    }
    if (call.size() > 0 && !call.owner().endsWith("Stream")) {
      in.escapes.release(call.receiver(), call.tree());
    }
    return null;
  }

  private WordList map(WordList words, Call call, boolean flat) {
    Function<Value, Value> apply = element -> in.closures.apply(call.value(0), List.of(element));
    if (flat) {
      Value result = apply.apply(words.element());
      in.launches.checkBuilt(result, call.tree());
      return WordList.anyOf(in.heap.words(result).element()).or(in.heap.words(result));
    }
    Function<Value, Value> stored =
        apply.andThen(value -> in.sequences.word(value, call.tree(), null).value());
    if (words == WordList.EMPTY || in.loops.isRepeating() || !words.hasAtMost(16)) {
      return WordList.anyOf(stored.apply(words.element()));
    }
    return in.loops.nested(() ->
        words.map(word -> new Word(stored.apply(word.value()), word.count(), word.site(), null)));
  }
}
