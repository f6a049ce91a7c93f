package dev.safeexec.testing;

import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.locks.LockSupport;

/** Waits for conditions that have no event to block on. */
public final class Await {
  /** Long enough for a busy machine. */
  public static final Duration PATIENCE = Duration.ofSeconds(20);

  private Await() {}

  /** Returns once the condition holds, or fails. */
  public static void until(String what, Callable<Boolean> condition) {
    until(what, PATIENCE, condition);
  }

  /** Returns once the condition holds, or fails after the limit. */
  public static void until(String what, Duration limit, Callable<Boolean> condition) {
    empty("still waiting for", limit, () -> condition.call() ? List.of() : List.of(what));
  }

  /** Returns once nothing is left, or fails after the limit and lists what is. */
  public static void empty(String what, Duration limit, Callable<Collection<?>> remaining) {
    long start = System.nanoTime();
    for (long pause = 1; ; pause = Math.min(pause * 2, 32)) {
      boolean last = since(start).compareTo(limit) > 0;
      Collection<?> left;
      try {
        left = remaining.call();
      } catch (Exception e) {
        throw new AssertionError(what, e);
      }
      if (left.isEmpty()) {
        return;
      }
      if (last) {
        throw new AssertionError("After " + limit.toMillis() + " ms, " + what + ": " + left);
      }
      LockSupport.parkNanos(pause * 1_000_000);
    }
  }

  /** Lets time pass, for tests of what must or must not happen meanwhile. */
  public static void elapse(Duration time) {
    long start = System.nanoTime();
    while (since(start).compareTo(time) < 0) {
      LockSupport.parkNanos(time.minus(since(start)).toNanos());
    }
  }

  /** Returns the time since a reading of {@link System#nanoTime}. */
  public static Duration since(long start) {
    return Duration.ofNanos(System.nanoTime() - start);
  }
}
