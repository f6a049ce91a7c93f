package dev.safeexec.errorprone.summaries;

import com.google.common.collect.ImmutableList;
import dev.safeexec.errorprone.findings.FlowStep;
import dev.safeexec.errorprone.values.Rule;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/**
 * The way from a parameter to a place where a rule applies.
 *
 * @param reader the shell or the splitter at the end
 * @param steps the places on the way, the sink last
 */
public record SinkPath(
    int parameter, Rule rule, Takes takes, String reader, String remedy, List<FlowStep> steps) {
  /** What the parameter is, which decides the arguments that are reported. */
  public enum Takes {
    /** A script or a command line: all that is not constant. */
    COMMAND,
    /** Perhaps one: only a value pasted into something that looks like a command. */
    PERHAPS_COMMAND,
    /** Words of an argv: only those that were cut out of a non-constant string. */
    WORDS
  }

  private static final Comparator<SinkPath> SHORTEST =
      Comparator.<SinkPath>comparingInt(path -> path.steps.size())
          .thenComparing(path -> path.steps.get(0).text())
          .thenComparingLong(path -> path.steps.get(0).line());

  /** Whether both would have the same callers reported. */
  boolean isLike(SinkPath other) {
    return parameter == other.parameter && rule == other.rule && takes == other.takes;
  }

  /** The shortest of each group of paths that are alike. */
  public static List<SinkPath> distinct(Iterable<SinkPath> paths) {
    List<SinkPath> kept = new ArrayList<>();
    for (SinkPath path : ImmutableList.sortedCopyOf(SHORTEST, paths)) {
      if (kept.stream().noneMatch(path::isLike)) {
        kept.add(path);
      }
    }
    return kept;
  }
}
