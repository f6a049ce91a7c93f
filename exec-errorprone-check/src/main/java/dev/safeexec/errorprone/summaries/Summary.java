package dev.safeexec.errorprone.summaries;

import dev.safeexec.errorprone.findings.FlowStep;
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
   * A command with placeholders for parameters.
   *
   * @param launched whether it is known to be run
   * @param steps the way from the method to the launch
   */
  public record Argv(Template words, boolean launched, List<FlowStep> steps) {}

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
