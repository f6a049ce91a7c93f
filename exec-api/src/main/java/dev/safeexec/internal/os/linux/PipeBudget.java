package dev.safeexec.internal.os.linux;

import dev.safeexec.internal.os.ReadEnd;
import dev.safeexec.internal.os.linux.libc.Syscall;
import java.util.concurrent.atomic.AtomicInteger;

/** Rations large pipes. Past a per-user budget, every new pipe of that user is tiny. */
final class PipeBudget {
  private static final int F_SETPIPE_SZ = 1031;

  /** An eighth of the kernel's default budget. */
  private static final int MOST = 32;

  private static final AtomicInteger enlarged = new AtomicInteger();

  private PipeBudget() {}

  /** Enlarges a pipe that has shown itself to be busy. If true, {@link #giveBack} is owed. */
  static boolean enlargeBusy(int fd) {
    return enlarge(fd, MOST);
  }

  /** The same for a pipe whose traffic we never see. These leave half to the busy ones. */
  static boolean enlargeUnseen(int fd) {
    return enlarge(fd, MOST / 2);
  }

  private static boolean enlarge(int fd, int most) {
    if (enlarged.incrementAndGet() > most) {
      giveBack();
      return false;
    }
    Syscall.FCNTL.call(fd, F_SETPIPE_SZ, ReadEnd.CHUNK);
    return true;
  }

  static void giveBack() {
    enlarged.decrementAndGet();
  }
}
