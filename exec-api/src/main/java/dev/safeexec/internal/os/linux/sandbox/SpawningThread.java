package dev.safeexec.internal.os.linux.sandbox;

import dev.safeexec.internal.base.Threads;
import dev.safeexec.internal.os.LaunchException;
import dev.safeexec.internal.os.linux.libc.Syscall;
import dev.safeexec.internal.os.linux.spawn.SpawnCall;
import dev.safeexec.internal.os.unix.Errno;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** The throwaway thread that makes one call to {@code posix_spawn}. */
final class SpawningThread implements Runnable {
  private static final int YIELDS = 50;
  private static final long PAUSE = 50_000;

  private final SpawnCall call;
  private final Gate gate;
  private final Thread caller = Thread.currentThread();

  private volatile int id;
  private volatile boolean prepared;
  private volatile boolean done;

  // Written before done.
  private int result;
  private @Nullable Throwable failure;

  SpawningThread(SpawnCall call, Gate gate) {
    this.call = call;
    this.gate = gate;
  }

  void start() throws LaunchException {
    try {
      Threads.create("confined-launch", this).start();
    } catch (OutOfMemoryError noThreads) {
      throw Errno.launchFailure(Errno.EAGAIN);
    }
  }

  /** Once restricted, this must not start a thread or run anything that could load a new file. */
  @Override
  public void run() {
    try {
      id = (int) Syscall.GETTID.call(0);
      gate.prepareThread();
      prepared = true;
      LockSupport.unpark(caller);
      result = call.invoke();
    } catch (ErrnoException | RuntimeException | Error e) {
      failure = e;
    } finally {
      done = true;
      LockSupport.unpark(caller);
    }
  }

  boolean isDone() {
    return done;
  }

  /** Waits until it is about to spawn, and returns false if it will not. */
  boolean awaitPrepared() {
    await(true);
    return prepared;
  }

  /** Waits for the spawn to end, and returns the pid, a negated errno, or 0 if none was made. */
  int awaitResult() {
    await(false);
    return result;
  }

  /** Not interruptible: somebody must own the child once it exists. */
  private void await(boolean orPrepared) {
    boolean interrupted = false;
    while (!done && !(orPrepared && prepared)) {
      LockSupport.park(this);
      interrupted |= Thread.interrupted();
    }
    if (interrupted) {
      caller.interrupt();
    }
  }

  /** Throws what kept it from spawning, if anything did. */
  void rethrowFailure() throws ErrnoException {
    if (failure instanceof ErrnoException e) {
      throw e;
    } else if (failure instanceof RuntimeException e) {
      throw e;
    } else if (failure instanceof Error e) {
      throw e;
    }
  }

  /** Waits until the kernel has forgotten it, which is some time after {@link Thread#join}. */
  void awaitGone() throws ErrnoException {
    long jvm = Syscall.GETPID.call(0);
    long found;
    for (int round = 0; (found = Syscall.TGKILL.call(jvm, id, 0)) == 0; round++) {
      pause(round);
    }
    if (found != -Errno.ESRCH) {
      throw new ErrnoException((int) -found);
    }
  }

  /** Waits a moment for something that has no event, and usually takes microseconds. */
  @SuppressWarnings("ThreadPriorityCheck")
  static void pause(int round) {
    if (round < YIELDS) {
      Thread.yield();
    } else {
      LockSupport.parkNanos(PAUSE);
    }
  }
}
