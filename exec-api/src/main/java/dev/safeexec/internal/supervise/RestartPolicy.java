package dev.safeexec.internal.supervise;

import java.time.Duration;

/**
 * How the member of one slot is replaced when it dies.
 *
 * @param budget how many replacements the slot may have within any one {@code window}
 * @param window the sliding window of the budget
 * @param firstDelay the wait after the second death in a row, which then doubles; the first death
 *     costs no wait
 * @param maxDelay the longest wait; a member that stays ready for this long ends the row
 */
public record RestartPolicy(int budget, Duration window, Duration firstDelay, Duration maxDelay) {
  /** Returns a policy with the default budget, 10 restarts a minute. */
  public static RestartPolicy backingOff(Duration firstDelay, Duration maxDelay) {
    return new RestartPolicy(10, Duration.ofMinutes(1), firstDelay, maxDelay);
  }

  /** Checks and applies a builder's {@code restartBudget}. */
  public RestartPolicy withBudget(int restarts, Duration within) {
    if (restarts < 0) {
      throw new IllegalArgumentException("restartBudget must be at least 0, not " + restarts + ".");
    }
    if (within.isNegative() || within.isZero()) {
      throw new IllegalArgumentException(
          "The window of restartBudget must be positive, not " + within + ".");
    }
    return new RestartPolicy(restarts, within, firstDelay, maxDelay);
  }
}
