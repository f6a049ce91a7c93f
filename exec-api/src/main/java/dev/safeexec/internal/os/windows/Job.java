package dev.safeexec.internal.os.windows;

import dev.safeexec.internal.os.LaunchException;
import dev.safeexec.internal.os.ResourceUse;
import dev.safeexec.internal.os.windows.win32.Kernel32;
import dev.safeexec.internal.os.windows.win32.NativeMemory;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The job object that holds a child and all its descendants, none of which can leave. Once it is
 * closed, it is empty as far as its methods tell.
 */
final class Job {
  /** The exit code of what we kill. It is the one that a shell gives for SIGKILL. */
  static final int KILLED = 137;

  private static final int ACCOUNTING = 1;
  private static final int PROCESS_LIST = 3;
  private static final int COMPLETION_PORT = 7;
  private static final int EXTENDED_LIMITS = 9;

  private static final int ACCOUNTING_SIZE = 48;
  private static final int PEAK_JOB_MEMORY = 136;

  private final JobLimits limits;

  /** Guarded by this, and 0 unless it is open. */
  private long handle;

  Job(JobLimits limits) {
    this.limits = limits;
  }

  /** Creates the job, which sends its messages to the port under that key. */
  synchronized void open(boolean diesWithJvm, CompletionPort port, long key)
      throws LaunchException {
    handle = WindowsCodes.orLaunchFailure(Kernel32.CreateJobObjectW.call(0, 0));
    WindowsCodes.orLaunchFailure(setLimits(diesWithJvm));
    try (NativeMemory association = new NativeMemory(2 * Long.BYTES)) {
      association.bytes().putLong(key).putLong(port.handle());
      WindowsCodes.orLaunchFailure(set(COMPLETION_PORT, association));
    }
  }

  private long setLimits(boolean killOnClose) {
    try (NativeMemory information = new NativeMemory(JobLimits.SIZE)) {
      limits.write(information.bytes(), killOnClose);
      return set(EXTENDED_LIMITS, information);
    }
  }

  private long set(int kind, NativeMemory information) {
    return Kernel32.SetInformationJobObject.call(
        handle, kind, information.address(), information.bytes().capacity());
  }

  private long query(int kind, NativeMemory information) {
    return Kernel32.QueryInformationJobObject.call(
        handle, kind, information.address(), information.bytes().capacity(), 0);
  }

  synchronized long handle() {
    return handle;
  }

  /** Returns the pids of the members, hosts of consoles included. */
  synchronized List<Long> pids() throws IOException {
    List<Long> pids = new ArrayList<>();
    // To Windows, a handle of 0 would mean the job that the JVM itself is in.
    for (int room = 64; handle != 0; room *= 4) {
      try (NativeMemory list = new NativeMemory((room + 1) * Long.BYTES)) {
        long result = query(PROCESS_LIST, list);
        int listed = list.bytes().getInt(Integer.BYTES);
        if (result != -WindowsCodes.MORE_DATA && listed < room) {
          WindowsCodes.check(result, "listing the job's processes");
          for (int i = 1; i <= listed; i++) {
            pids.add(list.bytes().getLong(i * Long.BYTES));
          }
          break;
        }
      }
    }
    return pids;
  }

  /** Tells whether an open process is a member, and not a stranger that has taken over its pid. */
  synchronized boolean holds(long process) {
    try (NativeMemory answer = new NativeMemory(Integer.BYTES)) {
      return handle != 0
          && Kernel32.IsProcessInJob.call(process, handle, answer.address()) > 0
          && answer.bytes().getInt(0) != 0;
    }
  }

  /** Returns what all members have used, past ones included. */
  synchronized @Nullable ResourceUse use() {
    try (NativeMemory times = new NativeMemory(ACCOUNTING_SIZE);
        NativeMemory memory = new NativeMemory(JobLimits.SIZE)) {
      if (handle == 0 || query(ACCOUNTING, times) < 0 || query(EXTENDED_LIMITS, memory) < 0) {
        return null;
      }
      ByteBuffer userThenKernel = times.bytes();
      long ticks = userThenKernel.getLong(0) + userThenKernel.getLong(Long.BYTES);
      long peak = memory.bytes().getLong(PEAK_JOB_MEMORY);
      return new ResourceUse(ticks * JobLimits.NANOS_A_TICK, peak > 0 ? peak : -1);
    }
  }

  /** Kills all members at once, so that none can start another. */
  synchronized void kill() {
    if (handle != 0) {
      Kernel32.TerminateJobObject.call(handle, KILLED);
    }
  }

  /** Closes the job. What is left in it runs on, under its limits, and outlives the JVM. */
  synchronized void release() {
    if (handle != 0) {
      setLimits(false);
      Handles.close(handle);
      handle = 0;
    }
  }
}
