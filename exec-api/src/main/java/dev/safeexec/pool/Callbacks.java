package dev.safeexec.pool;

import dev.safeexec.internal.base.Threads;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Lets a lane's thread complete futures itself, though their callbacks may block.
 *
 * <p>Passing each result to another thread would cost more than a short task does. Instead a timer
 * looks in while results are flowing, and if the thread is stuck in one callback, the lane moves to
 * a new thread and the old one is left to that callback.
 */
final class Callbacks {
  private static final long PATIENCE_NANOS = 10_000_000;

  private final Runnable rescue;

  /** Odd while a callback may be running. */
  private final AtomicLong turn = new AtomicLong();

  private final AtomicBoolean watched = new AtomicBoolean();

  Callbacks(Runnable rescue) {
    this.rescue = rescue;
  }

  /** Publishes a job's outcome, and returns whether the lane is still this thread's. */
  boolean publish(Job<?> job) {
    long mine = turn.incrementAndGet();
    watch(mine);
    job.publish();
    Thread.interrupted(); // A callback may leave the flag set.
    return turn.compareAndSet(mine, mine + 1);
  }

  private void watch(long seen) {
    if (!watched.get() && watched.compareAndSet(false, true)) {
      var unused = Threads.schedule(() -> lookIn(seen), PATIENCE_NANOS);
    }
  }

  private void lookIn(long seen) {
    if (seen % 2 == 1 && turn.compareAndSet(seen, seen + 1)) {
      rescue.run();
    }
    watched.set(false);
    long now = turn.get();
    if (now != seen) {
      watch(now);
    }
  }
}
