package dev.safeexec.internal.os.unix;

import dev.safeexec.internal.os.ProcessTree;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * A tree as parent links show it. A member that was seen once is followed even when orphaned.
 *
 * <p>The tree is suspended while it is signalled. Otherwise a process started between the last look
 * and its parent's death would be an orphan that nobody has seen.
 */
public final class Descendants implements ProcessTree {
  /** The time for suspending a tree, which holds up the timer thread. */
  private static final long PATIENCE = TimeUnit.MILLISECONDS.toNanos(500);

  private static final long PAUSE = TimeUnit.MICROSECONDS.toNanos(50);

  private final Suspender suspender;
  private final Function<ProcessHandle, Stream<ProcessHandle>> lister;

  /** Parents come first, so that none lives to start its next command when its child dies. */
  private Set<ProcessHandle> members;

  /** Those that had SIGTERM blocked at the last attempt. */
  private List<ProcessHandle> blocking = List.of();

  /** Those that then went to sleep. They are not forking, but take signals by {@code sigwait}. */
  private final Set<ProcessHandle> waiting = new HashSet<>();

  private int deferrals = 10;

  private boolean killed;

  /** Takes the root, or nothing if it is already gone. */
  public Descendants(List<ProcessHandle> roots, Suspender suspender) {
    this(
        roots,
        suspender,
        ProcTasks.LISTS_CHILDREN ? ProcTasks::descendants : ProcessHandle::descendants);
  }

  Descendants(
      List<ProcessHandle> roots,
      Suspender suspender,
      Function<ProcessHandle, Stream<ProcessHandle>> lister) {
    members = new LinkedHashSet<>(roots);
    this.suspender = suspender;
    this.lister = lister;
  }

  @Override
  public boolean absorb(ProcessTree other) {
    if (other instanceof Descendants descendants) {
      members.addAll(descendants.members);
      return true;
    }
    return false;
  }

  @Override
  public List<Long> scan(long notBefore) {
    look();
    return members.stream().map(ProcessHandle::pid).toList();
  }

  private void look() {
    Set<ProcessHandle> found = new LinkedHashSet<>();
    for (ProcessHandle member : members) {
      if (!found.contains(member) && isRunning(member)) {
        found.add(member);
        found.addAll(descendants(member));
      }
    }
    members = found;
  }

  private List<ProcessHandle> descendants(ProcessHandle parent) {
    try {
      return lister.apply(parent).filter(Descendants::isRunning).toList();
    } catch (RuntimeException noDescriptorsLeft) {
      // The known members must still be signalled, and the next scan looks again.
      return List.of();
    }
  }

  private static boolean isRunning(ProcessHandle process) {
    if (!process.isAlive()) {
      return false;
    }
    ProcStat stat = ProcStat.read(process.pid());
    return stat == null || !stat.dead();
  }

  /**
   * Shells and C libraries block signals around a fork. One that is caught there would still fork,
   * and only then die, so it is given a moment to get past.
   */
  @Override
  public boolean terminate() {
    blocking.stream().filter(Descendants::isAsleep).forEach(waiting::add);
    List<ProcessHandle> suspended = suspend();
    blocking = suspended.stream().filter(Descendants::blocksTerm).toList();
    boolean defer = !waiting.containsAll(blocking) && deferrals-- > 0;
    if (!defer) {
      members.forEach(ProcessHandle::destroy);
    }
    resume(suspended);
    return !defer;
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
    List<ProcessHandle> suspended = killed ? List.of() : suspend();
    killed = true;
    members.forEach(ProcessHandle::destroyForcibly);
    resume(suspended);
  }

  /**
   * Parents are suspended before their children, and resumed after them. One that saw its child
   * suspended might suspend itself, or its whole group, as {@code su} and {@code sudo} do.
   *
   * @return those to resume, in that order
   */
  private List<ProcessHandle> suspend() {
    long deadline = System.nanoTime() + PATIENCE;
    List<ProcessHandle> suspended = new ArrayList<>();
    List<ProcessHandle> generation = eldestExcept(suspended);
    while (!generation.isEmpty()) {
      suspended.addAll(0, generation);
      boolean still = suspender.suspend(generation) && awaitStill(generation, deadline);
      look();
      generation = still ? eldestExcept(suspended) : List.of();
    }
    return suspended;
  }

  private void resume(List<ProcessHandle> suspended) {
    if (!suspended.isEmpty()) {
      suspender.resume(suspended);
    }
  }

  /** Of the other members, returns those whose parent is not among them. */
  private List<ProcessHandle> eldestExcept(List<ProcessHandle> suspended) {
    Set<ProcessHandle> others = new LinkedHashSet<>(members);
    suspended.forEach(others::remove);
    return others.stream().filter(one -> one.parent().filter(others::contains).isEmpty()).toList();
  }

  /** A fork that is under way when the signal comes is finished first. */
  private static boolean awaitStill(List<ProcessHandle> processes, long deadline) {
    for (ProcessHandle process : processes) {
      while (ProcTasks.isActive(process) && System.nanoTime() - deadline < 0) {
        LockSupport.parkNanos(PAUSE);
      }
    }
    return System.nanoTime() - deadline < 0;
  }
}
