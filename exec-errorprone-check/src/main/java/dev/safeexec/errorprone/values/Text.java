package dev.safeexec.errorprone.values;

import com.google.common.base.Strings;
import com.google.common.collect.ImmutableSet;
import com.sun.source.tree.Tree;
import java.util.Collections;
import java.util.EnumMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * An abstract string, of bounded size however it was built.
 *
 * @param shapes the forms it may take, with {@link #HOLE} for each stretch that is not known
 * @param origins for each rule, the first non-constant expression in it that the rule objects to.
 *     For {@link Rule#OPTION} that is one that may supply the first character.
 * @param cut the call that cut this word out of a longer, non-constant string
 */
public record Text(Set<String> shapes, Map<Rule, Origin> origins, @Nullable Tree cut)
    implements Value {

  /**
   * A non-constant expression.
   *
   * @param bulk whether it is an array or a collection, of which the text is one element
   */
  public record Origin(Tree tree, boolean bulk) {}

  public static final char HOLE = '\uFFFF';
  private static final String UNKNOWN = String.valueOf(HOLE);
  private static final int MAX_SHAPES = 16;
  private static final int MAX_LENGTH = 240;

  public static final Text EMPTY = of("");

  /** Text that is not known but harmless, such as a number. */
  public static final Text SAFE = of(UNKNOWN);

  public static Text of(String constant) {
    return new Text(Set.of(constant), Map.of(), null);
  }

  public static Text foreign(Tree tree) {
    Origin origin = new Origin(tree, false);
    return new Text(
        SAFE.shapes, Map.of(Rule.SCRIPT, origin, Rule.SPLIT, origin, Rule.OPTION, origin), null);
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
        boolean touching = left.endsWith(UNKNOWN) && right.startsWith(UNKNOWN);
        both.add(clip(left + (touching ? right.substring(1) : right)));
      }
    }
    Text tail = shapes.contains("") ? next : next.waive(Set.of(Rule.OPTION));
    return new Text(bounded(both), union(origins, tail.origins), null);
  }

  public Text or(Text other) {
    Map<Rule, Origin> all = union(origins, other.origins);
    Tree anyCut = cut != null ? cut : other.cut;
    if (shapes.containsAll(other.shapes)) {
      return all.equals(origins) && anyCut == cut ? this : new Text(shapes, all, anyCut);
    }
    Set<String> both = new LinkedHashSet<>(shapes);
    both.addAll(other.shapes);
    return new Text(bounded(both), all, anyCut);
  }

  /** Text made in some unknown way from this and another. */
  public Text mix(Text other) {
    return new Text(SAFE.shapes, union(origins, other.origins), null);
  }

  /** Some part of this text, so that any non-constant piece of it may now come first. */
  public Text part() {
    Origin any = origins.get(Rule.SCRIPT);
    return new Text(
        SAFE.shapes, any == null ? origins : union(origins, Map.of(Rule.OPTION, any)), null);
  }

  /** This text after an edit that leaves its holes in place. */
  public Text edit(UnaryOperator<String> edit) {
    Set<String> edited = new LinkedHashSet<>();
    shapes.forEach(shape -> edited.add(edit.apply(shape)));
    return new Text(edited, origins, cut);
  }

  /** This text, given that it has one of its shapes. */
  public Text as(String shape) {
    if (shape.indexOf(HOLE) < 0) {
      return of(shape);
    }
    Text text = new Text(Set.of(shape), origins, cut);
    return shape.charAt(0) == HOLE ? text : text.waive(Set.of(Rule.OPTION));
  }

  public Text waive(Set<Rule> rules) {
    if (Collections.disjoint(origins.keySet(), rules)) {
      return this;
    }
    Map<Rule, Origin> left = new EnumMap<>(origins);
    left.keySet().removeAll(rules);
    return new Text(shapes, left, cut);
  }

  /** This text, known not to start with a dash. */
  public Text notAnOption() {
    return waive(Set.of(Rule.OPTION));
  }

  public Text cutBy(@Nullable Tree splitter) {
    return new Text(shapes, origins, splitter);
  }

  /** This text as one element of the collection that it comes from. */
  public Text inBulk() {
    Map<Rule, Origin> bulk = new EnumMap<>(Rule.class);
    origins.forEach((rule, origin) -> bulk.put(rule, new Origin(origin.tree(), true)));
    return new Text(shapes, bulk, cut);
  }

  private static Map<Rule, Origin> union(Map<Rule, Origin> first, Map<Rule, Origin> second) {
    if (first.keySet().containsAll(second.keySet())) {
      return first;
    }
    Map<Rule, Origin> all = new EnumMap<>(second);
    all.putAll(first);
    return all;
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
