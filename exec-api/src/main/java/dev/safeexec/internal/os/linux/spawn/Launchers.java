package dev.safeexec.internal.os.linux.spawn;

import static dev.safeexec.internal.base.Times.MILLISECOND;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.safeexec.internal.base.Shortages;
import dev.safeexec.internal.base.Threads;
import dev.safeexec.internal.os.LaunchException;
import dev.safeexec.internal.os.linux.libc.Descriptors;
import dev.safeexec.internal.os.linux.tree.TreeRoot;
import dev.safeexec.internal.os.unix.Errno;
import java.util.ArrayList;
import java.util.LinkedList;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Threads that launch for others. Each stays until its children are gone, because the kernel sends
 * a child's parent-death signal when the thread that started it ends.
 */
final class Launchers {
  private static final int USUAL =
      Math.max(2, Math.min(8, Runtime.getRuntime().availableProcessors()));

  /** When no launch has been taken up for this long, as on a hung mount, a thread is added. */
  private static final long STUCK = 500 * MILLISECOND;

  private static final long IDLE = Threads.IDLE_MILLIS * MILLISECOND;

  private final @Nullable PrivateTable table;

  /** Bounds the descriptors that are in the table's socket. */
  private final Semaphore room = new Semaphore(32);

  /** Linked, as an ArrayDeque loses its content if it cannot grow. */
  @SuppressWarnings("JdkObsolete")
  @GuardedBy("this")
  private final LinkedList<Launch> queue = new LinkedList<>();

  @GuardedBy("this")
  private final List<Launcher> launchers = new ArrayList<>();

  @GuardedBy("this")
  private long lastProgress;

  /** Takes the table for its threads, or null to leave them in the JVM's. */
  Launchers(@Nullable PrivateTable table) {
    this.table = table;
  }

  /**
   * Has a launcher make the call. It is not interruptible: somebody must own the child once it
   * exists.
   *
   * @return false if there is no launcher and none can start
   */
  boolean run(Launch launch) throws LaunchException {
    room.acquireUninterruptibly();
    boolean interrupted = false;
    try {
      if (!submit(launch)) {
        return false;
      }
      while (!launch.isDone()) {
        LockSupport.parkNanos(this, STUCK);
        interrupted |= Thread.interrupted();
        if (!launch.isDone()) {
          unstick();
        }
      }
      return true;
    } finally {
      room.release();
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  private boolean submit(Launch launch) throws LaunchException {
    Launcher idle = null;
    synchronized (this) {
      for (int i = 0; i < launchers.size() && idle == null; i++) {
        idle = launchers.get(i).idle ? launchers.get(i) : null;
      }
      if (idle == null && launchers.size() < USUAL) {
        addLauncher();
      }
      if (launchers.isEmpty()) {
        return false;
      }
      enqueue(launch);
      if (idle != null) {
        idle.idle = false;
      }
    }
    if (idle != null) {
      LockSupport.unpark(idle.thread);
    }
    return true;
  }

  @GuardedBy("this")
  private void enqueue(Launch launch) throws LaunchException {
    lastProgress = queue.isEmpty() ? System.nanoTime() : lastProgress;
    queue.addLast(launch);
    try {
      if (table != null) {
        table.send(launch.streams);
      }
    } catch (LaunchException | RuntimeException | Error e) {
      queue.removeLast();
      throw e;
    }
  }

  private synchronized void unstick() {
    if (!queue.isEmpty() && (launchers.isEmpty() || System.nanoTime() - lastProgress >= STUCK)) {
      addLauncher();
    }
  }

  @GuardedBy("this")
  private void addLauncher() {
    Launcher launcher = null;
    try {
      launcher = new Launcher();
      launchers.add(launcher);
      launcher.thread.start();
      lastProgress = System.nanoTime();
    } catch (OutOfMemoryError shortage) {
      launchers.remove(launcher);
    }
  }

  private final class Launcher implements Runnable {
    final Thread thread = Threads.create("launcher", this);

    /** Those that may be alive. Only this thread uses it. */
    private final ArrayList<TreeRoot> children = new ArrayList<>();

    private final int[] sources = {-1, -1, -1};
    private boolean received;

    /** Why this thread must not launch. */
    private @Nullable Throwable unfit;

    /** Guarded by the outer object. */
    boolean idle;

    @Override
    public void run() {
      try {
        if (table != null) {
          table.enter();
        }
      } catch (LaunchException | RuntimeException | Error e) {
        unfit = e;
      }
      long busyAt = System.nanoTime();
      while (true) {
        try {
          Launch launch = take();
          if (launch != null) {
            serve(launch);
            busyAt = System.nanoTime();
          }
          if ((unfit != null || System.nanoTime() - busyAt >= IDLE) && retire()) {
            return;
          }
          if (launch == null) {
            Thread.interrupted();
            LockSupport.parkNanos(this, IDLE);
          }
        } catch (OutOfMemoryError shortage) {
          Shortages.pause();
        }
      }
    }

    private @Nullable Launch take() {
      closeSources();
      synchronized (Launchers.this) {
        Launch launch = queue.peekFirst();
        idle = launch == null;
        if (launch != null) {
          received = table == null || table.receive(launch.streams, sources);
          queue.removeFirst();
          lastProgress = System.nanoTime();
        }
        return launch;
      }
    }

    private void serve(Launch launch) {
      int result = -Errno.EMFILE;
      Throwable failure = unfit;
      try {
        if (unfit == null && received) {
          if (children.size() % 64 == 63) {
            forgetReaped();
          }
          children.add(launch.root);
          result = table == null ? launch.inSharedTable() : launch.inPrivateTable(sources);
          if (result < 0) {
            children.remove(children.size() - 1);
          }
        }
        closeSources();
      } catch (LaunchException | RuntimeException | Error e) {
        failure = e;
      }
      synchronized (Launchers.this) {
        // Before the caller wakes, so that its next launch does not start another thread.
        idle = queue.isEmpty();
      }
      launch.complete(result, failure);
    }

    private void closeSources() {
      for (int stream = 0; stream < sources.length; stream++) {
        sources[stream] = Descriptors.close(sources[stream]);
      }
    }

    private void forgetReaped() {
      for (int i = children.size() - 1; i >= 0; i--) {
        if (!children.get(i).holdsPid()) {
          children.remove(i);
        }
      }
    }

    private boolean retire() {
      closeSources();
      forgetReaped();
      synchronized (Launchers.this) {
        return children.isEmpty() && queue.isEmpty() && launchers.remove(this);
      }
    }
  }
}
