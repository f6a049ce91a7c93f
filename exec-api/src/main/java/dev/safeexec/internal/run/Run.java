package dev.safeexec.internal.run;

import static dev.safeexec.internal.base.Times.NEVER;

import dev.safeexec.internal.base.Alarm;
import dev.safeexec.internal.base.Threads;
import dev.safeexec.internal.os.Engine;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * The state machine behind every way to run a command: running, perhaps stopping, settled, ended.
 *
 * <p>Nothing here blocks. Whoever changes the state, be it the caller, the engine's thread or the
 * timer, holds {@link #lock} and then calls {@link #advance}. The lock guards every mutable field,
 * here and in the run's parts. {@link Waits} has the blocking operations.
 */
public final class Run implements Runnable {
  final ReentrantLock lock = new ReentrantLock();
  final Condition changed = lock.newCondition();
  final Deadlines deadlines;
  final Waits waits;
  final List<Stage> stages = new ArrayList<>(1);
  final List<Outlet> outlets = new ArrayList<>(2);
  final List<Port> ports = new ArrayList<>(4);
  final List<SinkCopier> copiers = new ArrayList<>(0);
  @Nullable Inlet inlet;

  /** Whether the calling thread polls the ports, so that no other thread is involved. */
  boolean attended;

  /** The thread that is in {@code stop()} or {@code close()}. */
  @Nullable Thread closer;

  private final long startedAt = System.nanoTime();
  private final List<Throwable> suppressed = new ArrayList<>(0);
  private final List<Runnable> followers = new ArrayList<>(0);
  private @Nullable Failure failure;

  /** The failure to report if a sink turns out too slow for a run that is being hurried. */
  private @Nullable Failure hurriedBy;

  private @Nullable Stopping stopping;
  private List<Long> survivors = List.of();
  private @Nullable Alarm timer;
  private long timerAt = NEVER;

  /** Set once, under the lock. */
  private volatile @Nullable Outcome outcome;

  Run(Engine engine, Mode mode, boolean attended) {
    this.attended = attended;
    deadlines = new Deadlines(mode);
    waits = new Waits(this, engine);
  }

  void add(Stage stage) {
    stages.add(stage);
    deadlines.include(stage.launch);
    for (Outlet outlet : new Outlet[] {stage.stdout, stage.stderr}) {
      if (outlet != null) {
        outlets.add(outlet);
        ports.add(outlet);
      }
    }
    ports.add(stage);
  }

  void begin(@Nullable Inlet stdin) {
    lock.lock();
    try {
      inlet = stdin;
      if (stdin != null) {
        ports.add(stdin);
        stdin.begin();
      }
      for (Outlet outlet : outlets) {
        Backlog backlog = outlet.backlog;
        if (backlog != null && backlog.copier != null) {
          copiers.add(backlog.copier);
          backlog.copier.begin(this, outlet, backlog);
        }
      }

      advance();
    } finally {
      lock.unlock();
    }
  }

  /** Returns the blocking operations. */
  public Waits waits() {
    return waits;
  }

  /** Returns the last stage's pid. */
  public long pid() {
    return stages.get(stages.size() - 1).process.pid();
  }

  /** Returns the outcome, or null until the run has ended. */
  public @Nullable Outcome outcome() {
    return outcome;
  }

  /** Runs a task once the run has ended, on a thread that may run the caller's code. */
  public void whenEnded(Runnable task) {
    lock.lock();
    try {
      if (outcome == null) {
        followers.add(task);
        return;
      }
    } finally {
      lock.unlock();
    }
    task.run();
  }

  /** Begins to stop the run for that reason, and does not wait. */
  public void requestStop(Failure why) {
    lock.lock();
    try {
      abort(why);
      advance();
    } finally {
      lock.unlock();
    }
  }

  /** As {@link #requestStop}, with SIGKILL at once. */
  void requestKill(Failure why) {
    lock.lock();
    try {
      requestStop(why);
      if (stopping != null) {
        stopping.force();
      }
    } finally {
      lock.unlock();
    }
  }

  long now() {
    return System.nanoTime() - startedAt;
  }

  boolean isStopping() {
    return stopping != null;
  }

  /** Tells whether somebody wants the run over, so that unread output must not hold it up. */
  boolean isEnding() {
    return stopping != null || closer != null;
  }

  boolean isEndedBy(@Nullable Thread thread) {
    return closer != null && closer == thread;
  }

  /** Runs the caller's source or sink on a thread of its own. Returns whether one was to be had. */
  boolean execute(Runnable task) {
    try {
      Threads.execute(task);
      return true;
    } catch (OutOfMemoryError noThreads) {
      abort(Failure.io(Failure.WHOLE, "starting a thread", noThreads));
      return false;
    }
  }

  /** Records a failure, of which the first wins, and sets about ending the run. */
  void abort(Failure why) {
    if (outcome != null) {
      return;
    }
    if (stopping == null && !deadlines.hasSettled() && collectExits()) {
      settle(false);
    }
    boolean endedByItself = stopping == null && deadlines.hasSettled();
    if (!(endedByItself && why.kind() == Failure.Kind.STOPPED)) {
      record(why);
    }
    // What a child left behind is left alone, unless it may be what floods the stream.
    if (stopping == null && (!endedByItself || why.kind() == Failure.Kind.LIMIT)) {
      attended = false;
      deadlines.unsettle();
      stopping = new Stopping(this);
    } else if (deadlines.hasSettled()) {
      hurry(why);
    }
  }

  private void record(Failure why) {
    if (failure == null) {
      failure = why;
    } else if (why.cause() != null && why.cause() != failure.cause()) {
      suppressed.add(why.cause());
    }
  }

  private void hurry(Failure why) {
    hurriedBy = hurriedBy == null ? why : hurriedBy;
    deadlines.hurry(now());
  }

  /** Looks for exits that nobody has reported yet, and returns whether all stages are gone. */
  boolean collectExits() {
    for (Stage stage : stages) {
      stage.serveIfWanted();
    }
    return allExited();
  }

  boolean allExited() {
    for (Stage stage : stages) {
      if (!stage.exited()) {
        return false;
      }
    }
    return true;
  }

  void treeEnded(List<Long> unkillable) {
    survivors = unkillable;
    settle(true);
    advance();
  }

  private void settle(boolean stopped) {
    deadlines.settle(now(), stopped);
    if (inlet != null) {
      inlet.close();
    }
  }

  /** Applies every rule to the present state, and returns when that is next due. */
  long advance() {
    if (outcome != null) {
      return NEVER;
    }
    long now = now();
    long next = deadlines.hasSettled() ? NEVER : whileRunning(now);
    for (Outlet outlet : outlets) {
      if (outlet.backlog != null) {
        next = Math.min(next, outlet.backlog.review(now));
      }
    }
    for (int i = 0; i < ports.size() && !attended; i++) {
      ports.get(i).arm();
    }
    if (deadlines.hasSettled()) {
      next = Math.min(next, whileSettled(now));
    }
    if (outcome == null && !attended && next < timerAt) {
      cancelTimer();
      timerAt = next;
      timer = Threads.schedule(this, next - now);
    }
    return next;
  }

  private long whileRunning(long now) {
    if (stopping == null && now >= deadlines.expiry()) {
      // What is waiting to be seen happened in time.
      for (Outlet outlet : outlets) {
        if (!outlet.holdsChildBack()) {
          outlet.serve();
        }
      }
      excuseSilence(now);
      if (stopping == null
          && !deadlines.hasSettled()
          && !collectExits()
          && now >= deadlines.expiry()) {
        abort(deadlines.expired(now));
      }
    }
    if (stopping != null) {
      stopping.noteExits(allExited());
    } else if (!allExited()) {
      return deadlines.expiry();
    } else if (!deadlines.hasSettled()) {
      settle(false);
    }
    return NEVER;
  }

  private void excuseSilence(long now) {
    for (Outlet outlet : outlets) {
      if (outlet.holdsChildBack()) {
        deadlines.sawOutput(now);
      }
    }
  }

  private long whileSettled(long now) {
    // The child itself was in time, so the timeout only ends the wait for what it left behind.
    if (hurriedBy == null && now >= deadlines.timeout()) {
      hurry(deadlines.expired(now));
    }
    long timeout = hurriedBy == null ? deadlines.timeout() : NEVER;
    boolean open = false;
    for (Outlet outlet : outlets) {
      open |= !outlet.ended();
    }
    if (open) {
      excuseSilence(now);
      long pipesEnd = deadlines.pipesEnd(now);
      if (now < pipesEnd) {
        return Math.min(pipesEnd, timeout);
      }
      for (Outlet outlet : outlets) {
        outlet.cut();
      }
    }
    if (!deadlines.hasSettled()) {
      return NEVER;
    }
    for (SinkCopier copier : copiers) {
      if (copier.isBusy()) {
        if (now < deadlines.sinksEnd()) {
          return Math.min(deadlines.sinksEnd(), timeout);
        }
        failure = failure == null ? hurriedBy : failure;
      }
    }
    end();
    return NEVER;
  }

  private void end() {
    outcome = snapshot(true);
    attended = false;
    cancelTimer();
    for (Stage stage : stages) {
      stage.release();
    }
    for (SinkCopier copier : copiers) {
      copier.abandon();
    }
    for (Outlet outlet : outlets) {
      // A leftover process must not die of SIGPIPE, so its pipe is drained until it closes.
      if (stopping != null) {
        outlet.close();
      }
      outlet.arm();
    }
    Shutdown.forget(this);
    changed.signalAll();
    for (Runnable follower : followers) {
      Completions.run(follower);
    }
    followers.clear();
  }

  Outcome snapshot(boolean last) {
    List<Outcome.Part> parts = new ArrayList<>(stages.size());
    for (Stage stage : stages) {
      parts.add(stage.part(last));
    }
    return new Outcome(
        parts, failure, List.copyOf(suppressed), survivors, inlet == null ? 0 : inlet.total());
  }

  private void cancelTimer() {
    if (timer != null) {
      timer.close();
    }
    timer = null;
    timerAt = NEVER;
  }

  /** The timer's call. */
  @Override
  public void run() {
    lock.lock();
    try {
      cancelTimer();
      advance();
    } finally {
      lock.unlock();
    }
  }
}
