package dev.safeexec.internal.os.unix;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Processes as Linux's {@code /proc} shows them. */
final class ProcView implements ProcessView {
  /** Bounds the search for orphans on a machine where new ones appear all the time. */
  private static final int MOST_LISTINGS = 8;

  private static final long EXEC_PAUSE_NANOS = 200_000;

  private static final long SELF = ProcessHandle.current().pid();

  private final SharedSnapshot<Map<Long, List<Long>>> childrenByParent =
      new SharedSnapshot<>(ProcView::readAllParents);
  private final SharedSnapshot<List<Orphan>> orphans = new SharedSnapshot<>(this::findOrphans);

  // Each is read when it is first needed, and again if that failed.
  private volatile @Nullable ProcStat self;
  private volatile @Nullable Boolean hidesOtherUsers;

  @Override
  public @Nullable ProcessHandle running(long pid) throws IOException {
    self();
    // The JDK answers alike for a process that is gone and for one that it could not read.
    ProcessHandle handle = ProcessHandle.of(pid).orElse(null);
    ProcStat stat = ProcStat.look(pid);
    if (stat == null || stat.dead()) {
      return null;
    }
    if (handle == null) {
      throw new IOException("/proc/" + pid + " could not be read");
    }
    return handle;
  }

  @Override
  public boolean mayHide(long pid) throws IOException {
    if (ProcStat.isVisible(pid)) {
      return false;
    }
    Boolean hides = hidesOtherUsers;
    if (hides == null) {
      hides = Pattern.compile(" /proc proc \\S*hidepid=[^0o]").matcher(read("self/mounts")).find();
      hidesOtherUsers = hides;
    }
    return hides;
  }

  @Override
  public boolean isReaped(ProcessHandle process) throws IOException {
    self();
    return !ProcStat.isVisible(process.pid()) && !mayHide(process.pid());
  }

  @Override
  public List<Long> children(long pid, long notBefore) throws IOException {
    return ProcTasks.LISTS_CHILDREN && !mayHide(pid)
        ? ProcTasks.children(pid)
        : childrenByParent.since(notBefore).getOrDefault(pid, List.of());
  }

  @Override
  public List<Orphan> orphans(long notBefore) throws IOException {
    return orphans.since(notBefore);
  }

  @Override
  public List<ProcessHandle> ownChildrenWith(String mark) throws IOException {
    List<Orphan> all = new ArrayList<>();
    for (long pid : children(SELF, System.nanoTime())) {
      inspect(pid, all, /* lastLook= */ true);
    }
    return all.stream().filter(child -> child.marks().contains(mark)).map(Orphan::process).toList();
  }

  @Override
  public boolean isDaemon(long pid, long notBefore) throws IOException {
    ProcStat stat = ProcStat.look(pid);
    return stat != null && stat.session() != self().session();
  }

  private ProcStat self() throws IOException {
    ProcStat stat = self;
    if (stat == null) {
      if (!new File("/proc/self").getCanonicalPath().equals("/proc/" + SELF)) {
        throw new IOException("/proc is missing, or belongs to another PID namespace");
      }
      stat = ProcStat.look(SELF);
      if (stat == null) {
        throw new IOException("/proc could not be read");
      }
      self = stat;
    }
    return stat;
  }

  /**
   * Lists again until nobody new turns up, since a process that was listed may fork and exit before
   * it is read.
   */
  private List<Orphan> findOrphans() throws IOException {
    Set<Long> adopters = adopters();
    Set<Long> seen = new HashSet<>(adopters);
    seen.add(SELF);
    List<Orphan> found = new ArrayList<>();
    boolean anyNew = true;
    for (int listing = 0; anyNew && listing < MOST_LISTINGS; listing++) {
      anyNew = false;
      long now = System.nanoTime();
      for (long adopter : adopters) {
        for (long pid : children(adopter, now)) {
          if (!seen.contains(pid)) {
            anyNew = true;
            if (inspect(pid, found, listing == MOST_LISTINGS - 1)) {
              seen.add(pid);
            }
          }
        }
      }
    }
    return found;
  }

  /** An orphan goes to the nearest ancestor that asked for orphans, or else to process 1. */
  private static Set<Long> adopters() throws IOException {
    Set<Long> adopters = new HashSet<>(Set.of(1L));
    ProcStat stat = ProcStat.look(SELF);
    while (stat != null && stat.parent() > 0 && adopters.add((long) stat.parent())) {
      stat = ProcStat.look(stat.parent());
    }
    return adopters;
  }

  /** Adds the process if it may be an orphan of ours. Returns false if it needs another look. */
  private boolean inspect(long pid, List<Orphan> found, boolean lastLook) throws IOException {
    ProcStat stat = ProcStat.look(pid);
    ProcessHandle process =
        stat == null || stat.startTicks() < self().startTicks() ? null : running(pid);
    if (stat == null || process == null) {
      return true;
    }
    String variables = "";
    try {
      variables = read(pid + "/environ");
    } catch (IOException e) {
      // Another user's process, or one that has just ended, is no failure to look.
      read("self/stat");
    }
    if (variables.isEmpty() && stat.state() != 'S' && !lastLook) {
      // In the middle of an exec, a process has no variables.
      LockSupport.parkNanos(EXEC_PAUSE_NANOS);
      return false;
    }
    found.add(new Orphan(process, RunMark.findIn(variables)));
    return true;
  }

  private static Map<Long, List<Long>> readAllParents() throws IOException {
    String[] names = new File("/proc").list();
    if (names == null) {
      throw new IOException("/proc could not be listed");
    }
    Map<Long, List<Long>> children = new HashMap<>();
    for (String name : names) {
      ProcStat stat =
          Character.isDigit(name.charAt(0)) ? ProcStat.look(Long.parseLong(name)) : null;
      if (stat != null) {
        children
            .computeIfAbsent((long) stat.parent(), key -> new ArrayList<>())
            .add(Long.valueOf(name));
      }
    }
    return children;
  }

  private static String read(String file) throws IOException {
    try (InputStream in = new FileInputStream("/proc/" + file)) {
      return new String(in.readAllBytes(), ISO_8859_1);
    }
  }
}
