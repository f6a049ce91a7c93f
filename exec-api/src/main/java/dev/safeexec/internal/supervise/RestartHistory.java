package dev.safeexec.internal.supervise;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.safeexec.internal.base.Times;
import java.util.ArrayDeque;

/** One slot's recent restarts, and what its {@link RestartPolicy} makes of them. Thread-safe. */
final class RestartHistory {
  private final RestartPolicy policy;

  @GuardedBy("this")
  private final ArrayDeque<Long> restartTimes = new ArrayDeque<>();

  @GuardedBy("this")
  private long nextDelay;

  RestartHistory(RestartPolicy policy) {
    this.policy = policy;
  }

  /** Pays for one restart at this reading of the clock, or returns false if the budget is spent. */
  synchronized boolean spend(long now) {
    long window = Times.nanos(policy.window());
    while (!restartTimes.isEmpty() && now - restartTimes.getFirst() >= window) {
      restartTimes.removeFirst();
    }
    return restartTimes.size() < policy.budget() && restartTimes.add(now);
  }

  /** Forgets all restarts so far, since a member of this slot has shown that the code is sound. */
  synchronized void forgive() {
    restartTimes.clear();
    nextDelay = 0;
  }

  /**
   * Returns how many nanoseconds to wait before replacing a member that died.
   *
   * @param readyNanos how long it had been ready
   */
  synchronized long delay(long readyNanos) {
    long most = Times.nanos(policy.maxDelay());
    long delay = readyNanos >= most ? 0 : nextDelay;
    long doubled = delay > most / 2 ? most : 2 * delay;
    nextDelay = Math.min(Math.max(doubled, Times.nanos(policy.firstDelay())), most);
    return delay;
  }
}
