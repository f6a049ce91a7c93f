package dev.safeexec.internal.os.unix;

import dev.safeexec.internal.base.Shortages;
import dev.safeexec.internal.os.ProcessTree;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * The tree of a child of the JDK's, which has no session of its own and so cannot be signalled as a
 * group. {@link TreeMembers} finds its processes, and this class signals them one by one.
 *
 * <p>The tree is suspended while it is signalled. Otherwise a process started between the last look
 * and its parent's death would be an orphan that nobody has seen.
 */
public final class Descendants implements ProcessTree {
  /** The longest that suspending a tree may take. */
  private static final long PATIENCE = TimeUnit.MILLISECONDS.toNanos(500);

  private static final long PAUSE = TimeUnit.MICROSECONDS.toNanos(50);

  private final TreeMembers members;
  private final Suspender suspender;

  /** Those to resume, children first. */
  private final List<ProcessHandle> suspended = new ArrayList<>();

  /** Made in advance, because resuming must work when memory has run out. */
  private final Runnable resume = this::resume;

  /** Those that had SIGTERM blocked at the last attempt. */
  private List<ProcessHandle> blocking = List.of();

  /** Those that then went to sleep. They are not forking, but take signals by {@code sigwait}. */
  private final Set<ProcessHandle> waiting = new HashSet<>();

  /** How many more times {@link #terminate} may put off the signal. */
  private int deferrals = 10;

  private boolean killed;

  /** Takes a child that the JDK started, and the {@link RunMark} that it was given, if any. */
  public Descendants(
      Process child, @Nullable String mark, boolean sparingDaemons, Suspender suspender) {
    this(new TreeMembers(ProcessView.Local.VIEW, sparingDaemons), suspender);
    members.addRoot(child, mark);
  }

  /**
   * Returns the tree of a child that the JDK started but did not hand over. That happens when it
   * finds no thread to wait for the child.
   */
  public static Descendants ofLostChild(String mark, Suspender suspender) {
    TreeMembers members = new TreeMembers(ProcessView.Local.VIEW, false);
    members.addLostRoot(mark);
    return new Descendants(members, suspender);
  }

  Descendants(TreeMembers members, Suspender suspender) {
    this.members = members;
    this.suspender = suspender;
  }

  @Override
  public boolean absorb(ProcessTree other) {
    return other instanceof Descendants descendants && members.absorb(descendants.members);
  }

  @Override
  public List<Long> scan(long notBefore) {
    members.look(notBefore, false);
    List<Long> pids = new ArrayList<>();
    members.visible().forEach(member -> pids.add(member.pid()));
    pids.addAll(members.hidden());
    return pids;
  }

  @Override
  public @Nullable String blindSpot() {
    return members.blindSpot();
  }

  /**
   * Shells and C libraries block signals around a fork. One that is caught there would still fork,
   * and only then die, so it is given a moment to get past. So is a failure to look.
   */
  @Override
  public boolean terminate() {
    blocking.stream().filter(Descendants::isAsleep).forEach(waiting::add);
    try {
      suspend();
      blocking = suspended.stream().filter(Descendants::blocksTerm).toList();
      if ((members.lookFailed() || !waiting.containsAll(blocking)) && deferrals-- > 0) {
        return false;
      }
      members.visible().forEach(ProcessHandle::destroy);
      members.hidden().forEach(pid -> suspender.signal("TERM", pid));
      return true;
    } finally {
      Shortages.outlast(resume);
    }
  }

  private static boolean isAsleep(ProcessHandle process) {
    ProcStat stat = ProcStat.read(process.pid());
    return stat != null && stat.state() == 'S';
  }

  private static boolean blocksTerm(ProcessHandle process) {
    ProcStat stat = ProcStat.read(process.pid());
    return stat != null && !stat.dead() && stat.blocksTerm();
  }

  @Override
  public void kill() {
    try {
      if (!killed) {
        suspend();
      }
      killed = !members.lookFailed();
      members.visible().forEach(ProcessHandle::destroyForcibly);
      members.hidden().forEach(pid -> suspender.signal("KILL", pid));
    } finally {
      Shortages.outlast(resume);
    }
  }

  /**
   * Parents are suspended before their children, and resumed after them. One that saw its child
   * suspended might suspend itself, or its whole group, as {@code su} and {@code sudo} do.
   */
  private void suspend() {
    if (members.lookFailed()) {
      // Unlike a handle, a bare pid may by now be a stranger's.
      members.look(System.nanoTime(), true);
    }
    long deadline = System.nanoTime() + PATIENCE;
    boolean able = !members.isEmpty();
    while (able && !members.lookFailed()) {
      List<ProcessHandle> generation = eldestAwake();
      if (generation.isEmpty()) {
        // All that links lead to is still, so no more orphans can come of it.
        members.look(System.nanoTime(), true);
        able = !eldestAwake().isEmpty();
      } else {
        suspended.addAll(0, generation);
        boolean sent = suspender.suspend(generation);
        if (sent) {
          awaitStill(generation, deadline);
        }
        boolean inTime = System.nanoTime() - deadline < 0;
        members.look(System.nanoTime(), !sent || !inTime);
        // One that has just ended is no reason to leave the others awake.
        able = inTime && (sent || !members.visible().containsAll(generation));
      }
    }
  }

  private List<ProcessHandle> eldestAwake() {
    Set<ProcessHandle> awake = new LinkedHashSet<>(members.visible());
    suspended.forEach(awake::remove);
    return members.eldest(awake);
  }

  private void resume() {
    if (!suspended.isEmpty()) {
      suspender.resume(suspended);
      suspended.clear();
    }
  }

  /** A fork that is under way when the signal comes is finished first. */
  private static void awaitStill(List<ProcessHandle> processes, long deadline) {
    for (ProcessHandle process : processes) {
      while (ProcTasks.isActive(process) && System.nanoTime() - deadline < 0) {
        LockSupport.parkNanos(PAUSE);
      }
    }
  }
}
