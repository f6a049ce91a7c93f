package dev.safeexec.internal.os.linux.sandbox;

import java.io.File;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Measures the memory that a tree holds: anonymous, shared and swapped pages. Pages of files do not
 * count, since the kernel can drop them.
 */
final class MemoryMeter {
  private static final int KCMP_VM = 1;
  private static final long KIB = 1024;

  private record Member(long pid, long parent, String directory, long held) {}

  private final long limit;
  private long held;
  private long peak = -1;
  private long sumAtLastExactLook;
  private int samplesOverLimit;
  private boolean passed;

  MemoryMeter(long limit) {
    this.limit = limit;
  }

  void sample(List<Long> pids) {
    List<Member> members = new ArrayList<>();
    long sum = 0;
    long largest = 0;
    for (long pid : pids) {
      Member member = read(pid);
      if (member != null) {
        members.add(member);
        sum += member.held();
        largest = Math.max(largest, member.held());
      }
    }
    held = sum;
    // After a fork the sum counts pages twice. The exact figure is slow, so it is read if it
    // matters.
    if (members.size() > 1
        && largest <= limit
        && (sum > limit || sum > sumAtLastExactLook * 9 / 8)) {
      sumAtLastExactLook = sum;
      held = 0;
      for (Member member : members) {
        held += share(member);
      }
      peak = Math.max(peak, held);
    }
    // A child between vfork and exec shows its parent's memory, so one such sample proves nothing.
    samplesOverLimit = held > limit ? samplesOverLimit + 1 : 0;
    passed |= largest > limit || samplesOverLimit > 1;
  }

  private @Nullable Member read(long pid) {
    String directory = "/proc/" + pid;
    String status = KernelFile.read(directory + "/status");
    if (!status.contains("\nVmHWM:")) {
      // The first thread has ended, and only the others show the memory.
      String[] threads = new File(directory, "task").list();
      if (threads == null || threads.length < 2) {
        return null;
      }
      directory += "/task/" + threads[1];
      status = KernelFile.read(directory + "/status");
    }
    long highest = bytes(status, "VmHWM:");
    peak = highest > 0 ? Math.max(peak, highest) : peak;
    long own = bytes(status, "RssAnon:") + bytes(status, "RssShmem:") + bytes(status, "VmSwap:");
    return new Member(pid, KernelFile.number(status, "PPid:"), directory, own);
  }

  /** Returns a member's part of the pages that it maps. One that hides them is charged in full. */
  private static long share(Member member) {
    if (SandboxSyscall.KCMP.call(member.pid(), member.parent(), KCMP_VM) == 0) {
      return 0;
    }
    String pages = KernelFile.read(member.directory() + "/smaps_rollup");
    if (pages.contains("\nPss_Anon:")) {
      return bytes(pages, "Pss_Anon:") + bytes(pages, "Pss_Shmem:") + bytes(pages, "SwapPss:");
    }
    return KernelFile.read(member.directory() + "/status").contains("\nVmHWM:") ? member.held() : 0;
  }

  private static long bytes(String text, String key) {
    return KernelFile.number(text, key) * KIB;
  }

  boolean passedLimit() {
    return passed;
  }

  /** Returns how much more the tree may take. */
  long room() {
    return Math.max(0, limit - held);
  }

  /** Returns the most that was seen, or -1 if the tree ended before the first sample. */
  long peak() {
    return peak;
  }
}
