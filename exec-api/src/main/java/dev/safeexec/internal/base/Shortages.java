package dev.safeexec.internal.base;

import static dev.safeexec.internal.base.Times.MILLISECOND;

import java.util.concurrent.locks.LockSupport;

/**
 * Waits out a shortage of heap or threads, both of which the JVM reports as {@link
 * OutOfMemoryError}. Other code in the JVM may be the cause, and may soon let go.
 */
public final class Shortages {
  /** The time between attempts. */
  public static final long RETRY_NANOS = 50 * MILLISECOND;

  private Shortages() {}

  /** Loads this class, which could not be done once it is needed. */
  static void prepare() {}

  /** Runs a task that is safe to repeat, until it gets through without running out. */
  public static void outlast(Runnable task) {
    while (true) {
      try {
        task.run();
        return;
      } catch (OutOfMemoryError shortage) {
        pause();
      }
    }
  }

  /** Sleeps between two attempts. It allocates nothing, and keeps the interrupt flag. */
  public static void pause() {
    boolean interrupted = Thread.interrupted();
    LockSupport.parkNanos(RETRY_NANOS);
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }
}
