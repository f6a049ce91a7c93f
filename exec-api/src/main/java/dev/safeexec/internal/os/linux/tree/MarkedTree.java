package dev.safeexec.internal.os.linux.tree;

import static dev.safeexec.internal.base.Times.MILLISECOND;

import dev.safeexec.internal.os.ProcessTree;
import dev.safeexec.internal.os.linux.libc.Signals;
import dev.safeexec.internal.os.linux.libc.Syscall;
import dev.safeexec.internal.os.linux.tree.Census.Member;
import dev.safeexec.internal.os.unix.Errno;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A child and its descendants, as censuses find them. One thread at a time may use it. */
public final class MarkedTree implements ProcessTree {
  /** Pids that were seen longer ago than this are not signalled, as they may be strangers' now. */
  private static final long FRESH = 50 * MILLISECOND;

  /** Bounds the looks at a tree that changes all the time. */
  private static final int MOST_LOOKS = 20;

  private final ProcessTable table;
  private final TreeRoot root;
  private final boolean sparingDaemons;

  private List<Member> members = List.of();
  private long seenAt = System.nanoTime() - FRESH;
  private int jvmSession;
  private @Nullable String blindSpot;

  /** Those that were sent SIGTERM, if none of them has a handler for it. */
  private Set<Integer> dying = Set.of();

  /** Those that were stopped already when the tree was paused. */
  private final Set<Integer> foundStopped = new HashSet<>();

  MarkedTree(ProcessTable table, TreeRoot root, boolean sparingDaemons) {
    this.table = table;
    this.root = root;
    this.sparingDaemons = sparingDaemons;
  }

  @Override
  public List<Long> scan(long notBefore) {
    look(notBefore);
    if (!dying.isEmpty() && !members.isEmpty() && Collections.disjoint(dying, pids())) {
      // These were forked as the signal went out. No handler started them to clean up.
      terminate();
    }
    List<Long> alive = new ArrayList<>(members.size());
    for (Member member : members) {
      alive.add((long) member.pid());
    }
    return alive;
  }

  private void look(long notBefore) {
    Census census = table.census(root, notBefore);
    int home = root.ownSession ? root.pid : census.jvmSession;
    List<Member> found = new ArrayList<>();
    for (Member member : census.members(root)) {
      if (!sparingDaemons || member.session() == home || member.pid() == root.pid) {
        found.add(member);
      }
    }
    members = found;
    jvmSession = census.jvmSession;
    blindSpot = census.blindSpot();
    seenAt = System.nanoTime();
  }

  private void lookUnlessFresh() {
    long now = System.nanoTime();
    if (now - seenAt >= FRESH) {
      look(now - FRESH);
    }
  }

  private Set<Integer> pids() {
    Set<Integer> pids = new HashSet<>();
    for (Member member : members) {
      pids.add(member.pid());
    }
    return pids;
  }

  @Override
  public @Nullable String blindSpot() {
    return blindSpot;
  }

  @Override
  public boolean terminate() {
    lookUnlessFresh();
    boolean handled = false;
    for (Member member : members) {
      handled = handled || table.handles(member.pid(), Signals.TERM);
    }
    dying = handled ? Set.of() : pids();
    signal(Signals.TERM);
    signal(Signals.CONT);
    return true;
  }

  @Override
  public void kill() {
    dying = Set.of();
    lookUnlessFresh();
    signal(Signals.KILL);
  }

  /** Kills until a look finds nobody new. */
  public void killAll() {
    signalUntilNobodyIsNew(List.of(this), Signals.KILL);
  }

  /** Stops every member of these trees, until {@link #resume}. */
  public static void pause(List<MarkedTree> trees) {
    long now = System.nanoTime();
    for (MarkedTree tree : trees) {
      tree.look(now);
      for (Member member : tree.members) {
        Stat stat = tree.table.stat(member.pid());
        if (stat != null && stat.isStopped()) {
          tree.foundStopped.add(member.pid());
        }
      }
    }
    signalUntilNobodyIsNew(trees, Signals.STOP);
  }

  /** Continues children before their parents, so that a shell does not see its job stopped. */
  public static void resume(List<MarkedTree> trees) {
    long now = System.nanoTime();
    for (MarkedTree tree : trees) {
      tree.look(now);
      for (int i = tree.members.size() - 1; i >= 0; i--) {
        int pid = tree.members.get(i).pid();
        if (!tree.foundStopped.contains(pid)) {
          Syscall.KILL.call(pid, Signals.CONT);
        }
      }
    }
  }

  private static void signalUntilNobodyIsNew(List<MarkedTree> trees, int number) {
    Set<Integer> signalled = new HashSet<>();
    boolean anyNew = true;
    for (int looks = 0; looks < MOST_LOOKS && anyNew; looks++) {
      long now = System.nanoTime();
      anyNew = false;
      for (MarkedTree tree : trees) {
        tree.look(now);
        tree.signal(number);
        anyNew |= signalled.addAll(tree.pids());
      }
    }
  }

  /** Tells whether a member has a descriptor that leads to the target, or might have. */
  public boolean mayHold(String target) {
    // Twice, since a process can move a descriptor, or hand it to a child, while we look.
    for (int looks = 0; looks < 2; looks++) {
      look(System.nanoTime());
      if (blindSpot != null) {
        return true;
      }
      for (Member member : members) {
        if (table.mayHold(member.pid(), target)) {
          return true;
        }
      }
    }
    return false;
  }

  /** Signals whole groups where it can, since the kernel then includes one that is being forked. */
  private void signal(int number) {
    root.signalled |= !members.isEmpty();
    Set<Long> sent = new HashSet<>();
    if (root.ownSession && root.holdsPid) {
      send(-root.pid, number, sent);
    }
    for (Member member : members) {
      // Twice, in case it left its group just before the signal came.
      send(addressOf(member), number, sent);
      send(addressOf(member), number, sent);
    }
  }

  private static void send(long address, int number, Set<Long> sent) {
    if (address != 0 && sent.add(address)) {
      Syscall.KILL.call(address, number);
    }
  }

  /** Returns its negated group, or its pid if the group may have strangers, or 0 to spare it. */
  private long addressOf(Member member) {
    int pid = member.pid();
    // The session first: a process that has left the JVM's can never rejoin the JVM's group.
    long session = Syscall.GETSID.call(pid);
    if (session == -Errno.ESRCH || (sparingDaemons && session != member.session())) {
      return 0;
    }
    if (session == jvmSession || member.session() == jvmSession) {
      return pid;
    }
    long group = Syscall.GETPGID.call(pid);
    return group > 1 ? -group : group == -Errno.ESRCH ? 0 : pid;
  }
}
