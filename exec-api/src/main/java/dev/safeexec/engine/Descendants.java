package dev.safeexec.engine;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** A tree as parent links show it. A member that was seen once is followed even when orphaned. */
public final class Descendants implements Tree {
  /** Parents come first, so that none lives to start its next command when its child dies. */
  private Set<ProcessHandle> members = new LinkedHashSet<>();

  /** Takes the root, or nothing if it is already gone. */
  public Descendants(List<ProcessHandle> roots) {
    members.addAll(roots);
  }

  @Override
  public List<Long> scan(long notBefore) {
    Set<ProcessHandle> found = new LinkedHashSet<>();
    for (ProcessHandle member : members) {
      if (!found.contains(member) && isRunning(member)) {
        found.add(member);
        found.addAll(descendants(member));
      }
    }
    members = found;
    List<Long> pids = new ArrayList<>();
    for (ProcessHandle member : found) {
      pids.add(member.pid());
    }
    return pids;
  }

  private static List<ProcessHandle> descendants(ProcessHandle parent) {
    try {
      return parent.descendants().filter(Descendants::isRunning).toList();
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

  @Override
  public void terminate() {
    members.forEach(ProcessHandle::destroy);
  }

  @Override
  public void kill() {
    members.forEach(ProcessHandle::destroyForcibly);
  }
}
