package dev.safeexec.internal.os.linux.tree;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The pids that one census must look at. Each call returns those that exist at that moment. */
final class PidListing {
  /** No machine gives out pids faster than one in this many nanoseconds. */
  private static final long NANOS_A_PID = 2000;

  /** The most numbers to try one by one. */
  private static final int MOST_TRIED = 65_536;

  private static final String HIDDEN = "/proc hides some processes (hidepid)";

  private final ProcFs proc;
  private final TreeRoot root;
  private final boolean hidden;

  /** The lowest pid of interest. */
  final int from;

  private int triedUpTo;

  /** Why the pids may not be all. */
  @Nullable String blindSpot;

  /**
   * Until pids start over, descendants have higher ones than their root. So the short run, which is
   * the frequent one, costs the same however many processes the machine has.
   */
  PidListing(ProcFs proc, TreeRoot root, boolean everything) {
    this.proc = proc;
    this.root = root;
    hidden = proc.hidesProcesses();
    from = !everything && isYoung() ? root.pid : 1;
    triedUpTo = root.pid;
  }

  /** Tells whether the root is too young for pids to have gone all the way round. */
  private boolean isYoung() {
    return System.nanoTime() - root.bornAfter < proc.pidMax() * NANOS_A_PID;
  }

  /** Tells, after the last listing, whether it was right to start from {@link #from}. */
  boolean startedLowEnough() {
    return from == 1 || (proc.lastPid() >= from && isYoung());
  }

  /** Tells whether the listings hold all descendants of that root too. */
  boolean covers(TreeRoot other) {
    boolean younger = other.pid >= from && other.bornAfter - root.bornAfter >= 0;
    return other == root || (!hidden && other.pid != 0 && (from == 1 || younger));
  }

  List<Integer> next() {
    List<Integer> pids = proc.pids(from);
    if (pids == null) {
      blindSpot = "/proc could not be read";
      return List.of();
    }
    if (hidden) {
      // A process that guards its memory, as ssh-agent does, is hidden even from its own user.
      int last = proc.lastPid();
      if (last < 0 || proc.pidMax() < 0) {
        blindSpot = HIDDEN;
      } else {
        tryNumbers(last, Math.floorMod(last - triedUpTo, proc.pidMax()), pids);
        triedUpTo = last;
      }
    }
    return pids;
  }

  /** Returns hidden processes that {@link #next} misses if pids have gone all the way round. */
  List<Integer> lastResort() {
    List<Integer> pids = new ArrayList<>();
    if (hidden && !isYoung() && proc.pidMax() <= MOST_TRIED) {
      tryNumbers(proc.pidMax(), proc.pidMax(), pids);
    }
    return pids;
  }

  private void tryNumbers(int last, int count, List<Integer> found) {
    if (count > MOST_TRIED) {
      blindSpot = HIDDEN;
    }
    for (int back = Math.min(count, MOST_TRIED) - 1; back >= 0; back--) {
      int pid = Math.floorMod(last - back, proc.pidMax());
      if (pid > 0 && ProcFs.exists(pid)) {
        found.add(pid);
      }
    }
  }
}
