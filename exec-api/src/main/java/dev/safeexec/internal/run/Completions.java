package dev.safeexec.internal.run;

import dev.safeexec.internal.base.Threads;
import dev.safeexec.internal.base.Times;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/**
 * Runs tasks that may call the user's code, such as completing a future. One thread serves a burst
 * of quick tasks; more join when slow ones hold up the queue.
 */
public final class Completions {
  private static final long PATIENCE = 50 * Times.MILLISECOND;

  private record Queued(Runnable task, long since) {}

  // All are guarded by QUEUE.
  private static final ArrayDeque<Queued> QUEUE = new ArrayDeque<>();
  private static int threads;
  private static boolean watching;

  private Completions() {}

  /** Queues the task, and returns at once. */
  public static void run(Runnable task) {
    synchronized (QUEUE) {
      QUEUE.add(new Queued(task, System.nanoTime()));
      if (threads == 0) {
        addThreads(1);
      } else {
        watch();
      }
    }
  }

  private static void addThreads(int count) {
    for (int i = 0; i < count; i++) {
      Threads.execute(Completions::serve);
      threads++;
    }
  }

  private static void watch() {
    if (!watching) {
      watching = true;
      var unused = Threads.schedule(Completions::review, PATIENCE);
    }
  }

  private static void review() {
    synchronized (QUEUE) {
      watching = false;
      Queued oldest = QUEUE.peek();
      if (oldest != null) {
        watch();
        if (System.nanoTime() - oldest.since >= PATIENCE) {
          addThreads(Math.min(Math.max(1, threads), QUEUE.size()));
        }
      }
    }
  }

  private static void serve() {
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

  private static @Nullable Runnable take() {
    synchronized (QUEUE) {
      Queued next = QUEUE.poll();
      if (next == null) {
        threads--;
        return null;
      }
      return next.task;
    }
  }
}
