package dev.safeexec.errorprone.analysis;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Sets;
import dev.safeexec.errorprone.summaries.Summary;
import dev.safeexec.errorprone.summaries.Template;
import dev.safeexec.errorprone.values.ObjectRef;
import dev.safeexec.errorprone.values.Origin;
import dev.safeexec.errorprone.values.Parameter;
import dev.safeexec.errorprone.values.Rule;
import dev.safeexec.errorprone.values.Shapes;
import dev.safeexec.errorprone.values.Text;
import dev.safeexec.errorprone.values.Value;
import dev.safeexec.errorprone.values.Word;
import dev.safeexec.errorprone.values.WordList;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Turns the values that a run ended with into templates, which hold no trees and can be stored. */
final class Templates {
  private static final int MAX_ARGVS = 6;
  private static final int MAX_NODES = 48;
  private static final int MAX_START = 8;

  /** A list among the nodes, and the parameters whose words it may end with. */
  private record End(int node, Set<Integer> spliced) {}

  private final Interpreter in;
  private final EntryPoints.Outcome outcome;
  private final String key;

  Templates(Interpreter in, EntryPoints.Outcome outcome, String key) {
    this.in = in;
    this.outcome = outcome;
    this.key = key;
  }

  /** The commands that depend on parameters, for each caller to read with its arguments. */
  List<Summary.Argv> argvs() {
    List<Summary.Argv> argvs = new ArrayList<>();
    for (SinkChecks.Command command : in.launches.commands()) {
      if (argvs.size() < MAX_ARGVS && dependsOnParameters(command.words())) {
        Template words =
            new Template(
                null,
                nodes(WordList.from(Value.waive(command.words(), command.waived())), true),
                null,
                true,
                false);
        Summary.Argv argv =
            new Summary.Argv(
                words,
                command.launched(),
                in.step(command.site(), in.member.tree, null).then(command.steps()));
        if (argvs.stream().noneMatch(argv::isLike)) {
          argvs.add(argv);
        }
      }
    }
    return argvs;
  }

  /** Whether a caller supplies a whole word, and so decides how the others are read. */
  private static boolean dependsOnParameters(WordList words) {
    List<Text> texts = new ArrayList<>();
    words.copyable().forEach(word -> texts.add(Text.from(word.value())));
    return texts.stream()
        .flatMap(text -> text.shapes().stream())
        .anyMatch(shape -> Shapes.parameterOf(shape) != null);
  }

  Summary.@Nullable Effect effect() {
    if (!outcome.returns()) {
      return null;
    }
    Map<Integer, Template> changes = new TreeMap<>();
    outcome
        .changes()
        .forEach((parameter, content) -> changes.put(parameter, of(content, false, false)));
    return new Summary.Effect(
        result(), changes, outcome.checkedIfTrue(), outcome.checkedIfFalse(), false);
  }

  private @Nullable Template result() {
    if (!(outcome.result() instanceof ObjectRef object)) {
      return outcome.content() instanceof Value.None ? null : of(outcome.content(), false, false);
    }
    for (Map.Entry<Integer, Value> argument : outcome.arguments().entrySet()) {
      if (argument.getValue() instanceof ObjectRef given
          && given.cells().equals(object.cells())
          && object.other() instanceof Value.None) {
        return new Template(null, null, argument.getKey(), object.fixed(), false);
      }
    }
    return of(
        outcome.content(), object.fixed(), object.cells().stream().anyMatch(cell -> cell.launched));
  }

  private Template of(Value content, boolean fixed, boolean launched) {
    return content instanceof WordList words
        ? new Template(null, nodes(words, false), null, fixed, launched)
        : new Template(part(Text.from(content).cutBy(null)), null, null, false, false);
  }

  private List<Template.Node> nodes(WordList all, boolean run) {
    WordList words = all.hasAtMost(MAX_NODES) ? all : outline(all.copyable());
    Set<Integer> copied = copiedOneByOne(words);
    List<Template.Node> nodes = new ArrayList<>();
    words.fold(
        new End(0, Set.of()),
        (end, word) -> {
          if (word.isUnset()) {
            return end;
          }
          Integer list = listOf(word);
          Integer spliced =
              list != null && (word.count() == Word.Count.MANY || copied.contains(list))
                  ? list
                  : null;
          if (spliced != null && end.spliced().contains(spliced)) {
            return end;
          }
          nodes.add(
              new Template.Node(
                  end.node(),
                  0,
                  part(unreported(Text.from(word.value()), run)),
                  word.count(),
                  spliced));
          return new End(nodes.size(), spliced == null ? Set.of() : Set.of(spliced));
        },
        (a, b) -> {
          if (a.node() == b.node() || splices(nodes, a, b)) {
            return a;
          }
          if (splices(nodes, b, a)) {
            return b;
          }
          nodes.add(new Template.Node(a.node(), b.node(), null, Word.Count.ONE, null));
          return new End(nodes.size(), Sets.union(a.spliced(), b.spliced()).immutableCopy());
        });
    return nodes;
  }

  /**
   * A long list as the words that it always starts with, the lists of callers, and then anything.
   */
  private WordList outline(WordList words) {
    List<Word> start =
        words.<List<Word>>fold(
            List.of(),
            (known, word) ->
                known.size() < MAX_START
                    ? ImmutableList.<Word>builder().addAll(known).add(word).build()
                    : known,
            (a, b) -> a.stream().takeWhile(b::contains).toList());
    Map<Integer, Word> lists = new TreeMap<>();
    words.forEach(word -> {
      Integer list = listOf(word);
      if (list != null && !start.contains(word)) {
        lists.put(list, Word.many(word.value()));
      }
    });
    WordList outline = WordList.of(start).plus(WordList.of(List.copyOf(lists.values())));
    Text rest =
        Text.from(words.element())
            .keep(origin -> !origin.isArgument() || !origin.bulk() || origin.isCut());
    return outline.plus(Word.many(new Text(Text.SAFE.shapes(), rest.notAnOption().origins())));
  }

  /**
   * Whether one list is another and then a caller's words. It covers the other, as those may be
   * none.
   */
  private static boolean splices(List<Template.Node> nodes, End longer, End shorter) {
    return longer.node() > 0
        && nodes.get(longer.node() - 1).spliced() != null
        && nodes.get(longer.node() - 1).before() == shorter.node();
  }

  /** The list parameters whose elements follow each other, as when a loop has copied them. */
  private Set<Integer> copiedOneByOne(WordList words) {
    Set<Integer> copied = new HashSet<>();
    words.<Set<Integer>>fold(
        Set.of(),
        (last, word) -> {
          Integer list = listOf(word);
          if (list != null && last.contains(list)) {
            copied.add(list);
          }
          return word.isUnset() ? last : list == null ? Set.of() : Set.of(list);
        },
        (a, b) -> Sets.union(a, b).immutableCopy());
    return copied;
  }

  /** The list parameter of which a word is an unchanged element. */
  private @Nullable Integer listOf(Word word) {
    Integer parameter =
        word.value() instanceof Text text && !text.isCut() && text.shapes().size() == 1
            ? Shapes.parameterOf(text.shapes().iterator().next())
            : null;
    return parameter != null
            && outcome.arguments().get(parameter) instanceof ObjectRef object
            && object.cells().iterator().next().initial instanceof WordList
        ? parameter
        : null;
  }

  /** A word without what has been reported here, so that callers do not report it again. */
  private Text unreported(Text word, boolean run) {
    return word.trace(origin ->
        (run && !origin.isArgument() ? origin.without(Set.of(Rule.OPTION)) : origin)
            .without(in.tracer.reported(origin)));
  }

  private Template.Part part(Text text) {
    Set<Template.Source> sources = new LinkedHashSet<>();
    for (Origin origin : text.origins().all()) {
      Parameter parameter = origin.parameter();
      boolean given = origin.isArgument();
      Set<Rule> rules = Sets.immutableEnumSet(origin.rules());
      if (origin.isCut()
          && !given
          && (parameter == null || parameter.index() != Parameter.RESULT)) {
        // The cut is to be reported here, once a caller has said that it runs the result.
        Parameter result =
            new Parameter(List.of(key), Parameter.RESULT, "", false, Parameter.Via.FIELD);
        sources.add(new Template.Source(result, Set.of(Rule.SPLIT), origin.bulk(), true, true));
        sources.add(
            new Template.Source(
                null,
                origin.without(Set.of(Rule.SPLIT, Rule.OPTION)).rules(),
                origin.bulk(),
                origin.pasted(),
                true));
      } else {
        Parameter kept =
            parameter != null && given
                ? new Parameter(List.of(), parameter.index(), "", false, Parameter.Via.ENTRY)
                : parameter;
        sources.add(
            new Template.Source(kept, rules, origin.bulk(), origin.pasted(), origin.isCut()));
      }
    }
    return new Template.Part(text.shapes().stream().sorted().toList(), List.copyOf(sources));
  }
}
