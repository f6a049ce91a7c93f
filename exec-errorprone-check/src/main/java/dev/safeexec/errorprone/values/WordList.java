package dev.safeexec.errorprone.values;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.BinaryOperator;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * An abstract array, collection or stream: every sequence of elements that it may hold.
 *
 * <p>It is a graph whose nodes either append a word to an earlier node or unite two earlier nodes.
 * Both take constant time, so a thousand optional arguments cost a thousand nodes and not 2^1000
 * sequences. Nodes are compared by identity.
 */
public final class WordList implements Value {
  public static final WordList EMPTY = new WordList(null, null, null, NONE, Text.EMPTY);

  /** An operation that would copy more nodes than this forgets their order. */
  private static final int MAX_COPIED = 400;

  private static final int MAX_SEQUENCES = 16;

  private final @Nullable WordList before;
  private final @Nullable Word last;
  private final @Nullable WordList alternative;
  private final Value element;
  private final Text summary;

  private WordList(
      @Nullable WordList before,
      @Nullable Word last,
      @Nullable WordList alternative,
      Value element,
      Text summary) {
    this.before = before;
    this.last = last;
    this.alternative = alternative;
    this.element = element;
    this.summary = summary;
  }

  public static WordList of(List<Word> words) {
    WordList all = EMPTY;
    for (Word word : words) {
      all = all.plus(word);
    }
    return all;
  }

  /** Any number of elements like this one, in no known order. */
  public static WordList anyOf(Value element) {
    return element instanceof None ? EMPTY : EMPTY.plus(Word.many(element));
  }

  /** The elements of a value that holds no references. */
  public static WordList from(Value value) {
    if (value instanceof WordList words) {
      return words;
    }
    return anyOf(value instanceof None ? value : Text.from(value).inBulk());
  }

  /** A value that stands for any one element. */
  public Value element() {
    return element;
  }

  /** Text that is as constant as all the elements, however deeply they nest. */
  public Text summary() {
    return summary;
  }

  public WordList plus(Word word) {
    Text all = summary.mix(Text.from(word.value()));
    return new WordList(this, word, null, Value.join(element, word.value()), all);
  }

  public WordList plus(WordList more) {
    return this == EMPTY ? more : more.copyable().fold(this, WordList::plus, WordList::or);
  }

  public WordList or(WordList other) {
    if (this == other) {
      return this;
    }
    Value either = Value.join(element, other.element);
    return new WordList(this, null, other, either, summary.mix(other.summary));
  }

  public WordList map(UnaryOperator<Word> change) {
    return copyable().rewrite(change);
  }

  /** The same sequences with only some of their words. */
  public WordList filter(Predicate<Word> wanted) {
    return fold(EMPTY, (kept, word) -> wanted.test(word) ? kept.plus(word) : kept, WordList::or);
  }

  /** The first word of each sequence. */
  public WordList first() {
    Set<Word> words = new LinkedHashSet<>();
    fold(
        true,
        (atStart, word) -> {
          if (atStart) {
            words.add(word);
          }
          return false;
        },
        Boolean::logicalOr);
    return words.stream()
        .map(word -> EMPTY.plus(new Word(word.value(), Word.Count.ONE, word.site(), null)))
        .reduce(WordList::or)
        .orElse(EMPTY);
  }

  /** As {@link #map}, at any size. The nodes that do not change are shared. */
  WordList rewrite(UnaryOperator<Word> change) {
    return visit(
        EMPTY,
        (node, first, second) -> {
          if (node.last == null) {
            return first == node.before && second == node.alternative ? node : first.or(second);
          }
          Word word = change.apply(node.last);
          return first == node.before && word.equals(node.last) ? node : first.plus(word);
        },
        new HashMap<>());
  }

  /** Does something with each word, once. */
  public void forEach(Consumer<Word> action) {
    rewrite(word -> {
      action.accept(word);
      return word;
    });
  }

  /** The text of the elements with a separator between them. */
  public Text joined(Text separator) {
    record Progress(Text text, boolean started) {}
    BinaryOperator<Progress> either =
        (a, b) -> new Progress(a.text().or(b.text()), a.started() || b.started());
    BiFunction<Progress, Word, Progress> append =
        (soFar, word) -> {
          Text text = Text.from(word.value());
          Text next = word.count() == Word.Count.ONE ? text : text.plus(separator).plus(text);
          Text start = soFar.started() ? soFar.text().plus(separator) : soFar.text();
          Progress longer = new Progress(start.plus(next), true);
          return word.count() == Word.Count.ONE ? longer : either.apply(soFar, longer);
        };
    return copyable().fold(new Progress(Text.EMPTY, false), append, either).text();
  }

  /** Each sequence that this may be, or none if there are too many. */
  public List<List<Word>> sequences() {
    List<List<Word>> all = new ArrayList<>();
    if (hasAtMost(MAX_COPIED)
        && fold(1, (count, _) -> count, (a, b) -> Math.min(a + b, MAX_SEQUENCES + 1))
            <= MAX_SEQUENCES) {
      collect(new ArrayDeque<>(), all);
    }
    return all;
  }

  private void collect(Deque<Word> tail, List<List<Word>> all) {
    WordList node = this;
    while (node.before != null) {
      if (node.last != null) {
        tail.addFirst(node.last);
      } else if (node.alternative != null) {
        node.alternative.collect(new ArrayDeque<>(tail), all);
      }
      node = node.before;
    }
    all.add(new ArrayList<>(tail));
  }

  /** Changes each sequence in place; if there are too many, the result is the fallback. */
  public WordList edit(Consumer<List<Word>> change, Supplier<WordList> fallback) {
    List<List<Word>> sequences = sequences();
    sequences.forEach(change);
    return sequences.stream().map(WordList::of).reduce(WordList::or).orElseGet(fallback);
  }

  public WordList copyable() {
    // Without their order, nothing shows which words stand where options are read.
    return hasAtMost(MAX_COPIED) ? this : anyOf(Value.map(element, Text::notAnOption));
  }

  public boolean hasAtMost(int nodes) {
    Set<WordList> seen = new HashSet<>();
    Deque<WordList> todo = new ArrayDeque<>(List.of(this));
    while (!todo.isEmpty() && seen.size() <= nodes) {
      WordList node = todo.pop();
      if (node.before != null && seen.add(node)) {
        todo.push(node.before);
        if (node.alternative != null) {
          todo.push(node.alternative);
        }
      }
    }
    return seen.size() <= nodes;
  }

  public <T> T fold(T start, BiFunction<T, Word, T> step, BinaryOperator<T> merge) {
    return fold(start, step, merge, new HashMap<>());
  }

  /** Runs along every sequence, visiting once each node that is not yet in {@code done}. */
  public <T> T fold(
      T start, BiFunction<T, Word, T> step, BinaryOperator<T> merge, Map<WordList, T> done) {
    return visit(
        start,
        (node, first, second) ->
            node.last == null ? merge.apply(first, second) : step.apply(first, node.last),
        done);
  }

  /** Computes a node's result from those of the one or two nodes before it. */
  private interface Visitor<T> {
    T apply(WordList node, T first, T second);
  }

  private <T> T visit(T start, Visitor<T> visitor, Map<WordList, T> done) {
    done.putIfAbsent(EMPTY, start);
    Deque<WordList> todo = new ArrayDeque<>(List.of(this));
    while (!todo.isEmpty()) {
      WordList node = todo.element();
      T first = done.get(node.before);
      T second = node.alternative == null ? first : done.get(node.alternative);
      if (done.containsKey(node)) {
        todo.pop();
      } else if (first == null) {
        todo.push(Objects.requireNonNull(node.before));
      } else if (second == null) {
        todo.push(Objects.requireNonNull(node.alternative));
      } else {
        done.put(node, visitor.apply(node, first, second));
      }
    }
    return Objects.requireNonNull(done.get(this));
  }
}
