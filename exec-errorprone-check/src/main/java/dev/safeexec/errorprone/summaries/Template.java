package dev.safeexec.errorprone.summaries;

import dev.safeexec.errorprone.values.Parameter;
import dev.safeexec.errorprone.values.Rule;
import dev.safeexec.errorprone.values.Word;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A value in terms of a method's parameters: a text, a list of words, or one of the arguments.
 *
 * @param text the text, unless it is one of the others
 * @param nodes the graph of a list, each node after those it refers to and the whole list last
 * @param argument the parameter whose very object it is
 * @param fixed whether nothing can be added to the list
 * @param launched whether the list belongs to a library's command builder
 */
public record Template(
    @Nullable Part text,
    @Nullable List<Node> nodes,
    @Nullable Integer argument,
    boolean fixed,
    boolean launched) {
  /**
   * A text.
   *
   * @param shapes its forms, with placeholders for parameters
   */
  public record Part(List<String> shapes, List<Source> sources) {
    public boolean isCut() {
      return sources.stream().anyMatch(Source::cut);
    }
  }

  /** Where something non-constant in a text comes from; see {@code Origin}. */
  public record Source(
      @Nullable Parameter parameter, Set<Rule> rules, boolean bulk, boolean pasted, boolean cut) {}

  /**
   * A list: an earlier one with a word added, or either of two. Lists are numbered from 1, and 0 is
   * the empty one.
   *
   * @param spliced the parameter whose words are all added, in order
   */
  public record Node(
      int before,
      int alternative,
      @Nullable Part word,
      Word.Count count,
      @Nullable Integer spliced) {}

  /** Every text in it. */
  public Stream<Part> parts() {
    return nodes == null
        ? Stream.ofNullable(text)
        : nodes.stream().flatMap(node -> Stream.ofNullable(node.word()));
  }
}
