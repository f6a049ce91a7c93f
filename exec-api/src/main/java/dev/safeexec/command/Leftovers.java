package dev.safeexec.command;

import dev.safeexec.internal.run.settings.LeftoverRule;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What becomes of the processes that a child leaves running when it exits by itself. Without this
 * setting they are left alone, and output that one of them may still add to does not pass for
 * whole.
 */
public enum Leftovers {
  /**
   * They are stopped before the run ends. One that holds a pipe, such as a log filter, first has a
   * second to finish. The output so far is accepted.
   */
  STOP(LeftoverRule.STOP),
  /** The run lasts until they have all ended, and has all their output. The timeout still holds. */
  WAIT(LeftoverRule.WAIT),
  /**
   * They are left alone, and the output so far is accepted. Even a stop spares those that made a
   * session of their own, such as a shared Gradle or adb server.
   */
  KEEP(LeftoverRule.KEEP);

  final LeftoverRule rule;

  Leftovers(LeftoverRule rule) {
    this.rule = rule;
  }

  static Optional<Leftovers> of(LeftoverRule rule) {
    return Stream.of(values()).filter(choice -> choice.rule == rule).findFirst();
  }
}
