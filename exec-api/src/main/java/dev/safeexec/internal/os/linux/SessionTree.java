package dev.safeexec.internal.os.linux;

import dev.safeexec.internal.os.ProcessTree;
import dev.safeexec.internal.os.linux.libc.Syscall;
import dev.safeexec.internal.os.unix.ProcStat;
import java.io.File;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * A child's session and the sessions that its members started. No process can join a session from
 * outside, so this finds orphans and other process groups as well as plain descendants.
 */
final class SessionTree implements ProcessTree {
  private static final int SIGTERM = 15;

  /** Our own unreaped children. Their parent is known, which spares a read for each. */
  static final Set<Integer> CHILDREN = ConcurrentHashMap.newKeySet();

  private static final int SELF = (int) Syscall.GETPID.call(0);

  /** Shared, so that stopping many trees at once does not list every process for each. */
  private static volatile @Nullable Census latest;

  private final int leader;
  private final List<Integer> sessions = new ArrayList<>();
  private final Set<Integer> groups = new HashSet<>();

  SessionTree(int leader) {
    this.leader = leader;
    sessions.add(leader);
  }

  @Override
  public List<Long> scan(long notBefore) {
    Census census = latest;
    if (census == null || census.takenAt - notBefore < 0) {
      census = new Census();
      latest = census;
    }
    // The number of an emptied session may be given to a stranger. The leader's zombie holds its.
    sessions.retainAll(census.members.keySet());
    if (!sessions.contains(leader)) {
      sessions.add(leader);
    }
    groups.clear();
    List<Long> alive = new ArrayList<>();
    for (int i = 0; i < sessions.size(); i++) {
      for (int started : census.started.getOrDefault(sessions.get(i), List.of())) {
        if (!sessions.contains(started)) {
          sessions.add(started);
        }
      }
      for (int pid : census.members.getOrDefault(sessions.get(i), List.of())) {
        ProcStat stat = ProcStat.read(pid);
        if (stat != null && !stat.dead()) {
          alive.add((long) pid);
          groups.add(stat.group());
        } else if (stat != null && stat.parent() == SELF && pid != leader) {
          // The JVM is PID 1, and so inherits the orphans that it kills.
          LinuxProcess.reap(pid, LinuxProcess.WNOHANG);
        }
      }
    }
    return alive;
  }

  @Override
  public boolean terminate() {
    signal(SIGTERM);
    signal(LinuxProcess.SIGCONT);
    return true;
  }

  @Override
  public void kill() {
    signal(LinuxProcess.SIGKILL);
  }

  /** Whole groups, since the kernel then includes a process that is being forked. */
  private void signal(int number) {
    Syscall.KILL.call(-leader, number);
    for (int group : groups) {
      if (group != leader && group > 1) {
        Syscall.KILL.call(-group, number);
      }
    }
  }

  /** Every process by session. Asking the kernel for a session is far cheaper than reading stat. */
  private static final class Census {
    private static final boolean PROC_IS_OURS = procIsOurs();

    final long takenAt = System.nanoTime();
    final Map<Integer, List<Integer>> members = new HashMap<>();

    /** For each session, those whose leader's parent is in it. */
    final Map<Integer, List<Integer>> started = new HashMap<>();

    Census() {
      String[] names = PROC_IS_OURS ? new File("/proc").list() : null;
      for (String name : names == null ? new String[0] : names) {
        if (name.charAt(0) >= '1' && name.charAt(0) <= '9') {
          count(Integer.parseInt(name));
        }
      }
    }

    private void count(int pid) {
      int session = (int) Syscall.GETSID.call(pid);
      if (session <= 0) {
        return;
      }
      members.computeIfAbsent(session, unused -> new ArrayList<>()).add(pid);
      ProcStat stat = session == pid && !CHILDREN.contains(pid) ? ProcStat.read(pid) : null;
      if (stat != null && stat.parent() > 0) {
        int parentSession = (int) Syscall.GETSID.call(stat.parent());
        started.computeIfAbsent(parentSession, unused -> new ArrayList<>()).add(session);
      }
    }

    /** Another pid namespace's /proc would name strangers. */
    private static boolean procIsOurs() {
      try {
        return new File("/proc/self").getCanonicalPath().equals("/proc/" + SELF);
      } catch (IOException e) {
        return false;
      }
    }
  }
}
