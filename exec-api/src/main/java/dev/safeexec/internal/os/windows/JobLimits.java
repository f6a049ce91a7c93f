package dev.safeexec.internal.os.windows;

import static dev.safeexec.internal.os.LimitsSpec.NONE;

import dev.safeexec.internal.os.LaunchException;
import dev.safeexec.internal.os.LimitsSpec;
import dev.safeexec.internal.os.PassedLimit;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * A tree's limits in the terms of a job object.
 *
 * @param ownConsole whether the job also holds the process that hosts the child's console
 */
record JobLimits(@Nullable LimitsSpec spec, boolean ownConsole) {
  /** Of a JOBOBJECT_EXTENDED_LIMIT_INFORMATION. */
  static final int SIZE = 144;

  /** A job counts time in these. */
  static final int NANOS_A_TICK = 100;

  private static final int USER_TIME = 8;
  private static final int FLAGS = 16;
  private static final int ACTIVE_PROCESSES = 40;
  private static final int JOB_MEMORY = 120;

  private static final int LIMIT_JOB_TIME = 0x4;
  private static final int LIMIT_ACTIVE_PROCESS = 0x8;
  private static final int LIMIT_JOB_MEMORY = 0x200;
  private static final int DIE_ON_UNHANDLED_EXCEPTION = 0x400;
  private static final int KILL_ON_JOB_CLOSE = 0x2000;

  private static final int MESSAGE_ACTIVE_PROCESS_LIMIT = 3;
  private static final int MESSAGE_JOB_MEMORY_LIMIT = 10;

  /** Refuses the limits that a job does not have. */
  static void requireSupported(@Nullable LimitsSpec spec) throws LaunchException {
    if (spec != null
        && (spec.fileBytes() != NONE || spec.openFiles() != NONE || spec.cgroup() != null)) {
      throw LaunchException.unsupported(
          "Windows can limit memory, cpuTime and processes, but has no fileSize, openFiles or cgroup. Leave those out here.");
    }
  }

  /** Fills in a zeroed JOBOBJECT_EXTENDED_LIMIT_INFORMATION. */
  void write(ByteBuffer information, boolean killOnClose) {
    // Otherwise a crashed child waits behind a dialog box that nobody may ever see.
    int flags = DIE_ON_UNHANDLED_EXCEPTION | (killOnClose ? KILL_ON_JOB_CLOSE : 0);
    if (spec != null && spec.memoryBytes() != NONE) {
      flags |= LIMIT_JOB_MEMORY;
      information.putLong(JOB_MEMORY, spec.memoryBytes());
    }
    if (spec != null && spec.cpuNanos() != NONE) {
      flags |= LIMIT_JOB_TIME;
      information.putLong(USER_TIME, (spec.cpuNanos() - 1) / NANOS_A_TICK + 1);
    }
    if (spec != null && spec.processes() < Integer.MAX_VALUE) {
      flags |= LIMIT_ACTIVE_PROCESS;
      information.putInt(ACTIVE_PROCESSES, (int) spec.processes() + (ownConsole ? 1 : 0));
    }
    information.putInt(FLAGS, flags);
  }

  /** Returns the limit that a message from the job says was passed, if any. */
  @Nullable PassedLimit reportedBy(int message) {
    if (spec != null && message == MESSAGE_JOB_MEMORY_LIMIT && spec.memoryBytes() != NONE) {
      return PassedLimit.memory(spec);
    }
    if (spec != null && message == MESSAGE_ACTIVE_PROCESS_LIMIT && spec.processes() != NONE) {
      return PassedLimit.processes(spec);
    }
    return null;
  }

  /** A job's own limit counts only the time in user mode, and is checked only now and then. */
  @Nullable PassedLimit passedByCpuTime(long nanos) {
    return spec != null && nanos >= spec.cpuNanos() ? PassedLimit.cpuTime(spec) : null;
  }

  boolean limitsCpuTime() {
    return spec != null && spec.cpuNanos() != NONE;
  }
}
