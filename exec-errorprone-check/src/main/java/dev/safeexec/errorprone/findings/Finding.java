package dev.safeexec.errorprone.findings;

import com.sun.source.tree.Tree;
import dev.safeexec.errorprone.values.Rule;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Non-constant text in a place where a rule forbids it.
 *
 * @param site where the finding is shown
 * @param origin the non-constant expression, in the same file as the site
 * @param reader the shell, splitter or program that the text reaches
 * @param remedy the safe form
 * @param repair what a fix would rewrite, if the meaning is beyond doubt
 * @param steps the places after the site that the text passes, the sink last; none if the site is
 *     the sink
 */
public record Finding(
    Rule rule,
    Tree site,
    Tree origin,
    String reader,
    String remedy,
    @Nullable Repair repair,
    List<FlowStep> steps) {
  /** A finding whose site is the sink itself. */
  public Finding(
      Rule rule, Tree site, Tree origin, String reader, String remedy, @Nullable Repair repair) {
    this(rule, site, origin, reader, remedy, repair, List.of());
  }

  /** This finding at a place further from the sink. */
  public Finding at(Tree place, Tree expression, List<FlowStep> way) {
    return new Finding(rule, place, expression, reader, remedy, place == site ? repair : null, way);
  }

  public Finding with(@Nullable Repair other) {
    return new Finding(rule, site, origin, reader, remedy, other, steps);
  }

  /** One finding for two at the same site. It can be repaired only if they agree on how. */
  Finding merge(Finding other) {
    if (repair instanceof Repair.Declare first && other.repair instanceof Repair.Declare second) {
      return with(first.and(second));
    }
    return Objects.equals(repair, other.repair) ? this : with(null);
  }
}
