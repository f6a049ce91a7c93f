package dev.safeexec.internal.os.windows;

import dev.safeexec.internal.os.ProcessTree;
import dev.safeexec.internal.os.windows.win32.Kernel32;
import dev.safeexec.internal.os.windows.win32.NativeMemory;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The programs in a job. The hosts of their consoles are left out: a host ends by itself after its
 * last program, which would fail to write if it ended before.
 *
 * <p>Windows has no sessions to tell a daemon by. Here it is a process whose line of parents no
 * longer leads to the child.
 */
final class JobTree implements ProcessTree {
  private static final int PROCESS_TERMINATE = 0x1;
  private static final int PROCESS_QUERY_LIMITED_INFORMATION = 0x1000;
  private static final int LONGEST_HOST_PATH = 260;

  private final Job job;

  /** If daemons are spared, the members known to be none. */
  private final @Nullable Set<Long> linked;

  private List<Long> members;
  private @Nullable String blindSpot;
  private boolean killed;

  JobTree(Job job, long root, boolean sparingDaemons) {
    this.job = job;
    members = List.of(root);
    linked = sparingDaemons ? new HashSet<>(members) : null;
  }

  @Override
  public List<Long> scan(long notBefore) {
    try {
      List<Long> programs = new ArrayList<>();
      for (long pid : job.pids()) {
        if (isProgram(pid)) {
          programs.add(pid);
        }
      }
      if (linked != null) {
        keepLinked(programs, linked);
      }
      members = programs;
      blindSpot = null;
    } catch (IOException e) {
      blindSpot = e.getMessage();
    }
    return List.copyOf(members);
  }

  private static void keepLinked(List<Long> programs, Set<Long> linked) {
    linked.retainAll(programs);
    for (long pid : List.copyOf(linked)) {
      Optional<ProcessHandle> process = ProcessHandle.of(pid);
      if (process.isPresent()) {
        process.get().descendants().forEach(descendant -> linked.add(descendant.pid()));
      }
    }
    programs.retainAll(linked);
  }

  private boolean isProgram(long pid) {
    String image = imageOf(pid);
    // If its parent is killed while creating it, Wine lists a process for ever that never ran.
    boolean neverRan = killed && "".equals(image);
    return !neverRan && !WindowsProgram.ofSystem("conhost.exe").equalsIgnoreCase(image);
  }

  /** Returns the path of a process's program: empty if it has none, and null if it is unknown. */
  private static @Nullable String imageOf(long pid) {
    long process = Kernel32.OpenProcess.call(PROCESS_QUERY_LIMITED_INFORMATION, 0, pid);
    try (NativeMemory lengthThenPath =
        new NativeMemory(Integer.BYTES + Character.BYTES * LONGEST_HOST_PATH)) {
      long at = lengthThenPath.address();
      lengthThenPath.bytes().putInt(0, LONGEST_HOST_PATH);
      if (process < 0) {
        return null;
      }
      long result = Kernel32.QueryFullProcessImageNameW.call(process, 0, at + Integer.BYTES, at);
      if (result < 0) {
        return result == -WindowsCodes.INVALID_HANDLE ? "" : null;
      }
      int length = lengthThenPath.bytes().getInt();
      return lengthThenPath.bytes().asCharBuffer().limit(length).toString();
    } finally {
      Handles.close(process);
    }
  }

  /** What cannot be asked is killed now, as a program with no handler for SIGTERM would be. */
  @Override
  public boolean terminate() {
    for (long pid : scan(System.nanoTime())) {
      if (!ask(pid)) {
        kill(pid);
      }
    }
    return true;
  }

  private boolean ask(long pid) {
    long process = Kernel32.OpenProcess.call(CtrlC.RIGHTS, 0, pid);
    try {
      return process > 0 && job.holds(process) && CtrlC.send(process);
    } finally {
      Handles.close(process);
    }
  }

  @Override
  public void kill() {
    killed = true;
    if (linked == null) {
      job.kill();
      return;
    }
    for (long pid : scan(System.nanoTime())) {
      kill(pid);
    }
  }

  private void kill(long pid) {
    long process =
        Kernel32.OpenProcess.call(PROCESS_TERMINATE | PROCESS_QUERY_LIMITED_INFORMATION, 0, pid);
    try {
      if (process > 0 && job.holds(process)) {
        Kernel32.TerminateProcess.call(process, Job.KILLED);
      }
    } finally {
      Handles.close(process);
    }
  }

  @Override
  public @Nullable String blindSpot() {
    return blindSpot;
  }
}
