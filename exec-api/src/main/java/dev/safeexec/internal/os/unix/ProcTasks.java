package dev.safeexec.internal.os.unix;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.StringTokenizer;

/** What Linux's {@code /proc/PID/task} says of a process's threads. */
final class ProcTasks {
  /** Whether this system lists the children of each thread. */
  static final boolean LISTS_CHILDREN = new File("/proc/thread-self/children").exists();

  private ProcTasks() {}

  /** Returns the pids of its children, zombies included, or none if it is gone. */
  static List<Long> children(long pid) throws IOException {
    List<Long> children = new ArrayList<>();
    for (String thread : threads(pid)) {
      File list = new File("/proc/" + pid + "/task/" + thread + "/children");
      try (InputStream in = new FileInputStream(list)) {
        StringTokenizer pids = new StringTokenizer(new String(in.readAllBytes(), ISO_8859_1));
        while (pids.hasMoreTokens()) {
          children.add(Long.valueOf(pids.nextToken()));
        }
      } catch (IOException e) {
        if (list.canRead()) {
          throw e;
        }
      }
    }
    return children;
  }

  /** Tells whether a SIGSTOP has yet to take hold. False if that cannot be seen. */
  static boolean isActive(ProcessHandle process) {
    try {
      for (String thread : threads(process.pid())) {
        ProcStat stat = ProcStat.read(Long.parseLong(thread));
        if (stat != null && (stat.state() == 'R' || stat.state() == 'S')) {
          return true;
        }
      }
      return false;
    } catch (IOException unreadable) {
      return false;
    }
  }

  private static String[] threads(long pid) throws IOException {
    File directory = new File("/proc/" + pid + "/task");
    String[] names = directory.list();
    if (names == null && directory.canRead()) {
      throw new IOException(directory + " could not be listed");
    }
    return names == null ? new String[0] : names;
  }
}
