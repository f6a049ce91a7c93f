package dev.safeexec.sandbox;

import dev.safeexec.internal.base.MessageText;
import java.time.Duration;
import java.util.OptionalLong;

/**
 * What a program and its descendants used.
 *
 * @param cpuTime user and system time, summed over all cores
 * @param peakMemory the most bytes held at once, if that is known. On Linux it is measured for a
 *     command that has {@link Limits}, and otherwise known only when it passes the JVM's own peak
 */
public record Usage(Duration cpuTime, OptionalLong peakMemory) {
  /** Refuses negative amounts. */
  public Usage {
    if (cpuTime.isNegative() || peakMemory.orElse(0) < 0) {
      throw new IllegalArgumentException("Usage cannot be negative.");
    }
  }

  /** Rounds for people, as in {@code 1.25 s of CPU time, 48 MiB at the peak}. */
  @Override
  public String toString() {
    String cpu = MessageText.time(cpuTime.toMillis() * 1_000_000) + " of CPU time";
    if (peakMemory.isEmpty()) {
      return cpu;
    }
    long bytes = peakMemory.getAsLong();
    long unit = bytes < 10 << 20 ? 1 << 10 : 1 << 20;
    return cpu + ", " + MessageText.size((bytes + unit / 2) / unit * unit) + " at the peak";
  }
}
