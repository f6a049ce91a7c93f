package dev.safeexec.command;

import dev.safeexec.internal.os.Exit;
import dev.safeexec.internal.os.ResourceUse;
import dev.safeexec.internal.run.outcome.Outcome;
import dev.safeexec.internal.run.outcome.StageOutcome;
import dev.safeexec.sandbox.Usage;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * How a child ended, and what was kept of its output. For a pipeline, the exit is that of the first
 * stage that failed, or else of the last, and the output is the last stage's.
 */
public final class Result {
  private final List<StageOutcome> parts;
  private final StageOutcome last;
  private final StageOutcome decisive;

  Result(Outcome outcome) {
    this(outcome.stages(), outcome.decisiveStage());
  }

  private Result(List<StageOutcome> parts, StageOutcome decisive) {
    this.parts = parts;
    last = parts.get(parts.size() - 1);
    this.decisive = decisive;
  }

  /** Returns the exit code: 128 plus the number after a signal, or -1 if there is none yet. */
  public int exitCode() {
    Exit exit = decisive.exit();
    return exit == null ? -1 : exit.code();
  }

  /** Returns the signal that killed the child. The portable engine cannot tell, and gives none. */
  public Optional<Signal> signal() {
    Exit exit = decisive.exit();
    return exit == null || exit.signal() == null
        ? Optional.empty()
        : Optional.of(Signal.valueOf(exit.signal()));
  }

  /** Returns the time from start to exit. */
  public Duration duration() {
    long nanos = 0;
    for (StageOutcome part : parts) {
      nanos = Math.max(nanos, part.nanos());
    }
    return Duration.ofNanos(nanos);
  }

  /**
   * Returns what the process tree used; for a pipeline, the sum over its stages. The portable
   * engine cannot tell, and gives none.
   */
  public Optional<Usage> usage() {
    long cpuNanos = 0;
    long peakBytes = 0;
    for (StageOutcome part : parts) {
      ResourceUse use = part.use();
      if (use == null) {
        return Optional.empty();
      }
      cpuNanos += use.cpuNanos();
      peakBytes = peakBytes < 0 || use.peakBytes() < 0 ? -1 : peakBytes + use.peakBytes();
    }
    return Optional.of(Confinement.usage(new ResourceUse(cpuNanos, peakBytes)));
  }

  /** Returns the pid that the child had, or -1 if it never started. */
  public long pid() {
    return last.pid();
  }

  /** Returns what was kept of stdout. */
  public Captured stdout() {
    return new Captured("stdout", last.stdout(), last);
  }

  /** Returns what was kept of stderr. */
  public Captured stderr() {
    return new Captured("stderr", last.stderr(), last);
  }

  /** Returns each stage's own result, in order. A plain command has one. */
  public List<Result> stages() {
    List<Result> stages = new ArrayList<>(parts.size());
    for (StageOutcome part : parts) {
      stages.add(new Result(List.of(part), part));
    }
    return List.copyOf(stages);
  }

  /** Gives the program and its exit, but no argument or output. */
  @Override
  public String toString() {
    return "Result["
        + decisive.program()
        + ", exit code "
        + exitCode()
        + signal().map(signal -> " (SIG" + signal + ")").orElse("")
        + ", "
        + duration().toMillis()
        + " ms]";
  }
}
