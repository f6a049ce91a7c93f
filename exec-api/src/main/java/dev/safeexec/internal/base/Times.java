package dev.safeexec.internal.base;

import java.time.Duration;
import java.util.concurrent.TimeUnit;

/** Times in nanoseconds, in which "never" compares as later than any other. */
public final class Times {
  public static final long NEVER = Long.MAX_VALUE;
  public static final long MILLISECOND = 1_000_000;
  public static final long SECOND = 1_000_000_000;

  private Times() {}

  /** Adds two values that are not negative, without overflow. */
  public static long after(long moment, long nanos) {
    long sum = moment + nanos;
    return sum < 0 ? NEVER : sum;
  }

  /** Converts a duration, of which a very long one becomes {@link #NEVER}. */
  public static long nanos(Duration duration) {
    return TimeUnit.NANOSECONDS.convert(duration);
  }

  /** Returns what remains of a timeout that began at {@code start}, by {@link System#nanoTime}. */
  public static long left(long timeout, long start) {
    return timeout == NEVER || timeout <= 0 ? timeout : timeout - (System.nanoTime() - start);
  }
}
