package dev.safeexec.pool;

import dev.safeexec.internal.base.Alarm;
import dev.safeexec.internal.base.Clock;
import dev.safeexec.testing.Await;
import dev.safeexec.testing.ManualClock;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;

/** A clock that moves only when told to, so that on any machine a task takes no time at all. */
final class StoppedClock implements Clock {
  private final AtomicLong now = new AtomicLong();
  private final AtomicLong readings = new AtomicLong();
  private final ManualClock alarms = new ManualClock();

  void advance(Duration time) {
    now.addAndGet(time.toNanos());
    alarms.advance(time);
  }

  /** Advances, and returns once the pool has looked at the new time more than once. */
  void advanceAndAwaitReading(Duration time) {
    advance(time);
    long before = readings.get();
    Await.until("a look at the clock", () -> readings.get() > before + 1);
  }

  @Override
  public long nanoTime() {
    readings.incrementAndGet();
    return now.get();
  }

  @Override
  public Alarm newAlarm(Runnable task) {
    return alarms.newAlarm(task);
  }
}
