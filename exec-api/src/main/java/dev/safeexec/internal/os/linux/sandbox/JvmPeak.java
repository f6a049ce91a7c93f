package dev.safeexec.internal.os.linux.sandbox;

import dev.safeexec.internal.os.ResourceUse;
import dev.safeexec.internal.os.linux.libc.Scratch;
import dev.safeexec.internal.os.linux.libc.Syscall;

/** A child shares the JVM's memory until exec, so Linux reports at least the JVM's peak for it. */
public final class JvmPeak {
  /** Every run comes here, so this does not load {@link SandboxSyscall}. */
  private static final int GETRUSAGE = Syscall.X86_64 ? 98 : 165;

  /** It gives the whole process's peak, without visiting every thread. */
  private static final int RUSAGE_THREAD = 1;

  private static final int MAXRSS_OFFSET = 32;

  private JvmPeak() {}

  /** Drops the peak from what the kernel reported, unless it is surely the child's own. */
  public static ResourceUse removeFrom(ResourceUse waited) {
    try (Scratch jvm = Scratch.take(Scratch.SMALL)) {
      boolean known = Syscall.raw(GETRUSAGE, RUSAGE_THREAD, jvm.address, 0, 0, 0, 0) == 0;
      // The kernel's counters are approximate.
      long doubtful = jvm.bytes.getLong(MAXRSS_OFFSET) * 1024 * 9 / 8 + (16 << 20);
      return known && waited.peakBytes() > doubtful
          ? waited
          : new ResourceUse(waited.cpuNanos(), -1);
    }
  }
}
