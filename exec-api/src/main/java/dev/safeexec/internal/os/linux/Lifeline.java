package dev.safeexec.internal.os.linux;

import dev.safeexec.internal.os.linux.libc.Syscall;

/**
 * Has the kernel kill a child when the JVM dies, however it dies. The JVM keeps both ends of a
 * socket pair, each set to send SIGKILL when the other closes. The child inherits neither.
 */
final class Lifeline {
  private static final int F_SETOWN = 8;
  private static final int F_SETSIG = 10;
  private static final int O_ASYNC = 020000;

  private final int[] ends;

  /**
   * Arms the pair.
   *
   * @param target a pid, or a negated process group
   */
  Lifeline(int[] ends, int target) {
    this.ends = ends;
    // Both, because the order in which a dying process closes them is not defined.
    for (int end : ends) {
      Syscall.FCNTL.call(end, F_SETOWN, target);
      Syscall.FCNTL.call(end, F_SETSIG, LinuxProcess.SIGKILL);
      Syscall.FCNTL.call(end, Descriptor.F_SETFL, O_ASYNC);
    }
  }

  /** Disarms and closes it. */
  void cut() {
    for (int end : ends) {
      Syscall.FCNTL.call(end, Descriptor.F_SETFL, 0);
    }
    for (int end : ends) {
      Syscall.CLOSE.call(end);
    }
  }
}
