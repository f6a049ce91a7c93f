package dev.safeexec.internal.os.linux.sandbox;

import dev.safeexec.internal.os.ResourceUse;

/** A child shares the JVM's memory until exec, so Linux reports at least the JVM's peak for it. */
public final class JvmPeak {
  /** A report up to this many bytes may be the JVM's peak, as that was when last read. */
  private static volatile long doubtful;

  private JvmPeak() {}

  /** Drops the peak from what the kernel reported, unless it is surely the child's own. */
  public static ResourceUse removeFrom(ResourceUse waited) {
    // The JVM's peak only grows, so most runs need not read it again.
    boolean own = waited.peakBytes() > doubtful && waited.peakBytes() > readDoubtful();
    return own ? waited : new ResourceUse(waited.cpuNanos(), -1);
  }

  /** Does not ask getrusage, whose figure is also at least the peak of what started this JVM. */
  private static long readDoubtful() {
    long peak = KernelFile.number(KernelFile.read("/proc/self/status"), "VmHWM:") * 1024;
    if (peak == 0) {
      return Long.MAX_VALUE;
    }
    // The kernel's counters are approximate.
    long bound = peak * 9 / 8 + (16 << 20);
    doubtful = bound;
    return bound;
  }
}
