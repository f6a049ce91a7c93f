package dev.safeexec.errorprone.summaries;

import dev.safeexec.errorprone.findings.FlowStep;
import dev.safeexec.errorprone.values.Rule;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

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

  /** The first of each group of paths that would have the same callers reported. */
  public static List<SinkPath> distinct(Iterable<SinkPath> paths) {
    Map<List<Object>, SinkPath> first = new LinkedHashMap<>();
    paths.forEach(path -> first.putIfAbsent(List.of(path.parameter, path.rule, path.takes), path));
    return List.copyOf(first.values());
  }
}
