package dev.safeexec.cluster;

/** Runs the user's callbacks. */
final class Callbacks {
  private static final ThreadLocal<Boolean> INSIDE = new ThreadLocal<>();

  private Callbacks() {}

  /** A failure is reported as an uncaught one would be, and the cluster carries on. */
  static void run(Runnable callback) {
    INSIDE.set(true);
    try {
      callback.run();
    } catch (RuntimeException | Error e) {
      Thread thread = Thread.currentThread();
      thread.getUncaughtExceptionHandler().uncaughtException(thread, e);
    } finally {
      INSIDE.remove();
    }
  }

  /** Whether the caller is a callback, which must not wait for callbacks to finish. */
  static boolean inside() {
    return INSIDE.get() != null;
  }
}
