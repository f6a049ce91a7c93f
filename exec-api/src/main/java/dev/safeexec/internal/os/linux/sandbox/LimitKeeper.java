package dev.safeexec.internal.os.linux.sandbox;

import dev.safeexec.internal.base.Alarm;
import dev.safeexec.internal.base.Clock;
import dev.safeexec.internal.base.Times;
import dev.safeexec.internal.os.Exit;
import dev.safeexec.internal.os.LaunchException;
import dev.safeexec.internal.os.LimitsSpec;
import dev.safeexec.internal.os.PassedLimit;
import dev.safeexec.internal.os.ResourceUse;
import dev.safeexec.internal.os.linux.spawn.ConfinedTree;
import dev.safeexec.internal.os.unix.Errno;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Enforces one tree's limits. The kernel keeps those of each process and of a cgroup. For the rest
 * this samples the tree, more often as it nears a limit, and kills it once it has passed one.
 */
final class LimitKeeper implements Runnable {
  private static final long SHORTEST_PAUSE = 2 * Times.MILLISECOND;
  private static final long PAUSE_COUNTING_PROCESSES = 10 * Times.MILLISECOND;
  private static final long LONGEST_PAUSE = 50 * Times.MILLISECOND;
  private static final int CORES = Runtime.getRuntime().availableProcessors();

  /** About the fastest that a program fills new memory: 4 GB a second. */
  private static final long BYTES_A_NANOSECOND = 4;

  /** What a shell exits with when its last command died of SIGXFSZ. */
  private static final int FILE_TOO_LARGE = 128 + 25;

  private static volatile boolean rehearsed;

  private final LimitsSpec limits;

  // All are guarded by this.
  private final MemoryMeter memory;
  private final CpuMeter cpu = new CpuMeter();
  private @Nullable Cgroup cgroup;
  private @Nullable ConfinedTree tree;
  private @Nullable Alarm alarm;
  private @Nullable PassedLimit passed;
  private long pause = SHORTEST_PAUSE;

  LimitKeeper(LimitsSpec limits) throws LaunchException {
    if (limits.openFiles() < HeldLaunch.DESCRIPTORS) {
      throw LaunchException.unsupported(
          "starting takes " + HeldLaunch.DESCRIPTORS + " descriptors. Raise Limits.openFiles.");
    }
    this.limits = limits;
    Path parent = limits.cgroup();
    memory = new MemoryMeter(parent == null ? limits.memoryBytes() : LimitsSpec.NONE);
    cgroup = parent == null ? null : Cgroup.create(parent, limits.memoryBytes());
  }

  /** Tells whether any of them holds only while the JVM takes samples. */
  static boolean needsSamples(LimitsSpec limits) {
    return limits.cpuNanos() != LimitsSpec.NONE
        || limits.processes() != LimitsSpec.NONE
        || (limits.memoryBytes() != LimitsSpec.NONE && limits.cgroup() == null);
  }

  /** Sets the limits of a child that has yet to exec. */
  synchronized void applyTo(int pid) throws LaunchException {
    try {
      if (limits.cpuNanos() != LimitsSpec.NONE) {
        // In case sampling falls behind, or the process outlives the JVM.
        long seconds = limits.cpuNanos() / Times.SECOND + 2;
        Rlimit.CPU_SECONDS.lower(pid, seconds, seconds + 1);
      }
      if (limits.fileBytes() != LimitsSpec.NONE) {
        Rlimit.FILE_SIZE.lower(pid, limits.fileBytes(), limits.fileBytes());
      }
      if (limits.cpuNanos() != LimitsSpec.NONE || limits.fileBytes() != LimitsSpec.NONE) {
        Rlimit.CORE_SIZE.lower(pid, 0, 0); // The signal for either would dump core.
      }
      if (limits.openFiles() != LimitsSpec.NONE) {
        Rlimit.OPEN_FILES.lower(pid, limits.openFiles(), limits.openFiles());
      }
    } catch (ErrnoException e) {
      if (e.errno == Errno.ESRCH) {
        return; // An earlier file action failed, and the spawn is about to say why.
      }
      throw e.failedStart("its limits cannot be set", "");
    }
    if (cgroup != null) {
      cgroup.add(pid);
    }
  }

  synchronized void watch(ConfinedTree started) {
    if (!rehearsed) {
      // The first sample loads classes, during which a program could take a lot.
      List<Long> pids = started.livePids();
      new MemoryMeter(LimitsSpec.NONE).sample(pids);
      new CpuMeter().sample(pids);
      rehearsed = true;
    }
    tree = started;
    alarm = Clock.system().newAlarm(this);
    alarm.ringWithin(pause);
  }

  /** Takes a sample. */
  @Override
  public synchronized void run() {
    if (tree == null || alarm == null) {
      return;
    }
    long start = System.nanoTime();
    if (passed == null) {
      List<Long> pids = tree.livePids();
      memory.sample(pids);
      cpu.sample(pids);
      if (memory.passedLimit()) {
        passed = PassedLimit.memory(limits);
      } else if (cpuNanos() > limits.cpuNanos()) {
        passed = PassedLimit.cpuTime(limits);
      } else if (pids.size() > limits.processes()) {
        passed = PassedLimit.processes(limits);
      }
    }
    if (passed != null) {
      if (cgroup != null) {
        cgroup.kill();
      }
      tree.kill();
    }
    // The timer thread has other work, so a costly sample earns it a rest.
    alarm.ringWithin(Math.max(nextPause(), Math.min(LONGEST_PAUSE, System.nanoTime() - start)));
  }

  private long nextPause() {
    // Short programs get early samples too, for their peak.
    pause = Math.min(LONGEST_PAUSE, pause * 3 / 2);
    long safe =
        Math.min(memory.room() / BYTES_A_NANOSECOND, (limits.cpuNanos() - cpuNanos()) / CORES);
    if (limits.processes() != LimitsSpec.NONE) {
      safe = Math.min(safe, PAUSE_COUNTING_PROCESSES);
    }
    return Math.max(SHORTEST_PAUSE, Math.min(pause, safe));
  }

  private long cpuNanos() {
    return cgroup != null ? cgroup.cpuNanos() : cpu.nanos();
  }

  /**
   * Adds the samples to what the kernel reported.
   *
   * @param reported with no peak but the child's own
   */
  synchronized ResourceUse use(@Nullable ResourceUse reported) {
    if (tree != null && cgroup == null) {
      cpu.sample(List.of(tree.pid()));
    }
    return new ResourceUse(
        Math.max(cpuNanos(), reported == null ? 0 : reported.cpuNanos()),
        Math.max(memory.peak(), reported == null ? -1 : reported.peakBytes()));
  }

  synchronized @Nullable PassedLimit passedLimit(Exit exit, @Nullable ResourceUse reported) {
    if (passed != null) {
      return passed;
    }
    if (cgroup != null && cgroup.ranOutOfMemory()) {
      return PassedLimit.memory(limits);
    }
    if (limits.fileBytes() != LimitsSpec.NONE && exit.code() == FILE_TOO_LARGE) {
      return PassedLimit.fileSize(limits);
    }
    return use(reported).cpuNanos() > limits.cpuNanos() ? PassedLimit.cpuTime(limits) : null;
  }

  synchronized void release() {
    tree = null;
    if (alarm != null) {
      alarm.close();
      alarm = null;
    }
    if (cgroup != null) {
      Cgroup ended = cgroup;
      cgroup = null;
      ended.remove();
    }
  }
}
