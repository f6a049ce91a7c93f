package dev.safeexec.internal.base;

import static dev.safeexec.internal.base.Times.MILLISECOND;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Runs tasks that may call the user's code, such as completing a future. One thread serves a burst
 * of quick tasks; more join when slow ones hold up the queue. A task that was accepted runs, even
 * if no thread can be started for a while.
 *
 * <p>A thread that has other duties can also run such a task itself, through a {@link Loan}. The
 * same watchdog then sees to those duties if the task gets stuck.
 */
public final class CallbackExecutor implements Executor {
  /** For the futures of runs. It has no bound, since a callback may wait for another run. */
  public static final CallbackExecutor SHARED = new CallbackExecutor(Integer.MAX_VALUE);

  private static final long PATIENCE = 50 * MILLISECOND;

  /** Shorter, since a lent thread's duties wait meanwhile. */
  private static final long LOAN_PATIENCE = 10 * MILLISECOND;

  /** Threads that finish nothing for this long may be waiting for a task that is queued. */
  private static final long DEADLOCK_NANOS = Times.SECOND;

  /** A queue of its own, because an {@link ArrayDeque} that fails to grow loses its contents. */
  private static final class Queued {
    final Runnable task;
    final long since = System.nanoTime();
    @Nullable Queued next;

    Queued(Runnable task) {
      this.task = task;
    }
  }

  private final int mostThreads;
  private final BooleanSupplier heldUpFromOutside;
  private final Runnable server = this::serve;

  @GuardedBy("this")
  private @Nullable Queued first;

  @GuardedBy("this")
  private @Nullable Queued last;

  @GuardedBy("this")
  private int waiting;

  @GuardedBy("this")
  private int threads;

  /** When one of the threads last came back for another task. */
  @GuardedBy("this")
  private long lastFinish;

  @GuardedBy("this")
  private final List<Loan> watchedLoans = new ArrayList<>();

  /** How many lent threads are stuck in a task, and have been relieved of their duties. */
  private final AtomicInteger relieved = new AtomicInteger();

  /** Open while tasks may be waiting, or a loan is watched. */
  @GuardedBy("this")
  private @Nullable Alarm watchdog;

  /** Takes the most threads to use at once. */
  public CallbackExecutor(int mostThreads) {
    this(mostThreads, () -> true);
  }

  /**
   * Takes a bound that yields to a deadlock: once no task has finished for a second, threads past
   * it are added one by one.
   *
   * @param heldUpFromOutside tells, without blocking, that stuck tasks will get on by themselves
   */
  public CallbackExecutor(int mostThreads, BooleanSupplier heldUpFromOutside) {
    this.mostThreads = mostThreads;
    this.heldUpFromOutside = heldUpFromOutside;
  }

  /**
   * Queues the task, and returns at once.
   *
   * @throws OutOfMemoryError if it was not accepted
   */
  @Override
  public synchronized void execute(Runnable task) {
    Queued queued = new Queued(task);
    if (watchdog == null) {
      reviewWithin(PATIENCE);
    }
    if (last == null) {
      first = queued;
    } else {
      last.next = queued;
    }
    last = queued;
    waiting++;
    if (threads == 0) {
      lastFinish = queued.since;
      addThreads(1);
    }
  }

  @GuardedBy("this")
  private void reviewWithin(long nanos) {
    if (watchdog == null) {
      watchdog = Clock.system().newAlarm(this::review);
    }
    watchdog.ringWithin(nanos);
  }

  @GuardedBy("this")
  private void addThreads(int count) {
    try {
      for (int i = 0; i < count; i++) {
        Threads.execute(server);
        threads++;
      }
    } catch (OutOfMemoryError shortage) {
      // The watchdog tries again.
    }
  }

  private synchronized void review() {
    for (int i = watchedLoans.size() - 1; i >= 0; i--) {
      if (!watchedLoans.get(i).review()) {
        watchedLoans.remove(i);
      }
    }
    if (first == null && watchedLoans.isEmpty()) {
      Objects.requireNonNull(watchdog).close();
      watchdog = null;
      return;
    }
    reviewWithin(watchedLoans.isEmpty() ? PATIENCE : LOAN_PATIENCE);
    long now = System.nanoTime();
    if (first == null || now - first.since < PATIENCE) {
      return;
    }
    if (threads < mostThreads) {
      addThreads(Math.min(Math.min(Math.max(1, threads), waiting), mostThreads - threads));
    } else if (now - lastFinish >= DEADLOCK_NANOS && !heldUpFromOutside.getAsBoolean()) {
      addThreads(1);
    }
  }

  private void serve() {
    for (Runnable task = take(false); task != null; task = take(true)) {
      try {
        task.run();
      } catch (RuntimeException | Error e) {
        Threads.report(e);
      }
      // One task's interrupt must not cancel what the next one runs.
      Thread.interrupted();
    }
  }

  private synchronized @Nullable Runnable take(boolean finishedOne) {
    if (finishedOne) {
      lastFinish = System.nanoTime();
    }
    Queued taken = first;
    if (taken == null) {
      threads--;
      return null;
    }
    first = taken.next;
    last = first == null ? null : last;
    waiting--;
    return taken.task;
  }

  /** Whether a lent thread is stuck now, so that further tasks are better queued. */
  public boolean hasStuckLoan() {
    return relieved.get() > 0;
  }

  /**
   * Lets a thread with other duties run tasks itself, for which a hand-over would cost more than
   * most of them do. One thread at a time may use it.
   */
  public final class Loan {
    private final Runnable relief;

    /** Odd while a task is running, and the thread still has its duties. */
    private final AtomicLong turn = new AtomicLong();

    private volatile boolean watched;

    // Both guarded by the executor.
    private long seen;
    private boolean reliefOwed;

    /** Takes what passes the duties to a new thread. It must be quick, and safe to try again. */
    public Loan(Runnable relief) {
      this.relief = relief;
    }

    /**
     * Runs a task, and returns whether the caller still has its duties.
     *
     * @throws OutOfMemoryError if the task, which may throw nothing else, has to be run again
     */
    public boolean run(Runnable task) {
      long mine = turn.incrementAndGet();
      try {
        if (!watched) {
          watch();
        }
        task.run();
      } catch (OutOfMemoryError shortage) {
        if (end(mine)) {
          throw shortage;
        }
        return false;
      }
      return end(mine);
    }

    private boolean end(long mine) {
      Thread.interrupted(); // The task may have left the flag set.
      boolean kept = turn.compareAndSet(mine, mine + 1);
      if (!kept) {
        relieved.decrementAndGet();
      }
      return kept;
    }

    private void watch() {
      synchronized (CallbackExecutor.this) {
        if (!watched) {
          reviewWithin(LOAN_PATIENCE);
          watchedLoans.add(this);
          seen = -1;
          watched = true;
        }
      }
    }

    /** Relieves a thread that is in the same task as last time. False if it has been idle. */
    private boolean review() {
      // Cleared first, so that a task which begins now is either seen here or asks to be watched.
      watched = false;
      long now = turn.get();
      boolean unchanged = now == seen;
      if (unchanged && now % 2 == 0 && !reliefOwed) {
        return false;
      }
      watched = true;
      seen = now;
      if (unchanged && now % 2 == 1 && turn.compareAndSet(now, now + 1)) {
        relieved.incrementAndGet();
        reliefOwed = true;
      }
      if (reliefOwed) {
        relief.run();
        reliefOwed = false;
      }
      return true;
    }
  }
}
