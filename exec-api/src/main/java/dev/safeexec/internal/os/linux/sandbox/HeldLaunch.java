package dev.safeexec.internal.os.linux.sandbox;

import dev.safeexec.internal.base.Times;
import dev.safeexec.internal.os.LaunchException;
import dev.safeexec.internal.os.linux.libc.Descriptors;
import dev.safeexec.internal.os.linux.libc.Scratch;
import dev.safeexec.internal.os.linux.libc.Signals;
import dev.safeexec.internal.os.linux.libc.Syscall;
import dev.safeexec.internal.os.linux.libc.Wait;
import dev.safeexec.internal.os.linux.spawn.Confinement.HeldChild;
import dev.safeexec.internal.os.linux.spawn.SpawnCall;
import dev.safeexec.internal.os.unix.Errno;

/** The launch that the package's description tells step by step. */
final class HeldLaunch {
  /** The descriptors that the child needs on its way to exec. */
  static final int DESCRIPTORS = 5;

  private static final int WRITE_END = 3;
  private static final int READ_END = 4;

  private static final int F_GETFD = 1;
  private static final int F_SETFL = 4;
  private static final int F_SETOWN = 8;
  private static final int F_SETSIG = 10;
  private static final int O_ASYNC = 020000;

  private static final int P_PID = 1;
  private static final int WSTOPPED = 2;
  private static final int WEXITED = 4;
  private static final int WNOWAIT = 0x1000000;

  private static final long PATIENCE = 30 * Times.SECOND;

  private HeldLaunch() {}

  /**
   * Starts a child, and leaves it stopped before its first instruction, with the spawning thread
   * gone. The caller goes on with {@link #resume} or {@link #discard}.
   *
   * @param held what to do while the child waits at the gate
   * @return the pid, or the negated errno of {@code posix_spawn}
   * @throws ErrnoException if the child could not be restricted or held
   */
  static int start(SpawnCall call, Gate gate, HeldChild held)
      throws LaunchException, ErrnoException {
    try (OpenFile pipe = pipeWithoutWriter()) {
      call.dup2(pipe.fd(), READ_END);
      call.closeFrom(DESCRIPTORS);
      call.closeInChild(WRITE_END);
      call.open(
          WRITE_END, new OpenFile(READ_END).link(), Descriptors.O_WRONLY | Descriptors.O_CLOEXEC);
      call.closeInChild(READ_END);
      gate.addTo(call);
      return start(new SpawningThread(call, gate), gate, held, pipe);
    }
  }

  private static int start(SpawningThread thread, Gate gate, HeldChild held, OpenFile pipe)
      throws LaunchException, ErrnoException {
    thread.start();
    boolean settled = false;
    try {
      gate.prepareMeanwhile();
      int child = thread.awaitPrepared() ? gate.awaitChild(thread) : 0;
      if (child != 0) {
        held.adopt(child);
        ErrnoException.check(Syscall.FCNTL.call(pipe.fd(), F_SETOWN, child));
        ErrnoException.check(Syscall.FCNTL.call(pipe.fd(), F_SETSIG, Signals.STOP));
        ErrnoException.check(Syscall.FCNTL.call(pipe.fd(), F_SETFL, O_ASYNC));
        gate.open();
      }
      int result = thread.awaitResult();
      thread.rethrowFailure();
      thread.awaitGone();
      if (result > 0) {
        ErrnoException.check(awaitStop(result));
      }
      settled = true;
      return result;
    } finally {
      if (!settled) {
        abandon(thread, gate);
      }
    }
  }

  private static void abandon(SpawningThread thread, Gate gate) {
    gate.abandon(thread);
    int pid = thread.awaitResult();
    if (pid > 0) {
      discard(pid);
    }
  }

  /** The child opens its own write end, of which no concurrent launch can hold a copy. */
  private static OpenFile pipeWithoutWriter() throws ErrnoException {
    for (int stream = 0; stream < WRITE_END; stream++) {
      // Were one closed, the write end would open there, and its copy would outlive exec.
      ErrnoException.check(Syscall.FCNTL.call(stream, F_GETFD));
    }
    try (Scratch ends = Scratch.take(2 * Integer.BYTES)) {
      ErrnoException.check(Syscall.PIPE2.call(ends.address, Descriptors.O_CLOEXEC));
      Syscall.CLOSE.call(ends.bytes.getInt(Integer.BYTES));
      OpenFile pipe = new OpenFile(ends.bytes.getInt(0));
      if ((pipe.poll(PATIENCE) & Descriptors.POLLHUP) == 0) {
        pipe.close();
        throw new ErrnoException(Errno.EAGAIN);
      }
      return pipe;
    }
  }

  /** Lets the program run. */
  static void resume(int pid) {
    Syscall.KILL.call(pid, Signals.CONT);
  }

  /** Kills and reaps a child whose program has not run. */
  static void discard(int pid) {
    kill(pid);
    Wait.reap(pid);
  }

  static void kill(int pid) {
    Syscall.KILL.call(pid, Signals.KILL);
  }

  private static long awaitStop(int pid) {
    long result;
    do {
      result = Syscall.WAITID.call(P_PID, pid, 0, WSTOPPED | WEXITED | WNOWAIT);
    } while (result == -Errno.EINTR);
    return result;
  }
}
