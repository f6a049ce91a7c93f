package dev.safeexec.errorprone.findings;

import java.util.ArrayList;
import java.util.List;

/**
 * One place on a value's way to a sink.
 *
 * @param file the source file: its path if it is in this compilation, and otherwise its name under
 *     its package's directories
 * @param line counted from 1
 * @param text what happens there, such as {@code Shell.run passes it to sh}
 */
public record FlowStep(String file, long line, String text) {
  private static final int MAX_STEPS = 8;

  /** This step and then others. A long way loses the steps just before its last. */
  public List<FlowStep> then(List<FlowStep> rest) {
    List<FlowStep> all = new ArrayList<>(List.of(this));
    all.addAll(rest);
    if (all.size() > MAX_STEPS) {
      all.remove(MAX_STEPS - 1);
    }
    return all;
  }
}
