package dev.safeexec.errorprone.values;

import com.google.common.collect.Sets;
import com.sun.source.tree.Tree;
import java.util.Collections;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A non-constant expression, and the way that its text has come.
 *
 * @param rules the rules that object to it. {@link Rule#OPTION} does if it may supply the first
 *     character.
 * @param bulk whether it is an array or a collection, of which the text is one element
 * @param pasted whether it has become data inside a longer string since it was last handed over
 * @param parameter what code elsewhere fills to supply the text, if anything
 * @param handover the last call that passed it to a method of the same file
 * @param cut the call that cut the word that it is in out of a longer string
 */
public record Origin(
    Tree tree,
    Set<Rule> rules,
    boolean bulk,
    boolean pasted,
    @Nullable Parameter parameter,
    @Nullable Handover handover,
    @Nullable Tree cut) {
  private static final int MAX_HANDOVERS = 16;

  public static Origin of(Tree tree, @Nullable Parameter parameter) {
    return new Origin(tree, Rule.ALL, false, false, parameter, null, null);
  }

  /** Whether the callers of the method that is being summarized supply it. */
  public boolean isArgument() {
    return parameter != null && parameter.via() == Parameter.Via.ENTRY;
  }

  public Origin with(Set<Rule> others) {
    return new Origin(tree, others, bulk, pasted, parameter, handover, cut);
  }

  public Origin without(Set<Rule> waived) {
    return Collections.disjoint(rules, waived)
        ? this
        : with(Sets.immutableEnumSet(Sets.difference(rules, waived)));
  }

  public Origin inBulk() {
    return bulk ? this : new Origin(tree, rules, true, pasted, parameter, handover, cut);
  }

  public Origin asPasted() {
    return pasted ? this : new Origin(tree, rules, bulk, true, parameter, handover, cut);
  }

  public Origin cutBy(@Nullable Tree splitter) {
    return cut == splitter
        ? this
        : new Origin(tree, rules, bulk, pasted, parameter, handover, splitter);
  }

  /** Whether it makes a word that may be several, or none. */
  public boolean isCut() {
    return cut != null && rules.contains(Rule.SPLIT);
  }

  /** This origin with its way forgotten, so that it is reported at the sink. */
  public Origin untraced() {
    if (pasted && parameter == null && handover == null) {
      return this;
    }
    return new Origin(tree, rules, bulk, true, null, null, cut);
  }

  /** This origin inside a method that it was passed to. */
  public Origin handedTo(Tree callee, String name, Tree call, boolean inCommand) {
    if (handover != null && handover.depth() >= MAX_HANDOVERS) {
      return untraced();
    }
    Handover next = new Handover(call, callee, name, pasted, inCommand, false, handover);
    return new Origin(tree, rules, bulk, false, parameter, next, cut);
  }

  /** This origin back in the method that made a call. */
  public Origin returnedFrom(Tree call) {
    return handover == null || handover.call() != call
        ? this
        : new Origin(
            tree, rules, bulk, pasted || handover.pasted(), parameter, handover.earlier(), cut);
  }

  /** This origin in a field, where any method of the file may find it. */
  Origin stored() {
    if ((parameter == null || parameter.via() == Parameter.Via.FIELD)
        && (handover == null || handover.stored())) {
      return this;
    }
    return new Origin(
        tree,
        rules,
        bulk,
        pasted,
        parameter == null ? null : parameter.stored(),
        handover == null ? null : handover.asStored(),
        cut);
  }

  /** Whether both would be reported at the same places. */
  boolean hasSameWay(Origin other) {
    return pasted == other.pasted
        && cut == other.cut
        && Objects.equals(parameter, other.parameter)
        && Objects.equals(handover, other.handover);
  }
}
