package dev.safeexec.samples;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Timer;
import java.util.TimerTask;
import java.util.concurrent.atomic.AtomicLong;

/** The most physical memory that some processes have had at once, sampled from Linux's /proc. */
final class PeakMemory implements AutoCloseable {
  private static final long PERIOD_MILLIS = 10;

  private final long[] pids;
  private final AtomicLong peakKilobytes = new AtomicLong();
  private final Timer timer = new Timer(true);

  PeakMemory(long... pids) {
    this.pids = pids.clone();
    timer.schedule(
        new TimerTask() {
          @Override
          public void run() {
            sample();
          }
        },
        0,
        PERIOD_MILLIS);
  }

  private long sample() {
    long now = Arrays.stream(pids).map(PeakMemory::residentKilobytes).sum();
    return peakKilobytes.accumulateAndGet(now, Math::max);
  }

  private static long residentKilobytes(long pid) {
    try {
      return Files.readAllLines(Path.of("/proc/" + pid + "/status")).stream()
          .filter(line -> line.startsWith("VmRSS:"))
          .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")))
          .sum();
    } catch (IOException notLinux) {
      return 0;
    }
  }

  @Override
  public String toString() {
    long peak = sample();
    return peak == 0 ? "unknown on this system" : (peak >> 10) + " MB";
  }

  @Override
  public void close() {
    timer.cancel();
  }
}
