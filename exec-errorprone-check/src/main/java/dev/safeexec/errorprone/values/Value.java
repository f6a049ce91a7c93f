package dev.safeexec.errorprone.values;

import com.sun.source.tree.ExpressionTree;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** What the analysis knows about the result of an expression. Values are immutable. */
public sealed interface Value
    permits Text,
        WordList,
        ObjectRef,
        Value.None,
        Value.Pair,
        Value.Closure,
        Value.ScriptOutput,
        Value.Branches {

  /** No value: {@code null}, an array slot not yet filled, or the element of an empty list. */
  Value NONE = new None();

  /** See {@link #NONE}. */
  record None() implements Value {}

  /** A map's entry, or a regular expression with the text that it is matched against. */
  record Pair(Value key, Value value) implements Value {}

  /** A lambda or a method reference, with what it captured. */
  record Closure(ExpressionTree tree, Frame frame, Value receiver, Set<Rule> waived)
      implements Value {}

  /**
   * A stream that leads to a script: the standard input of a shell, or a file that may be run.
   *
   * @param program the shell, if the file is null
   */
  record ScriptOutput(String program, @Nullable Text file) implements Value {}

  /** The result of a boolean helper: what holds if it said yes, and what if it said no. */
  record Branches(Store yes, Store no) implements Value {}

  /**
   * Whether two values are one object, which is how an unchanged value is told in constant time.
   */
  @SuppressWarnings("ReferenceEquality")
  static boolean same(@Nullable Value a, @Nullable Value b) {
    return a == b;
  }

  /** A value that stands for either of two. */
  static Value join(Value a, Value b) {
    if (same(a, b) || b instanceof None) {
      return a;
    }
    if (a instanceof None) {
      return b;
    }
    if (a instanceof ScriptOutput || b instanceof ScriptOutput) {
      return a instanceof ScriptOutput ? a : b;
    }
    if (a instanceof ObjectRef ref) {
      return ref.or(b);
    }
    if (b instanceof ObjectRef ref) {
      return ref.or(a);
    }
    if (a instanceof WordList || b instanceof WordList) {
      return WordList.from(a).or(WordList.from(b));
    }
    if (a instanceof Pair || b instanceof Pair) {
      return new Pair(join(keyOf(a), keyOf(b)), join(valueOf(a), valueOf(b)));
    }
    return Text.from(a).or(Text.from(b));
  }

  static Value keyOf(Value entry) {
    return entry instanceof Pair pair ? pair.key() : entry;
  }

  static Value valueOf(Value entry) {
    return entry instanceof Pair pair ? pair.value() : entry;
  }

  /** A value without references, with its non-constant parts excused from some rules. */
  static Value waive(Value value, Set<Rule> rules) {
    return rules.isEmpty()
        ? value
        : map(
            value instanceof WordList words ? words.copyable() : value, text -> text.waive(rules));
  }

  /** A value with each text in it changed. What it refers to stays as it is. */
  static Value map(Value value, UnaryOperator<Text> change) {
    if (value instanceof WordList words) {
      return words.rewrite(word -> word.with(map(word.value(), change)));
    }
    if (value instanceof Pair pair) {
      return new Pair(map(pair.key(), change), map(pair.value(), change));
    }
    return value instanceof Text text ? change.apply(text) : value;
  }
}
