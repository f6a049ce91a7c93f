package dev.safeexec.internal.base;

/** The source of time for deadlines. Tests have one that they advance by hand. */
public interface Clock {
  /** Returns the real one. */
  static Clock system() {
    return SystemClock.INSTANCE;
  }

  /** As {@link System#nanoTime}. */
  long nanoTime();

  /**
   * Returns an alarm that is not set yet. The task must be short, and safe to run again: if it runs
   * out of memory or threads, it is tried again a moment later.
   *
   * @throws OutOfMemoryError if there is no memory or thread for it now
   */
  Alarm newAlarm(Runnable task);
}
