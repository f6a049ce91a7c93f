package dev.safeexec.internal.run;

import dev.safeexec.internal.base.Threads;
import dev.safeexec.internal.base.Times;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The shutdown hook. It is registered only while there is a run to stop, or one is starting. */
final class Shutdown implements Runnable {
  /** A launch can block for good, in opening a FIFO, and must not keep the JVM alive. */
  private static final long LAUNCH_PATIENCE_MILLIS = 2000;

  // All are guarded by RUNS.
  private static final Set<Run> RUNS = new HashSet<>();
  private static int launching;
  private static @Nullable Thread hook;

  private Shutdown() {}

  /**
   * Announces a launch, which the hook will wait for. Returns false if shutdown has begun, since
   * commands that other hooks run are theirs to stop. Otherwise {@link #launched} must follow.
   */
  static boolean launching() {
    synchronized (RUNS) {
      try {
        if (hook == null) {
          Thread thread = Threads.create("shutdown", new Shutdown());
          Runtime.getRuntime().addShutdownHook(thread);
          hook = thread;
        } else {
          // The JDK tells of a shutdown only by refusing to change the hooks.
          Runtime.getRuntime().removeShutdownHook(Thread.currentThread());
        }
      } catch (IllegalStateException shuttingDown) {
        return false;
      }
      launching++;
      return true;
    }
  }

  /** Ends a launch, and takes on its run if there is one. */
  static void launched(@Nullable Run run) {
    synchronized (RUNS) {
      launching--;
      if (run != null && run.outcome() == null) {
        RUNS.add(run);
      }
      RUNS.notifyAll();
      unregisterIfIdle();
    }
  }

  /** Lets go of a run whose outcome is set. */
  static void forget(Run run) {
    synchronized (RUNS) {
      RUNS.remove(run);
      unregisterIfIdle();
    }
  }

  private static void unregisterIfIdle() {
    if (hook != null && launching == 0 && RUNS.isEmpty()) {
      try {
        Runtime.getRuntime().removeShutdownHook(hook);
      } catch (IllegalStateException shuttingDown) {
        // It is already running.
      }
      hook = null;
    }
  }

  @Override
  public void run() {
    Failure why =
        Failure.of(
            Failure.Kind.STOPPED,
            "was stopped because the JVM is shutting down. keepDuringShutdown() would spare it.");
    List<Run> runs = awaitLaunches();
    for (Run run : runs) {
      run.requestStop(why);
    }
    for (Run run : runs) {
      run.waits.stop(why);
    }
  }

  private static List<Run> awaitLaunches() {
    long end = System.nanoTime() + LAUNCH_PATIENCE_MILLIS * Times.MILLISECOND;
    synchronized (RUNS) {
      try {
        while (launching > 0 && System.nanoTime() - end < 0) {
          RUNS.wait(LAUNCH_PATIENCE_MILLIS);
        }
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
      }
      return List.copyOf(RUNS);
    }
  }
}
