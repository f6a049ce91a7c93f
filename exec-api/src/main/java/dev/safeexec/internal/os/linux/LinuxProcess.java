package dev.safeexec.internal.os.linux;

import dev.safeexec.internal.os.Exit;
import dev.safeexec.internal.os.OsProcess;
import dev.safeexec.internal.os.PassedLimit;
import dev.safeexec.internal.os.ProcessTree;
import dev.safeexec.internal.os.ReadEnd;
import dev.safeexec.internal.os.ResourceUse;
import dev.safeexec.internal.os.WriteEnd;
import dev.safeexec.internal.os.linux.libc.Scratch;
import dev.safeexec.internal.os.linux.libc.Signals;
import dev.safeexec.internal.os.linux.libc.Syscall;
import dev.safeexec.internal.os.linux.sandbox.Confinements;
import dev.safeexec.internal.os.linux.spawn.ConfinedTree;
import dev.safeexec.internal.os.linux.spawn.Confinement;
import dev.safeexec.internal.os.unix.Descendants;
import dev.safeexec.internal.os.unix.Errno;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A child, watched through its pidfd. It stays a zombie until released, which reserves its pid. */
final class LinuxProcess extends Descriptor implements OsProcess, ConfinedTree {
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
  private final @Nullable Confinement confinement;
  private @Nullable Lifeline lifeline;
  private boolean outputEnlarged;

  LinuxProcess(
      int pid,
      int pidfd,
      boolean ownSession,
      @Nullable Pipe[] pipes,
      @Nullable Lifeline lifeline,
      @Nullable Confinement confinement) {
    super(pidfd, READABLE);
    this.pid = pid;
    this.ownSession = ownSession;
    this.pipes = pipes;
    this.lifeline = lifeline;
    this.confinement = confinement;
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

  @Override
  public Watched adopt(int fd) {
    return new Adopted(fd);
  }

  private static final class Adopted extends Descriptor implements Watched {
    Adopted(int fd) {
      super(fd, READABLE);
    }

    @Override
    public void close() {
      closeDescriptor();
    }
  }

  @Override
  public List<Long> livePids() {
    return tree(false).scan(System.nanoTime());
  }

  @Override
  public void kill() {
    ProcessTree tree = tree(false);
    tree.scan(System.nanoTime());
    tree.kill();
  }

  @Override
  public @Nullable ResourceUse resourceUse() {
    ResourceUse waited = waitedUse();
    if (confinement != null) {
      return confinement.resourceUse(waited);
    }
    return waited == null ? null : Confinements.withoutJvmPeak(waited);
  }

  @Override
  public @Nullable PassedLimit passedLimit() {
    Exit exit = exit();
    return confinement == null || exit == null ? null : confinement.passedLimit(exit, waitedUse());
  }

  private @Nullable ResourceUse waitedUse() {
    try (Scratch info = Scratch.take(SIGINFO_SIZE + 144)) {
      long usage = info.address + SIGINFO_SIZE;
      if (Syscall.WAITID.call(P_PID, pid, info.address, WEXITED | WNOHANG | WNOWAIT, usage, 0) < 0
          || info.bytes.getInt(SI_PID) == 0) {
        return null;
      }
      ByteBuffer fields = info.bytes.position(SIGINFO_SIZE);
      long micros = fields.getLong() * 1_000_000 + fields.getLong();
      micros += fields.getLong() * 1_000_000 + fields.getLong();
      return new ResourceUse(micros * 1000, fields.getLong() * 1024);
    }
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
    if (confinement != null) {
      confinement.release();
    }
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
    kill();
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
