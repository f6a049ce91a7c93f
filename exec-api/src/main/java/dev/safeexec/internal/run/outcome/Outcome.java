package dev.safeexec.internal.run.outcome;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.safeexec.internal.os.Exit;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A run's state at its end, or so far.
 *
 * @param interruption the first failure that cut the run short, if any did
 * @param suppressed the causes of later ones
 * @param shortfall what fails the run even if nothing cut it short and every exit was accepted
 */
public record Outcome(
    List<StageOutcome> stages,
    @Nullable Failure interruption,
    List<Throwable> suppressed,
    @Nullable Failure shortfall,
    StopReport stop,
    long stdinBytes) {
  /** Returns the outcome of a run that was called off before it started. */
  public static Outcome neverStarted(String program, Failure why) {
    StageOutcome stage =
        new StageOutcome(program, UTF_8, -1, null, false, 0, Kept.EMPTY, Kept.EMPTY, false, null);
    return new Outcome(List.of(stage), why, List.of(), null, StopReport.CLEAN, 0);
  }

  /** Returns this, failed for that reason unless it was already cut short for another. */
  public Outcome failedBy(Failure failure) {
    return interruption != null && interruption.kind() != Failure.Kind.STOPPED
        ? this
        : new Outcome(stages, failure, suppressed, shortfall, stop, stdinBytes);
  }

  /** Returns why the run failed, or null if it succeeded. */
  public @Nullable Failure failure() {
    int stage = failedStage();
    if (interruption != null || stage < 0) {
      return interruption != null ? interruption : shortfall;
    }
    Exit exit = stages.get(stage).exit();
    if (exit == null || exit.lost()) {
      return new Failure(
          Failure.Kind.IO,
          stage,
          "ended, but its exit status was lost. Something else in this process waits for children or ignores SIGCHLD.",
          null);
    }
    return new Failure(Failure.Kind.EXIT, stage, "", null);
  }

  /** Returns the first stage whose exit fails the run, or else the last. */
  public StageOutcome decisiveStage() {
    return stages.get(failedStage() < 0 ? stages.size() - 1 : failedStage());
  }

  private int failedStage() {
    for (int stage = 0; stage < stages.size(); stage++) {
      if (!stages.get(stage).accepted()) {
        return stage;
      }
    }
    return -1;
  }
}
