package dev.safeexec.pool;

import static dev.safeexec.internal.base.Times.MILLISECOND;
import static dev.safeexec.internal.base.Times.NEVER;

/**
 * Times one task after another against {@code taskTimeout}, leaving out this JVM's own pauses.
 *
 * <p>A worker cannot deliver a large result while this JVM is suspended or collecting garbage, and
 * must not be blamed for that. So the pool waits in slices, and a slice that ends far too late
 * counts only for its intended length. One thread at a time may use it.
 */
final class TaskTimer {
  private static final long SLICE_NANOS = 100 * MILLISECOND;

  /** A thread that wakes this much too late was paused, and not just waiting for a core. */
  static final long PAUSE_NANOS = 100 * MILLISECOND;

  private final long timeout;
  private final long slice;
  private long used;
  private long lastLook;

  TaskTimer(long timeoutNanos) {
    this.timeout = timeoutNanos;
    this.slice = Math.min(SLICE_NANOS, Math.max(timeoutNanos / 4, MILLISECOND));
  }

  void start(long now) {
    used = 0;
    lastLook = now;
  }

  /** Returns how long the caller may wait before it must ask {@link #expired}. */
  long nextLook() {
    return timeout == NEVER ? NEVER : Math.min(slice, timeout - used);
  }

  boolean expired(long now) {
    long passed = now - lastLook;
    lastLook = now;
    used += passed > slice + PAUSE_NANOS ? slice : passed;
    return used >= timeout;
  }
}
