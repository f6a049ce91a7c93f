package dev.safeexec.internal.supervise;

import dev.safeexec.internal.base.Times;
import java.util.ArrayDeque;

/** One slot's recent deaths, and what its {@link RestartPolicy} makes of them. Thread-safe. */
final class Deaths {
  private final RestartPolicy policy;
  private final ArrayDeque<Long> restarts = new ArrayDeque<>(); // Guarded by this.
  private long nextDelay; // Guarded by this.

  Deaths(RestartPolicy policy) {
    this.policy = policy;
  }

  /** Pays for one restart at this reading of the clock, or returns false if the budget is spent. */
  synchronized boolean spend(long now) {
    while (!restarts.isEmpty() && now - restarts.getFirst() >= Times.nanos(policy.window())) {
      restarts.removeFirst();
    }
    return restarts.size() < policy.budget() && restarts.add(now);
  }

  /** Forgets all deaths so far, since a JVM of this slot has shown that the code is sound. */
  synchronized void forgive() {
    restarts.clear();
    nextDelay = 0;
  }

  /**
   * Returns how many nanoseconds to wait before replacing a JVM that died.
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
