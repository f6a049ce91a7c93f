package dev.safeexec.internal.base;

import static dev.safeexec.internal.base.Times.MILLISECOND;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import java.util.ArrayDeque;
import java.util.Objects;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/**
 * Runs tasks that may call the user's code, such as completing a future. One thread serves a burst
 * of quick tasks; more join when slow ones hold up the queue. A task that was accepted runs, even
 * if no thread can be started for a while.
 */
public final class CallbackExecutor implements Executor {
  /** For the futures of runs. It has no bound, since a callback may wait for another run. */
  public static final CallbackExecutor SHARED = new CallbackExecutor(Integer.MAX_VALUE);

  private static final long PATIENCE = 50 * MILLISECOND;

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
  private final Runnable server = this::serve;

  @GuardedBy("this")
  private @Nullable Queued first;

  @GuardedBy("this")
  private @Nullable Queued last;

  @GuardedBy("this")
  private int waiting;

  @GuardedBy("this")
  private int threads;

  /** Open while tasks may be waiting. */
  @GuardedBy("this")
  private @Nullable Alarm watchdog;

  /** Takes the most threads to use at once. */
  public CallbackExecutor(int mostThreads) {
    this.mostThreads = mostThreads;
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
      watchdog = Clock.system().newAlarm(this::review);
      watchdog.ringWithin(PATIENCE);
    }
    if (last == null) {
      first = queued;
    } else {
      last.next = queued;
    }
    last = queued;
    waiting++;
    if (threads == 0) {
      addThreads(1);
    }
  }

  @GuardedBy("this")
  private void addThreads(int count) {
    try {
      for (int i = 0; i < count && threads < mostThreads; i++) {
        Threads.execute(server);
        threads++;
      }
    } catch (OutOfMemoryError shortage) {
      // The watchdog tries again.
    }
  }

  private synchronized void review() {
    Alarm alarm = Objects.requireNonNull(watchdog);
    if (first == null) {
      alarm.close();
      watchdog = null;
      return;
    }
    alarm.ringWithin(PATIENCE);
    if (System.nanoTime() - first.since >= PATIENCE) {
      addThreads(Math.min(Math.max(1, threads), waiting));
    }
  }

  private void serve() {
    for (Runnable task = take(); task != null; task = take()) {
      try {
        task.run();
      } catch (RuntimeException | Error e) {
        Threads.report(e);
      }
      // One task's interrupt must not cancel what the next one runs.
      Thread.interrupted();
    }
  }

  private synchronized @Nullable Runnable take() {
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
}
