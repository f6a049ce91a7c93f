package dev.safeexec.internal.os.linux.libc;

import static dev.safeexec.internal.base.Times.SECOND;

import dev.safeexec.internal.os.Exit;
import dev.safeexec.internal.os.ResourceUse;
import dev.safeexec.internal.os.unix.Errno;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** Asks about children of this JVM, through {@code waitid}. */
public final class Wait {
  private static final int P_PID = 1;
  private static final int WNOHANG = 1;
  private static final int WEXITED = 4;
  private static final int WNOWAIT = 0x1000000;
  private static final int CLD_EXITED = 1;

  // Offsets in siginfo_t.
  private static final int SI_CODE = 8;
  private static final int SI_PID = 16;
  private static final int SI_STATUS = 24;
  private static final int SIGINFO_SIZE = 128;
  private static final int RUSAGE_SIZE = 144;

  private Wait() {}

  /**
   * How a child ended.
   *
   * @param use the CPU time of it and the descendants that it reaped, and {@code ru_maxrss}
   */
  public record Status(Exit exit, @Nullable ResourceUse use) {}

  /** Returns null while the child runs. It stays a zombie. */
  public static @Nullable Status peek(int pid) {
    try (Scratch info = Scratch.take(SIGINFO_SIZE + RUSAGE_SIZE)) {
      long usage = info.address + SIGINFO_SIZE;
      if (Syscall.WAITID.call(P_PID, pid, info.address, WEXITED | WNOHANG | WNOWAIT, usage, 0)
          < 0) {
        return new Status(Exit.LOST, null);
      }
      ByteBuffer fields = info.bytes;
      if (fields.getInt(SI_PID) == 0) {
        return null;
      }
      int status = fields.getInt(SI_STATUS);
      Exit exit =
          fields.getInt(SI_CODE) == CLD_EXITED
              ? Exit.withCode(status)
              : Exit.bySignal(status, Signals.name(status));
      fields.position(SIGINFO_SIZE);
      long cpu = nextTime(fields) + nextTime(fields);
      return new Status(exit, new ResourceUse(cpu, fields.getLong() * 1024));
    }
  }

  private static long nextTime(ByteBuffer timeval) {
    return timeval.getLong() * SECOND + timeval.getLong() * 1000;
  }

  /** Blocks until the child has exited. It stays a zombie. */
  public static void untilExit(int pid) {
    waitFor(pid, WNOWAIT);
  }

  /** Blocks until the child has exited, and reaps it. */
  public static void reap(int pid) {
    waitFor(pid, 0);
  }

  /** Reaps the child if it has exited. */
  public static void reapIfExited(int pid) {
    waitFor(pid, WNOHANG);
  }

  private static void waitFor(int pid, int options) {
    long result;
    do {
      result = Syscall.WAITID.call(P_PID, pid, 0, WEXITED | options);
    } while (result == -Errno.EINTR);
  }
}
