package dev.safeexec.command;

import dev.safeexec.internal.os.Exit;
import dev.safeexec.internal.run.Outcome;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * How a child ended, and what was kept of its output. For a pipeline, the exit is that of the first
 * stage that failed, or else of the last, and the output is the last stage's.
 */
public final class Result {
  private final List<Outcome.Part> parts;
  private final Outcome.Part last;
  private final Outcome.Part decisive;

  Result(Outcome outcome) {
    this(outcome.parts(), outcome.failedStage());
  }

  private Result(List<Outcome.Part> parts, int failedStage) {
    this.parts = parts;
    last = parts.get(parts.size() - 1);
    decisive = failedStage < 0 ? last : parts.get(failedStage);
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
    for (Outcome.Part part : parts) {
      nanos = Math.max(nanos, part.nanos());
    }
    return Duration.ofNanos(nanos);
  }

  /** Returns the pid that the child had, or -1 if it never started. */
  public long pid() {
    return last.pid();
  }

  /** Returns what was kept of stdout. */
  public Captured stdout() {
    return new Captured("stdout", last.stdout(), last.launch());
  }

  /** Returns what was kept of stderr. */
  public Captured stderr() {
    return new Captured("stderr", last.stderr(), last.launch());
  }

  /** Returns each stage's own result, in order. A plain command has one. */
  public List<Result> stages() {
    List<Result> stages = new ArrayList<>(parts.size());
    for (Outcome.Part part : parts) {
      stages.add(new Result(List.of(part), -1));
    }
    return List.copyOf(stages);
  }

  /** Gives the program and its exit, but no argument or output. */
  @Override
  public String toString() {
    return "Result["
        + decisive.launch().program()
        + ", exit code "
        + exitCode()
        + signal().map(signal -> " (SIG" + signal + ")").orElse("")
        + ", "
        + duration().toMillis()
        + " ms]";
  }
}
