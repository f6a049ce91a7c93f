package dev.safeexec.internal.os.unix;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.StringTokenizer;
import java.util.stream.Stream;

/** What Linux's {@code /proc/PID/task} says of a process's threads. */
final class ProcTasks {
  /** Whether this system lists the children of each thread. */
  static final boolean LISTS_CHILDREN = new File("/proc/thread-self/children").exists();

  private ProcTasks() {}

  /**
   * Returns the descendants, parents first. The JDK's own method reads every process on the
   * machine, and starts over for as long as their number grows.
   */
  static Stream<ProcessHandle> descendants(ProcessHandle root) {
    List<ProcessHandle> found = new ArrayList<>(List.of(root));
    for (int i = 0; i < found.size(); i++) {
      long pid = found.get(i).pid();
      for (String thread : threads(pid)) {
        StringTokenizer children = new StringTokenizer(children(pid, thread));
        while (children.hasMoreTokens()) {
          ProcessHandle.of(Long.parseLong(children.nextToken())).ifPresent(found::add);
        }
      }
    }
    return found.stream().skip(1);
  }

  /** Tells whether a SIGSTOP has yet to take hold. False on a system without these files. */
  static boolean isActive(ProcessHandle process) {
    for (String thread : threads(process.pid())) {
      ProcStat stat = ProcStat.read(Long.parseLong(thread));
      if (stat != null && (stat.state() == 'R' || stat.state() == 'S')) {
        return true;
      }
    }
    return false;
  }

  private static String[] threads(long pid) {
    String[] names = new File("/proc/" + pid + "/task").list();
    return names == null ? new String[0] : names;
  }

  private static String children(long pid, String thread) {
    try (InputStream in = new FileInputStream("/proc/" + pid + "/task/" + thread + "/children")) {
      return new String(in.readAllBytes(), ISO_8859_1);
    } catch (IOException gone) {
      return "";
    }
  }
}
