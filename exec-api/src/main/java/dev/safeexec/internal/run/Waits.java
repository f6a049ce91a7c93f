package dev.safeexec.internal.run;

import static dev.safeexec.internal.base.Times.MILLISECOND;
import static dev.safeexec.internal.base.Times.NEVER;
import static dev.safeexec.internal.base.Times.SECOND;

import dev.safeexec.internal.base.Threads;
import dev.safeexec.internal.os.Capability;
import dev.safeexec.internal.os.Engine;
import dev.safeexec.internal.os.LaunchException;
import dev.safeexec.internal.os.Pollable;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * The operations on a run that block their caller. An interrupt stops the run and keeps the flag.
 *
 * <p>A platform thread waits in {@code poll} while things are happening, which saves a hand-off. An
 * interrupt cannot reach it there, so it waits in short slices, and leaves a long silence to the
 * engine's thread. A virtual thread always does the latter.
 */
public final class Waits {
  private static final long SLICE = 10 * MILLISECOND;
  private static final long LONG_SILENCE = SECOND;

  private final Run run;
  private final Engine engine;

  Waits(Run run, Engine engine) {
    this.run = run;
    this.engine = engine;
  }

  /**
   * Waits for the end, whether good or bad.
   *
   * @throws RunFailure if waiting on would be a deadlock
   */
  public Outcome awaitEnd() throws RunFailure {
    run.lock.lock();
    try {
      if (run.attended) {
        attend();
      }
      long since = run.now();
      Outcome outcome;
      while ((outcome = run.outcome()) == null) {
        if (Thread.currentThread().isInterrupted()) {
          return stop(Failure.interrupted());
        }
        pause(since, NEVER);
      }
      return outcome;
    } finally {
      run.lock.unlock();
    }
  }

  /** Waits for the end, but not past a moment. */
  void awaitEndUntil(long until) throws RunFailure {
    run.lock.lock();
    try {
      long since = run.now();
      while (run.outcome() == null && run.now() < until) {
        pause(since, until);
      }
    } finally {
      run.lock.unlock();
    }
  }

  /** As {@link #awaitEnd}, but unread output is dropped rather than waited for. */
  public Outcome drain() throws RunFailure {
    run.lock.lock();
    try {
      run.closer = Thread.currentThread();
      run.advance();
      return awaitEnd();
    } finally {
      run.lock.unlock();
    }
  }

  /** Stops the run for that reason, and waits for its end even if interrupted. */
  public Outcome stop(Failure why) {
    run.lock.lock();
    try {
      if (run.outcome() == null) {
        run.closer = Thread.currentThread();
        for (SinkCopier copier : run.copiers) {
          copier.excuseIfCaller();
        }
        run.abort(why);
        yieldLeases();
        run.advance();
      }
      Outcome outcome;
      while ((outcome = run.outcome()) == null) {
        run.changed.awaitUninterruptibly();
      }
      return outcome;
    } finally {
      run.lock.unlock();
    }
  }

  /** Stops the run, and returns the exception for a failure that counts even if it had ended. */
  public RunFailure fail(Failure why) {
    return new RunFailure(stop(why).failedBy(why));
  }

  private void attend() {
    @Nullable Pollable[] items = new Pollable[run.ports.size()];
    long lastEvent = run.now();
    long next = run.advance();
    while (run.attended && !Thread.currentThread().isInterrupted()) {
      long now = run.now();
      if (now - lastEvent > LONG_SILENCE && canHandOver()) {
        break;
      }
      for (int i = 0; i < items.length; i++) {
        items[i] = run.ports.get(i).wanted();
      }
      poll(items, Math.max(0, Math.min(SLICE, next - now)));
      for (int i = 0; i < items.length; i++) {
        if (items[i] != null) {
          lastEvent = run.now();
          run.ports.get(i).serveIfWanted();
        }
      }
      next = run.advance();
    }
    run.attended = false;
    run.advance();
  }

  private boolean canHandOver() {
    try {
      engine.prepareToWatch();
      return true;
    } catch (LaunchException shortage) {
      return false;
    }
  }

  boolean canPoll() {
    return engine.has(Capability.CALLER_WAITS) && !Threads.onVirtualThread();
  }

  /** Waits one slice for one pipe, and returns whether it became ready. Needs the lock. */
  boolean pollBriefly(Pollable pipe) {
    if (Thread.currentThread().isInterrupted()) {
      return false;
    }
    @Nullable Pollable[] items = {pipe};
    poll(items, SLICE);
    return items[0] != null;
  }

  private void poll(@Nullable Pollable[] items, long nanos) {
    IOException failure = null;
    run.lock.unlock();
    try {
      engine.awaitAny(items, nanos);
    } catch (IOException e) {
      failure = e;
    } finally {
      run.lock.lock();
    }
    if (failure != null) {
      run.abort(Failure.io(Failure.WHOLE, "waiting for it", failure));
    }
  }

  /** Waits for a change of state. It may return without one. Needs the lock. */
  @SuppressWarnings("WaitNotInLoop") // Each caller has the loop.
  void pause(long waitingSince, long until) throws RunFailure {
    failIfInterrupted();
    if (yieldLeases()) {
      return;
    }
    long now = run.now();
    long wake = Math.min(until, failIfDeadlocked(waitingSince, now));
    try {
      if (wake == NEVER) {
        run.changed.await();
      } else {
        var unused = run.changed.awaitNanos(wake - now);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  /**
   * Hands the pipes that this thread was reading back to the engine. Returns whether it had any.
   */
  boolean yieldLeases() {
    boolean any = false;
    for (Outlet outlet : run.outlets) {
      any |= outlet.backlog != null && outlet.backlog.yieldLease();
    }
    if (any) {
      run.advance();
    }
    return any;
  }

  /** Returns when this thread's wait would become a deadlock, if it has not yet. */
  private long failIfDeadlocked(long waitingSince, long now) throws RunFailure {
    long earliest = NEVER;
    for (Outlet outlet : run.outlets) {
      Backlog backlog = outlet.backlog;
      long deadlockAt = backlog == null ? NEVER : backlog.deadlockAt(waitingSince);
      if (backlog != null && now >= deadlockAt) {
        throw new RunFailure(run.snapshot(false).failedBy(backlog.deadlock()));
      }
      earliest = Math.min(earliest, deadlockAt);
    }
    return earliest;
  }

  /**
   * Checks on a thread that has waited that long for the run by some other means.
   *
   * @return whether the thread holds a stream, and so should check again
   */
  public boolean checkOutsideWait(long waitedNanos) throws RunFailure {
    run.lock.lock();
    try {
      long now = run.now();
      failIfDeadlocked(Math.max(0, now - waitedNanos), now);
      boolean holdsStream = false;
      for (Outlet outlet : run.outlets) {
        holdsStream |= outlet.backlog != null && outlet.backlog.isClaimedByCaller();
      }
      return holdsStream && run.outcome() == null;
    } finally {
      run.lock.unlock();
    }
  }

  void failIfInterrupted() throws RunFailure {
    if (Thread.currentThread().isInterrupted() && run.outcome() == null) {
      throw fail(Failure.interrupted());
    }
  }
}
