package dev.safeexec.internal.run;

import dev.safeexec.internal.os.Exit;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A run's state at its end, or so far.
 *
 * @param interruption the first failure that cut the run short, if any did
 * @param suppressed the causes of later ones
 * @param survivors processes that SIGKILL did not end
 */
public record Outcome(
    List<Part> parts,
    @Nullable Failure interruption,
    List<Throwable> suppressed,
    List<Long> survivors,
    long stdinBytes) {
  private static final int SIGPIPE_EXIT = 128 + 13;

  /**
   * One stage's share.
   *
   * @param exit null while it runs, or if it never started
   */
  public record Part(
      Launch launch,
      long pid,
      @Nullable Exit exit,
      long nanos,
      Kept stdout,
      Kept stderr,
      boolean merged) {
    boolean accepted() {
      Set<Integer> ok = launch.okExitCodes;
      return exit != null
          && !exit.lost()
          && exit.signal() == null
          && (ok == null || ok.contains(exit.code()));
    }

    /** By the code, so that a shell that passes on its command's SIGPIPE counts too. */
    boolean lostItsReader() {
      return exit != null && exit.code() == SIGPIPE_EXIT;
    }
  }

  /** Returns the outcome of a run that was called off before it started. */
  public static Outcome neverStarted(Launch launch, Failure why) {
    return new Outcome(
        List.of(new Part(launch, -1, null, 0, Kept.EMPTY, Kept.EMPTY, false)),
        why,
        List.of(),
        List.of(),
        0);
  }

  /** Returns this, failed for that reason unless it was already cut short for another. */
  public Outcome failedBy(Failure failure) {
    return interruption != null && interruption.kind() != Failure.Kind.STOPPED
        ? this
        : new Outcome(parts, failure, suppressed, survivors, stdinBytes);
  }

  /** Returns why the run failed, or null if it succeeded. */
  public @Nullable Failure failure() {
    int stage = failedStage();
    if (interruption != null || stage < 0) {
      return interruption;
    }
    Exit exit = parts.get(stage).exit;
    if (exit == null || exit.lost()) {
      return new Failure(
          Failure.Kind.IO,
          stage,
          "ended, but its exit status was lost. Something else in this process waits for children or ignores SIGCHLD.",
          null);
    }
    return new Failure(Failure.Kind.EXIT, stage, "", null);
  }

  /**
   * Returns the first stage whose exit fails the run, or -1. A stage that only lost its reader is
   * never to blame: either a later one failed, or a later one had all that it wanted.
   */
  public int failedStage() {
    for (int stage = 0; stage < parts.size(); stage++) {
      Part part = parts.get(stage);
      if (!part.accepted() && !(part.lostItsReader() && stage < parts.size() - 1)) {
        return stage;
      }
    }
    return -1;
  }
}
