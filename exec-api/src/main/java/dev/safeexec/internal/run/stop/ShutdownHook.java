package dev.safeexec.internal.run.stop;

import static dev.safeexec.internal.base.Times.MILLISECOND;
import static dev.safeexec.internal.base.Times.SECOND;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.safeexec.internal.base.Alarm;
import dev.safeexec.internal.base.Clock;
import dev.safeexec.internal.base.Times;
import dev.safeexec.internal.run.outcome.Failure;
import dev.safeexec.internal.run.outcome.Outcome;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Stops the runs when the JVM shuts down. While the application's own hooks run, it spares the runs
 * that somebody is waiting for, since a server's hook may be waiting for those requests. It is
 * registered only while there are runs, and a moment longer.
 */
public final class ShutdownHook extends Thread {
  /** A run, as the hook sees it. */
  public interface Stoppable {
    /** Tells whether a thread or a future is waiting for it. */
    boolean isAwaited();

    /** Begins to stop it. */
    void requestStop(Failure why);

    /** Stops it, and waits for its end. */
    Outcome stop(Failure why);

    /** Returns the outcome, or null until it has ended. */
    @Nullable Outcome outcome();
  }

  /** A launch can block for good, on a dead network mount, and must not keep the JVM alive. */
  private static final long LAUNCH_PATIENCE = 2 * SECOND;

  /** Less than the 30 s after which Kubernetes kills, by the default grace. */
  private static final long HOOK_PATIENCE = 25 * SECOND;

  private static final long REVIEW_PERIOD = 400 * MILLISECOND;
  private static final Object LOCK = new Object();

  @GuardedBy("LOCK")
  private static @Nullable ShutdownHook registered;

  @GuardedBy("LOCK")
  private static final Set<Stoppable> RUNS = new HashSet<>();

  @GuardedBy("LOCK")
  private static int launching;

  @GuardedBy("LOCK")
  private OtherHooks otherHooks = OtherHooks.note(null);

  private final Alarm review;

  /** The thread that starts all hooks, and then waits for them. */
  private volatile @Nullable Thread starter;

  private ShutdownHook() {
    super(null, null, "safe-exec-shutdown", 0, false);
    setContextClassLoader(ShutdownHook.class.getClassLoader());
    review = Clock.system().newAlarm(new Review());
    review.ringWithin(REVIEW_PERIOD);
  }

  /**
   * Announces a launch, which the hook will wait for. Returns false if shutdown has begun, since
   * commands that other hooks run are theirs to stop. Otherwise {@link #launched} must follow.
   */
  public static boolean launching() {
    synchronized (LOCK) {
      try {
        if (registered == null) {
          ShutdownHook hook = new ShutdownHook();
          Runtime.getRuntime().addShutdownHook(hook);
          registered = hook;
        } else {
          registered.noteThreads();
        }
      } catch (IllegalStateException shuttingDown) {
        return false;
      }
      launching++;
      return true;
    }
  }

  /** Ends a launch, and takes on its run if there is one. If it throws, it may be repeated. */
  public static void launched(@Nullable Stoppable run) {
    synchronized (LOCK) {
      if (run != null && run.outcome() == null) {
        RUNS.add(run);
      }
      launching--;
      LOCK.notifyAll();
    }
  }

  /** Lets go of a run whose outcome is set. */
  public static void forget(Stoppable run) {
    synchronized (LOCK) {
      RUNS.remove(run);
    }
  }

  /** Throws IllegalStateException once shutdown has begun, when the hooks are alive already. */
  @GuardedBy("LOCK")
  private void noteThreads() {
    OtherHooks noted = OtherHooks.note(otherHooks);
    // The JDK tells of a shutdown only by refusing to change the hooks.
    Runtime.getRuntime().removeShutdownHook(Thread.currentThread());
    otherHooks = noted;
  }

  /** Keeps up with hooks that are made while a run lasts, and unregisters when there is none. */
  private final class Review implements Runnable {
    @Override
    public void run() {
      synchronized (LOCK) {
        try {
          if (registered == ShutdownHook.this && (launching > 0 || !RUNS.isEmpty())) {
            noteThreads();
            review.ringWithin(REVIEW_PERIOD);
            return;
          }
          Runtime.getRuntime().removeShutdownHook(ShutdownHook.this);
          registered = registered == ShutdownHook.this ? null : registered;
        } catch (IllegalStateException shuttingDown) {
          // The hook is already running.
        }
        review.close();
      }
    }
  }

  @Override
  public void start() {
    starter = Thread.currentThread();
    super.start();
  }

  @Override
  public void run() {
    Failure why =
        Failure.of(
            Failure.Kind.STOPPED,
            "was stopped because the JVM is shutting down. keepDuringShutdown() would spare it.");
    List<Stoppable> runs = awaitLaunches();
    List<Stoppable> spared = new ArrayList<>();
    for (Stoppable run : runs) {
      if (run.isAwaited()) {
        spared.add(run);
      } else {
        run.requestStop(why);
      }
    }
    awaitOtherHooks(spared);
    for (Stoppable run : spared) {
      run.requestStop(why);
    }
    for (Stoppable run : runs) {
      run.stop(why);
    }
  }

  private void awaitOtherHooks(List<Stoppable> spared) {
    long start = System.nanoTime();
    Thread starting = starter;
    // It parks only in joining a hook, by when it has started all of them.
    while (starting != null
        && starting.getState() != State.WAITING
        && Times.left(SECOND, start) > 0) {
      LockSupport.parkNanos(MILLISECOND);
    }
    List<Thread> hooks;
    synchronized (LOCK) {
      hooks = otherHooks.running();
    }
    while (hooks.stream().anyMatch(Thread::isAlive)
        && spared.stream().anyMatch(run -> run.outcome() == null)
        && Times.left(HOOK_PATIENCE, start) > 0) {
      LockSupport.parkNanos(10 * MILLISECOND);
    }
  }

  private static List<Stoppable> awaitLaunches() {
    long start = System.nanoTime();
    synchronized (LOCK) {
      try {
        while (launching > 0 && Times.left(LAUNCH_PATIENCE, start) > 0) {
          TimeUnit.NANOSECONDS.timedWait(LOCK, Times.left(LAUNCH_PATIENCE, start));
        }
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
      }
      return List.copyOf(RUNS);
    }
  }
}
