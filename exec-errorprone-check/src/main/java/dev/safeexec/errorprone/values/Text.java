package dev.safeexec.errorprone.values;

import com.google.common.base.Strings;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Iterables;
import com.sun.source.tree.Tree;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * An abstract string, of bounded size however it was built.
 *
 * @param shapes the forms it may take, with {@link #HOLE} for each stretch that is not known
 * @param origins the non-constant expressions in it
 */
public record Text(Set<String> shapes, Origins origins) implements Value {
  public static final char HOLE = '\uFFFF';
  private static final String UNKNOWN = String.valueOf(HOLE);
  private static final int MAX_SHAPES = 16;
  private static final int MAX_LENGTH = 240;

  public static final Text EMPTY = of("");

  /** Text that is not known but harmless, such as a number. */
  public static final Text SAFE = of(UNKNOWN);

  public static Text of(String constant) {
    return new Text(Set.of(constant), Origins.NONE);
  }

  public static Text foreign(Tree tree) {
    return foreign(Origin.of(tree, null));
  }

  public static Text foreign(Origin origin) {
    Parameter parameter = origin.parameter();
    return new Text(
        parameter != null && origin.isArgument()
            ? Set.of(Shapes.placeholder(parameter.index()))
            : SAFE.shapes,
        Origins.of(origin));
  }

  /** The text of a value that holds no references. */
  public static Text from(Value value) {
    if (value instanceof Text text) {
      return text;
    }
    if (value instanceof WordList words) {
      return words.summary();
    }
    if (value instanceof Pair pair) {
      return from(pair.key()).mix(from(pair.value()));
    }
    return value instanceof Closure closure ? foreign(closure.tree()) : SAFE;
  }

  public boolean isConstant() {
    return origins.isEmpty();
  }

  /** The one string that this is, if it is known. */
  public @Nullable String exact() {
    String only = shapes.size() == 1 ? shapes.iterator().next() : UNKNOWN;
    return only.indexOf(HOLE) < 0 ? only : null;
  }

  public Text plus(Text next) {
    Set<String> both = new LinkedHashSet<>();
    for (String left : shapes) {
      for (String right : next.shapes) {
        both.add(clip(Shapes.concat(left, right)));
      }
    }
    Text tail = shapes.contains("") ? next : next.notAnOption();
    Origins first =
        next.leavesAlone(origins, Shapes::followsCommand) ? origins : origins.map(Origin::asPasted);
    Origins second =
        leavesAlone(tail.origins, Shapes::precedesCommand)
            ? tail.origins
            : tail.origins.map(Origin::asPasted);
    return new Text(bounded(both), first.and(second).uncut());
  }

  /** Whether origins stay as they are beside this text. */
  private boolean leavesAlone(Origins neighbours, Predicate<String> leavesWhole) {
    return Iterables.all(neighbours.all(), Origin::pasted)
        || Iterables.all(shapes, leavesWhole::test);
  }

  /** Whether nothing is known of the characters. */
  public boolean isUnknown() {
    return Iterables.all(shapes, Shapes::isUnknown);
  }

  public boolean looksLikeCommand() {
    return Iterables.any(shapes, Shapes::looksLikeCommand);
  }

  public Text or(Text other) {
    Origins all = origins.and(other.origins);
    if (shapes.containsAll(other.shapes)) {
      return all.equals(origins) ? this : new Text(shapes, all);
    }
    Set<String> both = new LinkedHashSet<>(shapes);
    both.addAll(other.shapes);
    return new Text(bounded(both), all);
  }

  /** Text made in some unknown way from this and another. */
  public Text mix(Text other) {
    return new Text(SAFE.shapes, origins.and(other.origins).uncut());
  }

  /** Some part of this text, so that any non-constant piece of it may now come first. */
  public Text part() {
    return new Text(
        SAFE.shapes,
        origins
            .map(origin ->
                origin.rules().containsAll(List.of(Rule.SCRIPT, Rule.SPLIT))
                    ? origin.with(Rule.ALL)
                    : origin)
            .uncut());
  }

  /** This text after an edit that leaves its holes in place. */
  public Text edit(UnaryOperator<String> edit) {
    Set<String> edited = new LinkedHashSet<>();
    shapes.forEach(shape -> edited.add(edit.apply(shape)));
    return new Text(edited, origins);
  }

  /** This text, given that it has one of its shapes. */
  public Text as(String shape) {
    if (shape.indexOf(HOLE) < 0) {
      return of(shape);
    }
    Text text = new Text(Set.of(shape), origins);
    return shape.charAt(0) == HOLE ? text : text.waive(Set.of(Rule.OPTION));
  }

  public Text waive(Set<Rule> rules) {
    return rules.isEmpty() ? this : trace(origin -> origin.without(rules));
  }

  /** This text after a change to each of its origins. */
  public Text trace(UnaryOperator<Origin> change) {
    Origins changed = origins.map(change);
    return changed.equals(origins) ? this : new Text(shapes, changed);
  }

  /** This text as a field holds it, beyond the run that gave it. */
  public Text stored() {
    return (Iterables.any(shapes, Shapes::hasPlaceholder) ? edit(Shapes::anonymous) : this)
        .trace(Origin::stored);
  }

  /** This text, known not to start with a dash. */
  public Text notAnOption() {
    return waive(Set.of(Rule.OPTION));
  }

  public Text cutBy(@Nullable Tree splitter) {
    return trace(origin -> origin.cutBy(splitter));
  }

  /** Whether this may be a word that was cut out of a non-constant string. */
  public boolean isCut() {
    return Iterables.any(origins.all(), Origin::isCut);
  }

  /** This text with only some of its origins. */
  public Text keep(Predicate<Origin> wanted) {
    return trace(origin -> wanted.test(origin) ? origin : origin.without(Rule.ALL));
  }

  /** This text as one element of the collection that it comes from. */
  public Text inBulk() {
    return trace(Origin::inBulk);
  }

  private static String clip(String shape) {
    return shape.length() <= MAX_LENGTH
        ? shape
        : shape.substring(0, MAX_LENGTH / 2) + HOLE + shape.substring(shape.length() - 32);
  }

  /** Too many shapes become one: what they all start and end with, around a hole. */
  private static Set<String> bounded(Set<String> shapes) {
    if (shapes.size() <= MAX_SHAPES) {
      return shapes;
    }
    boolean mayBeEmpty = shapes.remove("");
    String prefix = shapes.stream().reduce(Strings::commonPrefix).orElseThrow();
    String suffix = shapes.stream().reduce(Strings::commonSuffix).orElseThrow();
    String shape = clip(prefix + HOLE + suffix);
    return mayBeEmpty ? ImmutableSet.of("", shape) : Set.of(shape);
  }
}
