package dev.safeexec.internal.os.linux;

import dev.safeexec.internal.base.Shortages;
import dev.safeexec.internal.os.linux.libc.Descriptors;
import dev.safeexec.internal.os.linux.libc.Wait;

/**
 * Stands in for a pidfd where the kernel has none. A thread waits for the child, and then closes
 * the write end of a pipe.
 */
final class ExitWaiter implements Runnable {
  private final int pid;
  private final int writeEnd;

  ExitWaiter(int pid, int writeEnd) {
    this.pid = pid;
    this.writeEnd = writeEnd;
  }

  @Override
  public void run() {
    while (true) {
      try {
        Wait.untilExit(pid);
        Descriptors.close(writeEnd);
        return;
      } catch (OutOfMemoryError shortage) {
        Shortages.pause();
      }
    }
  }
}
