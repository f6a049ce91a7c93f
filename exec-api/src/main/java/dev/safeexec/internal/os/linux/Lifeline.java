package dev.safeexec.internal.os.linux;

import dev.safeexec.internal.os.LaunchException;
import dev.safeexec.internal.os.linux.libc.Descriptors;
import dev.safeexec.internal.os.linux.libc.Scratch;
import dev.safeexec.internal.os.linux.libc.Signals;
import dev.safeexec.internal.os.linux.libc.Syscall;
import dev.safeexec.internal.os.linux.spawn.Confinement;
import dev.safeexec.internal.os.unix.Errno;

/**
 * Has the kernel kill a child when the JVM dies, however it dies. The JVM keeps both ends of a
 * socket pair, each set to send SIGKILL when the other closes. The child inherits neither.
 */
final class Lifeline implements Confinement.HeldChild {
  private static final int AF_UNIX = 1;
  private static final int SOCK_STREAM = 1;
  private static final int F_SETOWN = 8;
  private static final int F_SETSIG = 10;
  private static final int O_ASYNC = 020000;

  private final int[] ends = {-1, -1};
  private final boolean wholeGroup;

  Lifeline(boolean wholeGroup) {
    this.wholeGroup = wholeGroup;
  }

  /** Makes the pair. Without it, the other methods do nothing. */
  void open() throws LaunchException {
    try (Scratch pair = Scratch.take(2 * Integer.BYTES)) {
      Errno.checkLaunch(
          Syscall.SOCKETPAIR.call(AF_UNIX, SOCK_STREAM | Descriptors.O_CLOEXEC, 0, pair.address));
      ends[0] = pair.bytes.getInt();
      ends[1] = pair.bytes.getInt();
    }
  }

  /** Arms the pair. */
  @Override
  public void adopt(int pid) {
    // Both, because the order in which a dying process closes them is not defined.
    for (int end : ends) {
      if (end >= 0) {
        Syscall.FCNTL.call(end, F_SETOWN, wholeGroup ? -pid : pid);
        Syscall.FCNTL.call(end, F_SETSIG, Signals.KILL);
        Descriptors.setFlags(end, O_ASYNC);
      }
    }
  }

  /** Disarms and closes it. It may be repeated. */
  void cut() {
    for (int end : ends) {
      if (end >= 0) {
        Descriptors.setFlags(end, 0);
      }
    }
    ends[0] = Descriptors.close(ends[0]);
    ends[1] = Descriptors.close(ends[1]);
  }
}
