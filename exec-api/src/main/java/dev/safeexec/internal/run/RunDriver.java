package dev.safeexec.internal.run;

import static dev.safeexec.internal.base.Times.MILLISECOND;
import static dev.safeexec.internal.base.Times.NEVER;
import static dev.safeexec.internal.base.Times.SECOND;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.safeexec.internal.base.Alarm;
import dev.safeexec.internal.base.CallbackExecutor;
import dev.safeexec.internal.base.Shortages;
import dev.safeexec.internal.base.Threads;
import dev.safeexec.internal.os.Capability;
import dev.safeexec.internal.os.Engine;
import dev.safeexec.internal.os.LaunchException;
import dev.safeexec.internal.os.OsProcess;
import dev.safeexec.internal.os.Pollable;
import dev.safeexec.internal.run.io.Port;
import dev.safeexec.internal.run.io.StreamBuffer;
import dev.safeexec.internal.run.outcome.Failure;
import dev.safeexec.internal.run.outcome.Outcome;
import dev.safeexec.internal.run.outcome.RunFailure;
import dev.safeexec.internal.run.stop.ShutdownHook;
import dev.safeexec.internal.run.stop.TreeStop;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * Guards a {@link RunState} with its lock, and keeps it moving: when the engine finds a port ready,
 * when the alarm rings, and on the thread of a caller who attends to the ports.
 *
 * <p>A platform thread waits in the engine itself while things are happening, which saves a
 * hand-off. An interrupt cannot reach it there, so it waits in short slices, and leaves a long
 * silence to the engine's thread. A virtual thread always does the latter.
 */
final class RunDriver implements Port.Listener, Runnable {
  private static final long SLICE = 10 * MILLISECOND;
  private static final long LONG_SILENCE = SECOND;

  final ReentrantLock lock = new ReentrantLock();
  final Condition changed = lock.newCondition();

  @GuardedBy("lock")
  final RunState state;

  private final Engine engine;
  private final Alarm alarm;
  private final ShutdownHook.Stoppable owner;

  /** Whether the calling thread serves the ports, so that no other thread is involved. */
  @GuardedBy("lock")
  private boolean attended;

  @GuardedBy("lock")
  private long alarmAt = NEVER;

  /** What to run once the run has ended. */
  @GuardedBy("lock")
  private final List<Runnable> followers = new ArrayList<>(0);

  @GuardedBy("lock")
  private boolean released;

  /** A reason to stop, from a thread that could not do more than leave it here. */
  private volatile @Nullable Failure stopLater;

  private volatile @Nullable Outcome outcome;

  RunDriver(
      RunPlan plan,
      List<OsProcess> processes,
      long launchedAt,
      Alarm alarm,
      ShutdownHook.Stoppable owner) {
    this.alarm = alarm;
    this.owner = owner;
    engine = plan.engine();
    attended = plan.attended();
    state = new RunState(plan, processes, launchedAt, changed);
  }

  /** Returns the outcome, or null until the run has ended. */
  @Nullable Outcome outcome() {
    return outcome;
  }

  /** Applies every rule, and sees that this happens again when it is due. It returns that time. */
  @GuardedBy("lock")
  @CanIgnoreReturnValue
  long advance() {
    long next = NEVER;
    try {
      Failure why = stopLater;
      if (why != null) {
        attended = false;
        state.requestStop(why, false);
        stopLater = null;
      }
      boolean wasAborted;
      do {
        next = state.advance();
        wasAborted = state.isAborted();
        if (state.outcome() != null && !released) {
          release();
        }
        for (int i = 0; i < state.pipeline.ports.size() && !attended; i++) {
          state.pipeline.ports.get(i).watch(this);
        }
      } while (wasAborted != state.isAborted());
    } catch (OutOfMemoryError shortage) {
      attended = false;
      alarm.ringWithin(Shortages.RETRY_NANOS);
      return NEVER;
    }
    if (!attended && next < alarmAt) {
      alarmAt = next;
      alarm.ringWithin(next - state.now());
    }
    return next;
  }

  /** Lets go of everything, and tells those who wait. Each part may be repeated. */
  @GuardedBy("lock")
  private void release() {
    attended = false;
    state.pipeline.release(state.isAborted());
    state.copiers.abandon();
    outcome = state.outcome();
    changed.signalAll();
    ShutdownHook.forget(owner);
    while (!followers.isEmpty()) {
      CallbackExecutor.SHARED.execute(followers.get(0));
      followers.remove(0);
    }
    alarm.close();
    released = true;
  }

  /** Has a task run after the end. Returns false, and does not, if the end has already come. */
  @GuardedBy("lock")
  boolean follow(Runnable task) {
    return outcome == null && followers.add(task);
  }

  /** Has the run stopped from the timer thread. It needs neither the lock nor memory. */
  void stopSoon(Failure why) {
    stopLater = why;
    alarm.ringWithin(0);
  }

  @Override
  public void portReady(Port port) {
    try {
      lock.lock();
      try {
        port.serveIfWanted();
        advance();
      } finally {
        lock.unlock();
      }
    } catch (OutOfMemoryError shortage) {
      alarm.ringWithin(Shortages.RETRY_NANOS);
    }
  }

  /** The alarm's call. */
  @Override
  public void run() {
    lock.lock();
    try {
      alarmAt = NEVER;
      advance();
      TreeStop stop = state.claimStep();
      if (stop != null && (engine.has(Capability.QUICK_TREES) || !stepOnOwnThread(stop))) {
        step(stop);
      }
      changed.signalAll();
    } finally {
      lock.unlock();
    }
  }

  /** Returns false if there is no thread to be had. */
  private boolean stepOnOwnThread(TreeStop stop) {
    try {
      Threads.execute(() -> {
        relock();
        try {
          step(stop);
        } finally {
          lock.unlock();
        }
      });
      return true;
    } catch (OutOfMemoryError shortage) {
      return false;
    }
  }

  /** Takes one claimed step of a stop, with the lock released meanwhile. */
  @GuardedBy("lock")
  private void step(TreeStop stop) {
    long now = state.now();
    long next = now + Shortages.RETRY_NANOS;
    try {
      boolean exited = state.pipeline.allExited();
      lock.unlock();
      try {
        next = stop.step(now, exited);
      } finally {
        relock();
      }
    } catch (OutOfMemoryError shortage) {
      // The step is repeated.
    } finally {
      try {
        state.stepped(stop, next);
      } finally {
        advance();
      }
    }
  }

  /** Takes the lock even without memory, which queueing for it needs. */
  private void relock() {
    while (true) {
      try {
        lock.lock();
        return;
      } catch (OutOfMemoryError shortage) {
        Shortages.pause();
      }
    }
  }

  /** Serves the ports on this thread, if the run was started for that and as long as it pays. */
  @GuardedBy("lock")
  void attend() {
    if (!attended) {
      return;
    }
    List<Port> ports = state.pipeline.ports;
    @Nullable Pollable[] items = new Pollable[ports.size()];
    long lastEvent = state.now();
    for (long next = advance();
        attended && !Thread.currentThread().isInterrupted();
        next = advance()) {
      TreeStop stop = state.claimStep();
      if (stop != null) {
        step(stop);
        continue;
      }
      long now = state.now();
      if (now - lastEvent > LONG_SILENCE && engineCanWatch()) {
        break;
      }
      for (int i = 0; i < items.length; i++) {
        items[i] = ports.get(i).wanted();
      }
      awaitAny(items, Math.max(0, Math.min(SLICE, next - now)));
      for (int i = 0; i < items.length; i++) {
        if (items[i] != null) {
          lastEvent = state.now();
          ports.get(i).serveIfWanted();
        }
      }
    }
    handOver();
  }

  /** Leaves the ports to the engine's thread from now on. */
  @GuardedBy("lock")
  void handOver() {
    attended = false;
    advance();
  }

  /**
   * Waits for a change of state. It may return without one.
   *
   * @param waitingSince when this thread began to wait, or never if it does not mind a deadlock
   */
  @GuardedBy("lock")
  @SuppressWarnings("WaitNotInLoop") // Each caller has the loop.
  void pause(long waitingSince, long until) throws RunFailure {
    if (yieldLeases()) {
      return;
    }
    long now = state.now();
    long wake = Math.min(until, state.failIfDeadlocked(waitingSince, now));
    try {
      if (wake == NEVER) {
        changed.await();
      } else {
        var _ = changed.awaitNanos(wake - now);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  /**
   * Hands the pipes that this thread was reading back to the engine. Returns whether it had any.
   */
  @GuardedBy("lock")
  @CanIgnoreReturnValue
  boolean yieldLeases() {
    boolean any = false;
    for (StreamBuffer buffer : state.pipeline.buffers) {
      any |= buffer.yieldLease();
    }
    if (any) {
      advance();
    }
    return any;
  }

  private boolean engineCanWatch() {
    try {
      engine.prepareToWatch();
      return true;
    } catch (LaunchException shortage) {
      return false;
    }
  }

  boolean callerCanWait() {
    return engine.has(Capability.CALLER_WAITS) && !Threads.onVirtualThread();
  }

  /** Waits one slice for one pipe, and returns whether it became ready. */
  @GuardedBy("lock")
  boolean awaitBriefly(Pollable pipe, long until) {
    if (Thread.currentThread().isInterrupted()) {
      return false;
    }
    @Nullable Pollable[] items = {pipe};
    awaitAny(items, Math.max(0, Math.min(SLICE, until - state.now())));
    return items[0] != null;
  }

  @GuardedBy("lock")
  private void awaitAny(@Nullable Pollable[] items, long nanos) {
    IOException failure = null;
    lock.unlock();
    try {
      engine.awaitAny(items, nanos);
    } catch (IOException e) {
      failure = e;
    } finally {
      relock();
    }
    if (failure != null) {
      state.fail(Failure.io(Failure.WHOLE, "waiting for it", failure));
    }
  }
}
