package dev.safeexec.lifecycle;

import dev.safeexec.engine.Threads;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The shutdown hook. It is registered only while there is a run to stop. */
final class Shutdown implements Runnable {
  // Both are guarded by RUNS.
  private static final Set<Run> RUNS = new HashSet<>();
  private static @Nullable Thread hook;

  private Shutdown() {}

  /** The JDK tells only by refusing to change the hooks. */
  static boolean hasBegun() {
    return !unregister(Thread.currentThread());
  }

  private static boolean unregister(Thread thread) {
    try {
      Runtime.getRuntime().removeShutdownHook(thread);
      return true;
    } catch (IllegalStateException shuttingDown) {
      return false;
    }
  }

  /** Takes on a run whose launch began before shutdown. Needs the run's lock. */
  static void register(Run run) {
    boolean tooLate;
    synchronized (RUNS) {
      RUNS.add(run);
      try {
        if (hook == null) {
          hook = Threads.create("shutdown", new Shutdown());
          Runtime.getRuntime().addShutdownHook(hook);
        }
        tooLate = hasBegun();
      } catch (IllegalStateException shuttingDown) {
        tooLate = true;
      }
    }
    if (tooLate) {
      run.abort(failure());
    }
  }

  static void forget(Run run) {
    synchronized (RUNS) {
      if (RUNS.remove(run) && RUNS.isEmpty() && hook != null) {
        unregister(hook);
        hook = null;
      }
    }
  }

  private static Failure failure() {
    return Failure.of(
        Failure.Kind.STOPPED,
        "was stopped because the JVM is shutting down. keepDuringShutdown() would spare it.");
  }

  @Override
  public void run() {
    List<Run> runs;
    synchronized (RUNS) {
      runs = List.copyOf(RUNS);
    }
    for (Run run : runs) {
      run.requestStop(failure());
    }
    for (Run run : runs) {
      run.waits.stop(failure());
    }
  }
}
