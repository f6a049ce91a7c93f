package dev.safeexec.internal.run;

import dev.safeexec.internal.os.Exit;
import dev.safeexec.internal.os.OsProcess;
import dev.safeexec.internal.os.PassedLimit;
import dev.safeexec.internal.os.Pollable;
import dev.safeexec.internal.os.ReadEnd;
import dev.safeexec.internal.run.io.OutputPipe;
import dev.safeexec.internal.run.io.Port;
import dev.safeexec.internal.run.io.RunContext;
import dev.safeexec.internal.run.io.StreamName;
import dev.safeexec.internal.run.outcome.Failure;
import dev.safeexec.internal.run.outcome.Kept;
import dev.safeexec.internal.run.outcome.StageOutcome;
import dev.safeexec.internal.run.settings.Setting;
import dev.safeexec.internal.run.settings.StageSettings;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One process of a run, and the port that learns of its exit. */
final class Stage extends Port {
  private static final int SIGPIPE_EXIT = 128 + 13;

  final StageSettings settings;
  final OsProcess process;
  final @Nullable OutputPipe stdout;
  final @Nullable OutputPipe stderr;
  private final RunContext run;
  private final boolean merged;

  private @Nullable Exit exit;
  private long exitedAt;
  private boolean releaseOnExit;
  private boolean released;

  Stage(RunContext run, int index, StagePlan plan, OsProcess process) {
    this.run = run;
    this.process = process;
    settings = plan.settings();
    merged = plan.merged();
    stdout = output(new StreamName(index, true), process.stdout(), plan.stdout());
    stderr = output(new StreamName(index, false), process.stderr(), plan.stderr());
  }

  private @Nullable OutputPipe output(
      StreamName name, @Nullable ReadEnd pipe, StagePlan.Output plan) {
    return pipe == null
        ? null
        : new OutputPipe(run, name, pipe, settings.bufferLimit(), plan.retention(), plan.reader());
  }

  boolean exited() {
    return exit != null;
  }

  @Override
  public @Nullable Pollable wanted() {
    return exit == null ? process : null;
  }

  @Override
  protected void serve() {
    exit = process.exit();
    exitedAt = run.now();
    if (releaseOnExit) {
      release();
    }
  }

  @Override
  protected void failed(Throwable cause) {
    run.fail(Failure.io(Failure.WHOLE, "waiting for it", cause));
  }

  /** Reap last: the zombie keeps its pid reserved while the tree is signalled. */
  void release() {
    releaseOnExit = true;
    if (exit != null && !released) {
      process.release();
      released = true;
    }
  }

  /** Ends the wait for its pipes, and notes whether stdout may be missing something. */
  void giveUpOnPipes(boolean aborted) {
    if (stdout != null && !stdout.ended()) {
      stdout.pullAvailable();
      boolean harmless =
          aborted
              || stdout.ended()
              || settings.leftovers().acceptsPartialOutput()
              || (stdout.silentSinceExit() && process.onlyDaemonsHoldStdout());
      if (!harmless) {
        // The last holder may have finished while we looked.
        stdout.pullAvailable();
      }
      stdout.endAs(harmless ? Kept.End.EARLY : Kept.End.HELD_BY_LEFTOVER);
    }
    if (stderr != null) {
      stderr.pullAvailable();
      stderr.endAs(Kept.End.EARLY);
    }
  }

  /** Returns why it fails the run if its tree passed a resource limit, and otherwise null. */
  @Nullable Failure passedLimit(int index) {
    PassedLimit limit = exit == null ? null : process.passedLimit();
    return limit == null
        ? null
        : new Failure(Failure.Kind.RESOURCE_LIMIT, index, limit.what(), null, limit.name());
  }

  StageOutcome outcome(boolean isLast, long launchNanos) {
    Kept noStderr = merged ? Kept.EMPTY : Kept.ELSEWHERE;
    return new StageOutcome(
        settings.program(),
        settings.get(Setting.CHARSET),
        process.pid(),
        exit,
        exit != null && (isAccepted(exit) || (!isLast && onlyLostItsReader(exit))),
        launchNanos + (exit == null ? run.now() : exitedAt),
        stdout == null ? Kept.ELSEWHERE : stdout.kept(),
        stderr == null ? noStderr : stderr.kept(),
        merged,
        exit == null ? null : process.resourceUse());
  }

  private boolean isAccepted(Exit how) {
    if (how.signal() != null || how.lost()) {
      return !how.lost() && settings.get(Setting.ACCEPTS_SIGNALS);
    }
    Set<Integer> ok = settings.get(Setting.OK_EXIT_CODES);
    return ok.isEmpty() || ok.contains(how.code());
  }

  /**
   * Such a stage is never to blame: either a later one failed, or a later one had all that it
   * wanted. This goes by the code, so that a shell that passes on its command's SIGPIPE counts too.
   */
  private boolean onlyLostItsReader(Exit how) {
    return how.code() == SIGPIPE_EXIT && process.readerHadLeft();
  }
}
