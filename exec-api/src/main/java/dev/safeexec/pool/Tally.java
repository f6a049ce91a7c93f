package dev.safeexec.pool;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.DoubleAdder;
import java.util.concurrent.atomic.LongAdder;

/** A pool's running totals. Thread-safe. */
final class Tally {
  static final long BRISK_NANOS = 150_000;

  final LongAdder completed = new LongAdder();
  final LongAdder failed = new LongAdder();
  final LongAdder timedOut = new LongAdder();
  final LongAdder cancelled = new LongAdder();

  // A long of nanoseconds would overflow in months when a thousand tasks are always waiting.
  private final DoubleAdder waitNanos = new DoubleAdder();
  private final LongAdder runNanos = new LongAdder();
  private final LongAdder answered = new LongAdder();

  private volatile boolean brisk;

  void answered(long waited, long ran) {
    waitNanos.add((double) waited);
    runNanos.add(ran);
    answered.increment();
    boolean quick = waited + ran < BRISK_NANOS;
    if (brisk != quick) {
      brisk = quick;
    }
  }

  /** Whether the latest answer came within a few thread wake-ups of its submission. */
  boolean brisk() {
    return brisk;
  }

  PoolStats snapshot(List<Long> workers, int busy, int queued, int restarts) {
    long count = Math.max(1, answered.sum());
    return new PoolStats(
        workers,
        busy,
        queued,
        completed.sum(),
        failed.sum(),
        timedOut.sum(),
        cancelled.sum(),
        restarts,
        Duration.ofNanos((long) (waitNanos.sum() / count)),
        Duration.ofNanos(runNanos.sum() / count));
  }
}
