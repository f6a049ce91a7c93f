package dev.safeexec.internal.os.linux;

import dev.safeexec.internal.os.Exit;
import dev.safeexec.internal.os.OsProcess;
import dev.safeexec.internal.os.ProcessTree;
import dev.safeexec.internal.os.ReadEnd;
import dev.safeexec.internal.os.WriteEnd;
import dev.safeexec.internal.os.unix.Descendants;
import dev.safeexec.internal.os.unix.Errno;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** A child, watched through its pidfd. It stays a zombie until released, which reserves its pid. */
final class LinuxProcess extends Descriptor implements OsProcess {
  static final int SIGKILL = 9;
  static final int SIGCONT = 18;

  static final int WNOHANG = 1;
  private static final int WEXITED = 4;
  private static final int WNOWAIT = 0x1000000;
  private static final int P_PID = 1;
  private static final int CLD_EXITED = 1;

  // Offsets in siginfo_t.
  private static final int SI_CODE = 8;
  private static final int SI_PID = 16;
  private static final int SI_STATUS = 24;
  private static final int SIGINFO_SIZE = 128;

  private final int pid;
  private final boolean ownSession;
  private final @Nullable Pipe[] pipes;
  private @Nullable Lifeline lifeline;
  private boolean outputEnlarged;

  LinuxProcess(
      int pid, int pidfd, boolean ownSession, @Nullable Pipe[] pipes, @Nullable Lifeline lifeline) {
    super(pidfd, READABLE);
    this.pid = pid;
    this.ownSession = ownSession;
    this.pipes = pipes;
    this.lifeline = lifeline;
    SessionTree.CHILDREN.add(pid);
  }

  /** Enlarges the pipe to the next stage, so that the two switch less often. */
  void enlargeOutput(int pipe) {
    outputEnlarged = PipeBudget.enlargeUnseen(pipe);
  }

  @Override
  public long pid() {
    return pid;
  }

  @Override
  public @Nullable WriteEnd stdin() {
    return pipes[0];
  }

  @Override
  public @Nullable ReadEnd stdout() {
    return pipes[1];
  }

  @Override
  public @Nullable ReadEnd stderr() {
    return pipes[2];
  }

  @Override
  public @Nullable Exit exit() {
    try (Scratch info = Scratch.take(SIGINFO_SIZE)) {
      if (Syscall.WAITID.call(P_PID, pid, info.address, WEXITED | WNOHANG | WNOWAIT) < 0) {
        return Exit.LOST;
      }
      if (info.bytes.getInt(SI_PID) == 0) {
        return null;
      }
      int status = info.bytes.getInt(SI_STATUS);
      return info.bytes.getInt(SI_CODE) == CLD_EXITED
          ? Exit.withCode(status)
          : Exit.bySignal(status, Signals.name(status));
    }
  }

  @Override
  public void signal(String name) throws IOException {
    Errno.check(Syscall.KILL.call(pid, Signals.number(name)), "kill");
  }

  @Override
  public ProcessTree tree(boolean sparingDaemons) {
    return ownSession
        ? new SessionTree(pid)
        : new Descendants(ProcessHandle.of(pid).stream().toList(), new DirectSuspender());
  }

  private void spareLeftovers() {
    if (lifeline != null) {
      lifeline.cut();
      lifeline = null;
    }
  }

  @Override
  public void release() {
    letGo();
    reap(pid, WNOHANG);
  }

  private void letGo() {
    spareLeftovers();
    closeDescriptor();
    SessionTree.CHILDREN.remove(pid);
    if (outputEnlarged) {
      outputEnlarged = false;
      PipeBudget.giveBack();
    }
  }

  /** Undoes a launch that cannot go on. */
  void abort() {
    ProcessTree tree = tree(false);
    tree.scan(System.nanoTime());
    tree.kill();
    if (Syscall.KILL.call(pid, SIGKILL) == 0) {
      reap(pid, 0);
    }
    letGo();
    for (Pipe pipe : pipes) {
      if (pipe != null) {
        pipe.close();
      }
    }
  }

  static void reap(int pid, int options) {
    long result;
    do {
      result = Syscall.WAITID.call(P_PID, pid, 0, WEXITED | options);
    } while (result == -Errno.EINTR);
  }
}
