package dev.safeexec.errorprone.values;

import com.sun.source.tree.ExpressionTree;
import java.util.Set;

/** What the analysis knows about the result of an expression. Values are immutable. */
public sealed interface Value
    permits Text,
        WordList,
        ObjectRef,
        Value.None,
        Value.Pair,
        Value.Closure,
        Value.ShellInput,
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

  /** A process that reads a script from its standard input, or a stream that leads there. */
  record ShellInput(String program) implements Value {}

  /** The result of a boolean helper: what holds if it said yes, and what if it said no. */
  record Branches(Store yes, Store no) implements Value {}

  /** A value that stands for either of two. */
  static Value join(Value a, Value b) {
    if (a == b || b instanceof None) {
      return a;
    }
    if (a instanceof None) {
      return b;
    }
    if (a instanceof ShellInput || b instanceof ShellInput) {
      return a instanceof ShellInput ? a : b;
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
    if (rules.isEmpty()) {
      return value;
    }
    if (value instanceof WordList words) {
      return words.map(word -> word.with(waive(word.value(), rules)));
    }
    if (value instanceof Pair pair) {
      return new Pair(waive(pair.key(), rules), waive(pair.value(), rules));
    }
    return value instanceof Text text ? text.waive(rules) : value;
  }
}
