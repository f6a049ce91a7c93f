package dev.safeexec.errorprone.summaries;

import dev.safeexec.errorprone.findings.FlowStep;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What one piece of code has found out about a member.
 *
 * @param sinks the parameters that reach a script, a splitter or an argv
 * @param argvs the commands that it builds or runs from its parameters
 * @param effect what a call returns and changes; null if that is not known
 * @param notable whether the member has to do with commands, so that its callers must be analysed
 */
public record Summary(
    List<SinkPath> sinks, List<Argv> argvs, @Nullable Effect effect, boolean notable) {
  public Summary {
    sinks = List.copyOf(sinks);
    argvs = List.copyOf(argvs);
  }

  public static final Summary EMPTY = new Summary(List.of(), List.of(), null, false);

  /**
   * This summary as it replaces that of an earlier run. A sink keeps the way by which it was first
   * reached, since around a cycle of calls there is always another.
   *
   * @param giveUp whether nothing but new sinks is taken from this one
   */
  public Summary following(Summary old, boolean giveUp) {
    List<SinkPath> ways = new ArrayList<>(old.sinks);
    ways.removeIf(known -> !giveUp && sinks.stream().noneMatch(known::isLike));
    sinks.stream().filter(sink -> old.sinks.stream().noneMatch(sink::isLike)).forEach(ways::add);
    if (giveUp) {
      return new Summary(ways, old.argvs, null, notable || old.notable);
    }
    List<Argv> commands =
        argvs.stream()
            .map(argv -> old.argvs.stream().filter(argv::isLike).findFirst().orElse(argv))
            .toList();
    return new Summary(ways, commands, effect, notable);
  }

  /**
   * A command with placeholders for parameters.
   *
   * @param launched whether it is known to be run
   * @param steps the way from the method to the launch
   */
  public record Argv(Template words, boolean launched, List<FlowStep> steps) {
    public boolean isLike(Argv other) {
      return launched == other.launched && words.equals(other.words);
    }
  }

  /**
   * What a call gives back.
   *
   * @param result null if there is none
   * @param changes the new content of the lists and builders that it is given, by parameter
   * @param checkedIfTrue the parameters that start with no dash once it has returned anything but
   *     {@code false}
   * @param checkedIfFalse the same once it has returned {@code false}
   * @param override whether it is that of an override, and not of the member's own body
   */
  public record Effect(
      @Nullable Template result,
      Map<Integer, Template> changes,
      Set<Integer> checkedIfTrue,
      Set<Integer> checkedIfFalse,
      boolean override) {
    /** The effect of a method that has not been analysed yet. */
    public static final Effect NONE = new Effect(null, Map.of(), Set.of(), Set.of(), false);

    public Effect asOverride() {
      return new Effect(result, changes, Set.of(), Set.of(), true);
    }
  }
}
