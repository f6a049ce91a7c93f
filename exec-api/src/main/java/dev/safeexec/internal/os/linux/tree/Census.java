package dev.safeexec.internal.os.linux.tree;

import dev.safeexec.internal.os.linux.libc.Syscall;
import dev.safeexec.internal.os.linux.libc.Wait;
import dev.safeexec.internal.os.unix.Errno;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One look at the process table, which gives each live process to the tree that it is in.
 *
 * <p>A listing is no snapshot. A process may fork and exit after it was listed and before it is
 * examined, and then its child is not in the list. So the table is listed again until a listing
 * brings no process that had gone by the time it was examined.
 *
 * <p>It has no lambda, since one that is first linked while the heap is full can stay broken.
 */
final class Census {
  private static final int MOST_LISTINGS = 100;

  /** A live process of a tree. */
  record Member(int pid, int session) {}

  final long takenAt = System.nanoTime();
  final int jvmSession = (int) Syscall.GETSID.call(0);

  private final ProcFs proc;
  private final Marker marker;
  private final PidListing listing;

  private final Map<TreeRoot, List<Member>> alive = new HashMap<>();
  private final Map<Long, TreeRoot> byMark = new HashMap<>();
  private final Map<Integer, TreeRoot> byPid = new HashMap<>();

  /** Nobody can join a session from outside, so one that has a member has nothing but members. */
  private final Map<Integer, TreeRoot> bySession = new HashMap<>();

  private final Map<Integer, TreeRoot> formerlyUnmarked = new HashMap<>();
  private final Map<TreeRoot, Map<Integer, Long>> unmarked = new HashMap<>();

  private final Set<Integer> seen = new HashSet<>();
  private List<Member> others = new ArrayList<>();
  private final Map<Integer, Integer> parents = new HashMap<>();
  private boolean anyAlive;
  private boolean anyInJvmSession;
  private boolean listAgain;
  private @Nullable String blindSpot;

  private Census(ProcFs proc, Marker marker, PidListing listing) {
    this.proc = proc;
    this.marker = marker;
    this.listing = listing;
  }

  /** Takes one that covers the asker's tree, and the trees of other roots where that is free. */
  static Census take(
      ProcFs proc, Marker marker, Set<TreeRoot> roots, TreeRoot asker, boolean everything) {
    PidListing listing = new PidListing(proc, asker, everything);
    Census census = new Census(proc, marker, listing);
    census.addRoot(asker);
    for (TreeRoot root : roots) {
      if (root != asker && root.holdsPid && root.pid >= listing.from) {
        census.addRoot(root);
      }
    }
    census.listUntilSettled();
    if (census.members(asker).isEmpty()) {
      census.examineAll(listing.lastResort());
    }
    if (!listing.startedLowEnough()) {
      return take(proc, marker, roots, asker, true);
    }
    for (TreeRoot root : census.alive.keySet()) {
      root.unmarked = census.unmarked.getOrDefault(root, Map.of());
    }
    return census;
  }

  boolean covers(TreeRoot root) {
    return alive.containsKey(root);
  }

  /** Returns the live members: the root first, and most parents before their children. */
  List<Member> members(TreeRoot root) {
    return alive.getOrDefault(root, List.of());
  }

  @Nullable String blindSpot() {
    return blindSpot != null ? blindSpot : listing.blindSpot;
  }

  private void addRoot(TreeRoot root) {
    int pid = root.pid;
    if (root.holdsPid) {
      seen.add(pid);
    }
    if (!listing.covers(root)) {
      return;
    }
    alive.put(root, new ArrayList<>());
    unmarked.put(root, new HashMap<>());
    if (root.mark != Marker.NONE) {
      byMark.put(root.mark, root);
    }
    for (int known : root.unmarked.keySet()) {
      formerlyUnmarked.put(known, root);
    }
    if (root.holdsPid) {
      // Even a zombie keeps its number from being given to another session.
      bySession.put(pid, root);
      if (Wait.peek(pid) == null) {
        addAlive(root, new Member(pid, root.ownSession ? pid : (int) Syscall.GETSID.call(pid)));
      }
    }
  }

  private void listUntilSettled() {
    for (int listings = 1; listings <= MOST_LISTINGS; listings++) {
      // Once pids have started over, a child can appear behind the listing as its parent leaves.
      listAgain = listings == 1 && listing.from == 1;
      examineAll(listing.next());
      if (!listAgain) {
        return;
      }
    }
    blindSpot = "processes came and went too quickly to be listed";
  }

  private void examineAll(List<Integer> pids) {
    for (int pid : pids) {
      if (pid >= listing.from && seen.add(pid)) {
        examine(pid);
      }
    }
    boolean found;
    do {
      found = findRelatives();
    } while (found);
  }

  private void examine(int pid) {
    long session = Syscall.GETSID.call(pid);
    if (session == -Errno.ESRCH) {
      listAgain = true;
      return;
    }
    Member process = new Member(pid, (int) session);
    TreeRoot root = ownerOfMark(pid);
    if (root != null) {
      add(root, process, proc.stat(pid));
    } else {
      others.add(process);
    }
  }

  private @Nullable TreeRoot ownerOfMark(int pid) {
    if (byMark.isEmpty()) {
      return null;
    }
    Marker.Limit limit = marker.limitOf(pid);
    if (limit.errno() != 0 && limit.errno() != Errno.ESRCH && Syscall.KILL.call(pid, 0) == 0) {
      // It has changed its user or group, and can still be signalled.
      String table = proc.read(pid + "/limits");
      limit = table == null ? limit : marker.limitIn(table);
    }
    if (limit.errno() != 0) {
      listAgain |= !ProcFs.exists(pid);
      return null;
    }
    TreeRoot root = byMark.get(limit.hard());
    if (root != null || !byMark.containsKey(limit.soft())) {
      return root;
    }
    Stat stat = proc.stat(pid);
    if (stat != null) {
      return Marker.agrees(limit.soft(), stat.policy()) ? byMark.get(limit.soft()) : null;
    }
    if (ProcFs.exists(pid)) {
      blindSpot = "/proc/" + pid + " could not be read";
    }
    listAgain = true;
    return null;
  }

  /** Adds those without a mark that are tied to a member, and tells whether there were any. */
  private boolean findRelatives() {
    List<Member> before = others;
    others = new ArrayList<>(before.size());
    for (Member process : before) {
      TreeRoot root = ownerOfRelative(process);
      if (root == null) {
        others.add(process);
        continue;
      }
      Stat stat = proc.stat(process.pid);
      add(root, process, stat);
      if (stat != null) {
        Objects.requireNonNull(unmarked.get(root)).put(process.pid, stat.startTime());
      }
    }
    return others.size() < before.size();
  }

  private @Nullable TreeRoot ownerOfRelative(Member process) {
    TreeRoot root = bySession.get(process.session);
    if (root != null) {
      return root;
    }
    root = formerlyUnmarked.get(process.pid);
    if (root != null) {
      Stat stat = proc.stat(process.pid);
      if (stat != null && Objects.equals(root.unmarked.get(process.pid), stat.startTime())) {
        return root;
      }
    }
    // Any other process is in its parent's session, which spares reading who that is.
    boolean mayHaveLeft =
        process.session == jvmSession ? anyInJvmSession : process.session == process.pid;
    return anyAlive && mayHaveLeft ? byPid.get(parentOf(process.pid)) : null;
  }

  private int parentOf(int pid) {
    Integer parent = parents.get(pid);
    if (parent == null) {
      Stat stat = proc.stat(pid);
      parent = stat == null ? 0 : stat.parent();
      parents.put(pid, parent);
    }
    return parent;
  }

  private void add(TreeRoot root, Member process, @Nullable Stat stat) {
    if (stat == null ? ProcFs.exists(process.pid) : !stat.isDead()) {
      addAlive(root, process);
      return;
    }
    listAgain = true;
    if (stat != null && stat.parent() == proc.self) {
      // The JVM is PID 1, and so inherits the orphans that it kills.
      Wait.reapIfExited(process.pid);
    }
  }

  private void addAlive(TreeRoot root, Member process) {
    Objects.requireNonNull(alive.get(root)).add(process);
    byPid.put(process.pid, root);
    anyAlive = true;
    if (process.session == jvmSession) {
      anyInJvmSession = true;
    } else if (process.session > 0) {
      bySession.put(process.session, root);
    }
  }
}
