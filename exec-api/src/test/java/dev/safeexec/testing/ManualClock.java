package dev.safeexec.testing;

import dev.safeexec.internal.base.Alarm;
import dev.safeexec.internal.base.Clock;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;

/**
 * The real clock, plus however far a test has skipped ahead. A test sets a deadline of hours, waits
 * for the state that it needs, and then skips to the deadline.
 */
public final class ManualClock implements Clock {
  private final AtomicLong skipped = new AtomicLong();
  private final Set<Alarm> alarms = ConcurrentHashMap.newKeySet();

  /** Skips ahead, and rings every open alarm so that its owner looks at the time again. */
  public void advance(Duration time) {
    skipped.addAndGet(time.toNanos());
    alarms.forEach(alarm -> alarm.ringWithin(0));
  }

  @Override
  public long nanoTime() {
    return System.nanoTime() + skipped.get();
  }

  @Override
  public Alarm newAlarm(Runnable task) {
    Alarm real = Clock.system().newAlarm(task);
    alarms.add(real);
    return real;
  }
}
