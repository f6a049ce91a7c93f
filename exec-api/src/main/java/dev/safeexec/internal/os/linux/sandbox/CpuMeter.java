package dev.safeexec.internal.os.linux.sandbox;

import dev.safeexec.internal.base.Times;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;

/**
 * Adds up a tree's CPU time from samples. The kernel credits a process's time to the parent that
 * waits for it, which misses orphans and ignored children. Samples of each process's own time miss
 * those that live between two samples. So both are kept, and the larger sum counts.
 */
final class CpuMeter {
  /** Linux reports hundredths of a second on both architectures. */
  private static final long TICK = 10 * Times.MILLISECOND;

  // Fields of /proc/PID/stat, counted from the one after the name.
  private static final int PARENT = 1;
  private static final int OWN_TIMES = 11;
  private static final int REAPED_TIMES = 13;
  private static final int START = 19;

  private record Reading(long parent, long start, long own, long reaped) {}

  private Map<Long, Reading> last = new HashMap<>();

  // In ticks.
  private long ownOfEnded;
  private long allOfEndedOrphans;
  private long most;

  void sample(List<Long> pids) {
    Map<Long, Reading> now = new HashMap<>();
    // Parents mostly come first, so a child that is reaped meanwhile is not counted twice.
    for (long pid : new TreeSet<>(pids)) {
      read(pid, now);
    }
    for (Map.Entry<Long, Reading> entry : last.entrySet()) {
      if (!now.containsKey(entry.getKey())) {
        read(entry.getKey(), now); // A zombie still has its times.
      }
      Reading before = entry.getValue();
      Reading after = now.get(entry.getKey());
      if (after == null || after.start() != before.start()) {
        if (!pids.contains(entry.getKey())) {
          now.remove(entry.getKey());
        }
        ownOfEnded += before.own();
        if (!last.containsKey(before.parent())) {
          allOfEndedOrphans += before.own() + before.reaped();
        }
      }
    }
    long own = ownOfEnded;
    long withReaped = allOfEndedOrphans;
    for (Reading reading : now.values()) {
      own += reading.own();
      withReaped += reading.own() + reading.reaped();
    }
    most = Math.max(most, Math.max(own, withReaped));
    last = now;
  }

  long nanos() {
    return most * TICK;
  }

  private static void read(long pid, Map<Long, Reading> readings) {
    String line = KernelFile.read("/proc/" + pid + "/stat");
    // The name may hold spaces and parentheses of its own.
    String[] fields = line.substring(line.lastIndexOf(')') + 1).strip().split(" ", START + 2);
    if (fields.length > START) {
      readings.put(
          pid,
          new Reading(
              Long.parseLong(fields[PARENT]),
              Long.parseLong(fields[START]),
              userAndSystem(fields, OWN_TIMES),
              userAndSystem(fields, REAPED_TIMES)));
    }
  }

  private static long userAndSystem(String[] fields, int first) {
    return Long.parseLong(fields[first]) + Long.parseLong(fields[first + 1]);
  }
}
