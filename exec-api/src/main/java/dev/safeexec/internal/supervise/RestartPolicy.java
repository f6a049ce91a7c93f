package dev.safeexec.internal.supervise;

import java.time.Duration;

/**
 * How the JVM of one slot is replaced when it dies.
 *
 * @param budget how many replacements the slot may have within any one {@code window}
 * @param window the sliding window of the budget
 * @param firstDelay the wait after the second death in a row, which then doubles; the first death
 *     costs no wait
 * @param maxDelay the longest wait; a JVM that stays ready for this long ends the row
 */
public record RestartPolicy(int budget, Duration window, Duration firstDelay, Duration maxDelay) {}
