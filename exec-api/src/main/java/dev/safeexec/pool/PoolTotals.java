package dev.safeexec.pool;

import dev.safeexec.fork.ForkTimeoutException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.DoubleAdder;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/** A pool's running totals. Thread-safe. */
final class PoolTotals {
  /** An answer that comes this soon after its submission is worth spinning for. */
  static final long QUICK_NANOS = 150_000;

  // Not adders, which may allocate: a task's end is counted even while the heap is full.
  private final AtomicLong completed = new AtomicLong();
  private final AtomicLong failed = new AtomicLong();
  private final AtomicLong timedOut = new AtomicLong();
  final AtomicLong cancelled = new AtomicLong();

  // A long of nanoseconds would overflow in months when a thousand tasks are always waiting.
  private final DoubleAdder waitNanos = new DoubleAdder();
  private final LongAdder runNanos = new LongAdder();
  private final LongAdder answered = new LongAdder();

  private volatile boolean quick;

  /** Returns the total that counts a task which ends with this failure, or with none. */
  AtomicLong totalFor(@Nullable Throwable failure) {
    if (failure == null) {
      return completed;
    }
    if (failure instanceof ForkTimeoutException) {
      return timedOut;
    }
    return failure instanceof CancellationException ? cancelled : failed;
  }

  void answered(long waited, long ran) {
    waitNanos.add((double) waited);
    runNanos.add(ran);
    answered.increment();
    boolean soon = waited + ran < QUICK_NANOS;
    if (quick != soon) {
      quick = soon;
    }
  }

  /** Whether the latest answer came within {@link #QUICK_NANOS}. */
  boolean answersAreQuick() {
    return quick;
  }

  PoolStats snapshot(List<Long> workers, int busy, int queued, int restarts) {
    long count = Math.max(1, answered.sum());
    return new PoolStats(
        workers,
        busy,
        queued,
        completed.get(),
        failed.get(),
        timedOut.get(),
        cancelled.get(),
        restarts,
        Duration.ofNanos((long) (waitNanos.sum() / count)),
        Duration.ofNanos(runNanos.sum() / count));
  }
}
