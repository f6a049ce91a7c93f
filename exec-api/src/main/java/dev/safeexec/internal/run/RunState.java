package dev.safeexec.internal.run;

import static dev.safeexec.internal.base.Times.NEVER;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.safeexec.internal.base.Clock;
import dev.safeexec.internal.os.OsProcess;
import dev.safeexec.internal.os.ReadEnd;
import dev.safeexec.internal.run.io.OutputPipe;
import dev.safeexec.internal.run.io.RunContext;
import dev.safeexec.internal.run.io.StreamBuffer;
import dev.safeexec.internal.run.outcome.Failure;
import dev.safeexec.internal.run.outcome.Kept;
import dev.safeexec.internal.run.outcome.Outcome;
import dev.safeexec.internal.run.outcome.RunFailure;
import dev.safeexec.internal.run.outcome.StageOutcome;
import dev.safeexec.internal.run.outcome.StopReport;
import dev.safeexec.internal.run.settings.Mode;
import dev.safeexec.internal.run.stop.TreeStop;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.Condition;
import org.jspecify.annotations.Nullable;

/**
 * The state machine behind every way to run a command. Nothing here blocks, and it is not
 * thread-safe: {@link Run} guards it.
 */
final class RunState implements RunContext {
  final Pipeline pipeline;
  final Copiers copiers;
  private final Mode mode;
  private final Clock clock;
  private final long startedAt;

  /** A child runs before its launch returns. That counts as its time, but towards no deadline. */
  private final long launchNanos;

  private final Condition changed;
  private final Deadlines deadlines = new Deadlines();
  private final List<Throwable> suppressed = new ArrayList<>(0);

  private Phase phase = Phase.RUNNING;
  private boolean aborted;
  private @Nullable Failure failure;

  /** A stop or timeout that came after the exit. It fails the run only if it cuts something off. */
  private @Nullable Failure lateFailure;

  private @Nullable Thread closer;

  /** Present in {@link Phase#ENDING_TREE}. */
  private @Nullable TreeStop treeStop;

  private long nextStepAt = NEVER;
  private boolean stepping;
  private boolean exitsNoted;
  private StopReport stopReport = StopReport.CLEAN;
  private @Nullable Outcome outcome;

  RunState(RunPlan plan, List<OsProcess> processes, long launchedAt, Condition changed) {
    this.changed = changed;
    mode = plan.mode();
    clock = plan.clock();
    startedAt = clock.nanoTime();
    launchNanos = startedAt - launchedAt;
    pipeline = new Pipeline(this, plan.stages(), processes);
    copiers = new Copiers(plan);
    for (Stage stage : pipeline.stages) {
      deadlines.include(stage.settings);
    }
  }

  /** Returns the outcome, or null until the run has ended. */
  @Nullable Outcome outcome() {
    return outcome;
  }

  @Override
  public long now() {
    return clock.nanoTime() - startedAt;
  }

  @Override
  public boolean childrenGone() {
    return phase != Phase.RUNNING && !(phase == Phase.ENDING_TREE && aborted);
  }

  @Override
  public boolean isAborted() {
    return aborted;
  }

  @Override
  public @Nullable Thread closer() {
    return closer;
  }

  /** Notes that this thread wants the run over, and will read no more of its output. */
  void closingOnThisThread() {
    closer = Thread.currentThread();
    copiers.excuseCurrentThread();
  }

  @Override
  public void sawOutput() {
    deadlines.sawOutput(now());
  }

  @Override
  public void wakeWaiters() {
    changed.signalAll();
  }

  @Override
  public void fail(Failure why) {
    if (phase != Phase.ENDED) {
      record(why);
      cutShort(why, false);
    }
  }

  /**
   * Ends the run from outside. Once the children have exited, a plain request or a timeout fails it
   * only if something is cut off: a leftover that it was waiting for, or a sink.
   */
  void requestStop(Failure why, boolean force) {
    if (phase == Phase.ENDED) {
      return;
    }
    if (phase == Phase.RUNNING && pipeline.collectExits()) {
      beginDraining();
    }
    for (int i = 0; i < pipeline.outputs.size() && phase == Phase.DRAINING; i++) {
      pipeline.outputs.get(i).pullAvailable();
    }
    boolean mayBeMoot = why.kind() == Failure.Kind.STOPPED || why.kind() == Failure.Kind.TIMEOUT;
    if (phase != Phase.RUNNING && mayBeMoot) {
      lateFailure = lateFailure == null ? why : lateFailure;
    } else {
      record(why);
    }
    cutShort(why, force);
    if (force && treeStop != null) {
      treeStop.force();
      nextStepAt = 0;
    }
  }

  /** Stops waiting for pipes that leftovers hold, and leaves those processes alone. */
  void giveUpOnPipes() {
    deadlines.giveUpOnPipes(now());
  }

  @SuppressWarnings("ReferenceEquality") // The very object is meant.
  private void record(Failure why) {
    if (failure == null) {
      failure = why;
    } else if (why.cause() != null && why.cause() != failure.cause()) {
      suppressed.add(why.cause());
    }
  }

  private void cutShort(Failure why, boolean force) {
    long now = now();
    if (!aborted && awaitsProcesses()) {
      // After a source has failed, an end of input would make its part look whole.
      beginTreeStop(pipeline.stopAll(!force, why.kind() != Failure.Kind.IO, now));
      aborted = true;
    } else if (childrenGone()) {
      deadlines.giveUpOnPipes(now);
      deadlines.hurrySinks(now);
    }
  }

  /** Tells whether the run is still waiting for a child, or for something that one left running. */
  private boolean awaitsProcesses() {
    if (phase == Phase.DRAINING) {
      return pipeline.hasOpenOutput() || pipeline.anyLeftoverRule(false);
    }
    return phase == Phase.RUNNING
        || (treeStop != null && treeStop.opening() == TreeStop.Opening.WATCH);
  }

  private void beginDraining() {
    phase = Phase.DRAINING;
    deadlines.childrenExited(now(), mode, pipeline.last().settings.leftovers());
    closeStdin();
    for (OutputPipe output : pipeline.outputs) {
      output.childExited();
    }
    wakeWaiters();
  }

  private void closeStdin() {
    if (pipeline.stdin != null) {
      pipeline.stdin.close();
    }
  }

  private void beginTreeStop(TreeStop stop) {
    treeStop = stop;
    phase = Phase.ENDING_TREE;
    nextStepAt = 0;
  }

  /** Applies every rule to the present state, and returns when that is next due. */
  long advance() {
    long now = now();
    long next = NEVER;
    for (OutputPipe output : pipeline.outputs) {
      output.reportReadFailure();
    }
    if (phase != Phase.ENDED && !aborted && lateFailure == null) {
      next = checkTimeouts(now);
    }
    if (phase == Phase.RUNNING && pipeline.allExited()) {
      beginDraining();
    }
    for (StreamBuffer buffer : pipeline.buffers) {
      next = Math.min(next, buffer.review(now));
    }
    if (phase == Phase.DRAINING) {
      next = Math.min(next, whileDraining(now));
    }
    if (phase == Phase.ENDING_TREE) {
      noteExits();
      next = stepping ? next : Math.min(next, nextStepAt);
    }
    if (phase == Phase.FLUSHING) {
      next = Math.min(next, whileFlushing(now));
    }
    return next;
  }

  private long checkTimeouts(long now) {
    if (now >= expiresAt()) {
      // What is waiting to be seen happened in time.
      for (OutputPipe output : pipeline.outputs) {
        if (!output.holdsChildBack()) {
          output.pull(ReadEnd.CHUNK);
        }
      }
      excuseSilence(now);
      if (phase == Phase.RUNNING && pipeline.collectExits()) {
        beginDraining();
      }
      if (now >= expiresAt()) {
        requestStop(deadlines.expired(now), false);
        return NEVER;
      }
    }
    return expiresAt();
  }

  private long expiresAt() {
    return deadlines.expiry(
        phase == Phase.RUNNING || (awaitsProcesses() && pipeline.anyLeftoverRule(false)));
  }

  /** Time for which a slow reader holds the writer back is not the writer's silence. */
  private void excuseSilence(long now) {
    if (pipeline.isHeldBack()) {
      deadlines.sawOutput(now);
    }
  }

  private long whileDraining(long now) {
    long pipesEnd = awaitPipes(now);
    if (now < pipesEnd || phase != Phase.DRAINING) {
      return phase == Phase.DRAINING ? pipesEnd : NEVER;
    }
    if (pipeline.anyLeftoverRule(false)) {
      beginTreeStop(pipeline.endLeftovers(false, now));
    } else {
      stopLeftoversOrFlush(now);
    }
    return NEVER;
  }

  private void stopLeftoversOrFlush(long now) {
    if (pipeline.anyLeftoverRule(true)) {
      beginTreeStop(pipeline.endLeftovers(true, now));
    } else {
      treeStop = null;
      phase = Phase.FLUSHING;
    }
  }

  /** Returns until when to wait for the pipes. Once that has passed, none of them is open. */
  private long awaitPipes(long now) {
    if (!pipeline.hasOpenOutput()) {
      return now;
    }
    excuseSilence(now);
    long pipesEnd = deadlines.pipesEnd(now);
    if (now >= pipesEnd) {
      if (aborted) {
        recordLateFailure();
      }
      for (Stage stage : pipeline.stages) {
        stage.giveUpOnPipes(aborted);
      }
    }
    return pipesEnd;
  }

  private void recordLateFailure() {
    failure = failure == null ? lateFailure : failure;
  }

  /** Looks again without delay once the children themselves are gone. */
  private void noteExits() {
    if (!exitsNoted && treeStop != null && pipeline.allExited()) {
      exitsNoted = true;
      treeStop.childrenExited();
      nextStepAt = 0;
      wakeWaiters();
    }
  }

  /** Returns the stop if its next step is due. {@link #stepped} must then follow. */
  @Nullable TreeStop claimStep() {
    if (treeStop == null || stepping || now() < nextStepAt) {
      return null;
    }
    // In this order: a child that exits after the scan may have left something that it missed.
    pipeline.collectExits();
    noteExits();
    stepping = true;
    nextStepAt = NEVER;
    return treeStop;
  }

  /** Ends a step, and takes when the next is due. */
  void stepped(TreeStop stop, long nextAt) {
    stepping = false;
    nextStepAt = Math.min(nextStepAt, nextAt);
    StopReport report = stop.report();
    if (stop != treeStop || report == null) {
      return;
    }
    if (stop.opening() == TreeStop.Opening.WATCH) {
      stopLeftoversOrFlush(now());
      return;
    }
    if (aborted) {
      closeStdin();
      deadlines.treeStopped(now());
    }
    if (aborted && stop.foundAnybody()) {
      recordLateFailure();
    }
    stopReport = report;
    treeStop = null;
    phase = Phase.FLUSHING;
  }

  private long whileFlushing(long now) {
    long pipesEnd = awaitPipes(now);
    if (now < pipesEnd) {
      return pipesEnd;
    }
    if (copiers.anySinkBusy()) {
      if (now < deadlines.sinksEnd()) {
        return deadlines.sinksEnd();
      }
      recordLateFailure();
    }
    for (int i = 0; i < pipeline.stages.size() && failure == null; i++) {
      failure = pipeline.stages.get(i).passedLimit(i);
    }
    outcome = snapshot();
    phase = Phase.ENDED;
    return NEVER;
  }

  /** Returns when the current thread's wait would become a deadlock, if it has not yet. */
  @CanIgnoreReturnValue
  long failIfDeadlocked(long waitingSince, long now) throws RunFailure {
    long earliest = NEVER;
    for (StreamBuffer buffer : pipeline.buffers) {
      long deadlockAt = buffer.deadlockAt(waitingSince);
      if (now >= deadlockAt) {
        throw new RunFailure(snapshot().failedBy(buffer.deadlock()));
      }
      earliest = Math.min(earliest, deadlockAt);
    }
    return earliest;
  }

  /** Returns the outcome so far. */
  Outcome snapshot() {
    List<StageOutcome> stages = new ArrayList<>(pipeline.stages.size());
    for (Stage stage : pipeline.stages) {
      stages.add(stage.outcome(stage == pipeline.last(), launchNanos));
    }
    long stdinBytes = pipeline.stdin == null ? 0 : pipeline.stdin.total();
    return new Outcome(
        stages, failure, List.copyOf(suppressed), shortfall(), stopReport, stdinBytes);
  }

  private @Nullable Failure shortfall() {
    if (!stopReport.survivors().isEmpty()) {
      return Failure.of(
          Failure.Kind.CANCELLED, "exited, but what it left running could not be stopped.");
    }
    OutputPipe stdout = pipeline.last().stdout;
    StreamBuffer buffer = stdout == null ? null : stdout.buffer();
    boolean toSinks = buffer != null && buffer.reader() == StreamBuffer.Reader.SINKS;
    return stdout != null && toSinks && stdout.end() == Kept.End.HELD_BY_LEFTOVER
        ? Failure.stdoutHeld(stdout.name().stage())
        : null;
  }
}
