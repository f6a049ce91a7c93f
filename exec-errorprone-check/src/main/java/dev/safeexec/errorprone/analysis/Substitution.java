package dev.safeexec.errorprone.analysis;

import com.google.common.collect.Sets;
import com.sun.source.tree.Tree;
import dev.safeexec.errorprone.summaries.Template;
import dev.safeexec.errorprone.support.Tables;
import dev.safeexec.errorprone.values.Heap;
import dev.safeexec.errorprone.values.ObjectRef;
import dev.safeexec.errorprone.values.Origin;
import dev.safeexec.errorprone.values.Origins;
import dev.safeexec.errorprone.values.Parameter;
import dev.safeexec.errorprone.values.Rule;
import dev.safeexec.errorprone.values.Shapes;
import dev.safeexec.errorprone.values.Splitting;
import dev.safeexec.errorprone.values.Text;
import dev.safeexec.errorprone.values.Value;
import dev.safeexec.errorprone.values.Word;
import dev.safeexec.errorprone.values.WordList;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;

/** Puts the arguments of one call in the places of a template's parameters. */
final class Substitution {
  private final Interpreter in;
  private final Tree site;
  private final Map<Integer, Value> arguments;

  /** What the arguments held when the call began. */
  private final Map<Integer, Value> contents = new HashMap<>();

  /**
   * The parameters that are a library's builder, whose words have no rule waived by passing
   * through.
   */
  private final Set<Integer> builders;

  Substitution(Interpreter in, Tree site, Map<Integer, Value> arguments, Set<Integer> builders) {
    this.in = in;
    this.site = site;
    this.arguments = arguments;
    this.builders = builders;
    arguments.forEach(
        (parameter, value) -> contents.put(parameter, Heap.peek(value, in.heap.store)));
  }

  /** The value of a result: a list is a new object. */
  Value value(Template template) {
    if (template.argument() != null) {
      Value same = arguments.getOrDefault(template.argument(), Value.NONE);
      return template.fixed() && same instanceof ObjectRef object ? object.asFixed() : same;
    }
    Value content = content(template);
    if (!(content instanceof WordList)) {
      return content;
    }
    ObjectRef object = in.heap.allocate(site, content);
    object.cells().forEach(cell -> cell.launched = template.launched());
    return template.fixed() ? object.asFixed() : object;
  }

  Value content(Template template) {
    if (template.nodes() == null) {
      return template.text() == null ? Value.NONE : text(template.text(), false);
    }
    List<WordList> lists = new ArrayList<>(List.of(WordList.EMPTY));
    for (Template.Node node : template.nodes()) {
      WordList before = lists.get(node.before());
      lists.add(
          node.word() == null
              ? before.or(lists.get(node.alternative()))
              : before.plus(words(node, node.word())));
    }
    return lists.get(lists.size() - 1);
  }

  private WordList words(Template.Node node, Template.Part part) {
    if (node.spliced() != null) {
      Set<Rule> waived =
          builders.contains(node.spliced())
              ? EnumSet.noneOf(Rule.class)
              : EnumSet.allOf(Rule.class);
      part.sources().forEach(source -> waived.removeAll(source.rules()));
      return WordList.from(
          Value.waive(WordList.from(contents.getOrDefault(node.spliced(), Value.NONE)), waived));
    }
    Text text = text(part, true);
    boolean line = part.isCut() && part.sources().stream().allMatch(Template.Source::cut);
    return line
        ? Splitting.cut(text, Tables.WORDS, site)
        : WordList.EMPTY.plus(new Word(text, node.count(), site, null));
  }

  private Text text(Template.Part part, boolean word) {
    Text all = null;
    Origins origins = Origins.NONE;
    for (String shape : part.shapes()) {
      Text filled = fill(shape, word);
      all = all == null ? filled : all.or(filled);
    }
    for (Template.Source source : part.sources()) {
      Origins given = origins(source);
      boolean whole = part.shapes().stream().anyMatch(shape -> Shapes.parameterOf(shape) != null);
      origins =
          origins.and(
              source.cut()
                  ? given.map(origin -> origin.cutBy(site))
                  : whole ? given : given.map(origin -> origin.cutBy(null)));
    }
    return new Text(Objects.requireNonNullElse(all, Text.SAFE).shapes(), origins).waive(in.waived);
  }

  private Text fill(String shape, boolean word) {
    Integer only = Shapes.parameterOf(shape);
    if (only != null) {
      Value content = contents.getOrDefault(only, Value.NONE);
      return word && content instanceof WordList list ? Text.from(list.element()) : argument(only);
    }
    Text text = Text.EMPTY;
    Matcher placeholder = Shapes.PLACEHOLDER.matcher(shape);
    int end = 0;
    while (placeholder.find()) {
      Text given = argument(Objects.requireNonNull(Shapes.parameterOf(placeholder.group())));
      text =
          text.plus(Text.of(Shapes.anonymous(shape.substring(end, placeholder.start()))))
              .plus(given.waive(Rule.ALL));
      end = placeholder.end();
    }
    return text.plus(Text.of(Shapes.anonymous(shape.substring(end))));
  }

  private Text argument(int parameter) {
    return line(contents.getOrDefault(parameter, Value.NONE));
  }

  /** A value as one string, with spaces between the words of a list. */
  static Text line(Value content) {
    return content instanceof WordList words ? words.joined(Text.of(" ")) : Text.from(content);
  }

  private Origins origins(Template.Source source) {
    Parameter parameter = source.parameter();
    if (parameter == null || parameter.via() != Parameter.Via.ENTRY) {
      return Origins.of(
          new Origin(site, source.rules(), source.bulk(), source.pasted(), parameter, null, null));
    }
    Set<Rule> waived = Sets.difference(Rule.ALL, source.rules());
    return Text.from(contents.getOrDefault(parameter.index(), Value.NONE))
        .origins()
        .map(origin -> (source.pasted() ? origin.asPasted() : origin).without(waived));
  }
}
