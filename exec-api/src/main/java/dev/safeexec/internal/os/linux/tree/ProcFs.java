package dev.safeexec.internal.os.linux.tree;

import dev.safeexec.internal.os.LaunchException;
import dev.safeexec.internal.os.linux.libc.Descriptors;
import dev.safeexec.internal.os.linux.libc.Syscall;
import dev.safeexec.internal.os.unix.Errno;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Reads {@code /proc}. While it is open it holds that directory and one spare descriptor, so that a
 * tree can be stopped when the JVM has none free. The table's lock guards it.
 */
final class ProcFs {
  final int self = (int) Syscall.GETPID.call(0);

  /** Another pid namespace's {@code /proc} would name strangers. */
  private final boolean ours =
      Integer.toString(self).equals(Descriptors.readLink(Descriptors.AT_FDCWD, "/proc/self"));

  private int directory = -1;
  private int spare = -1;
  private @Nullable Boolean hides;
  private int pidMax = -1;

  /** Takes the descriptors that it lacks. */
  void open() throws LaunchException {
    if (ours && directory < 0) {
      directory = Descriptors.open(Descriptors.AT_FDCWD, "/proc", Descriptors.O_RDONLY);
      if (Errno.isShortage(directory)) {
        throw Errno.launchFailure(-directory);
      }
    }
    keepSpare();
  }

  void close() {
    spare = Descriptors.close(spare);
    directory = Descriptors.close(directory);
  }

  /** Returns the pids from about that one up, in order, or null. */
  @Nullable List<Integer> pids(int from) {
    // A process's position in the directory is its pid plus a small constant.
    return directory < 0 || Syscall.LSEEK.call(directory, from > 1 ? from : 0, 0) < 0
        ? null
        : Descriptors.listNumbers(directory);
  }

  /** Returns null if the process is gone, hidden or cannot be read now. */
  @Nullable Stat stat(int pid) {
    return Stat.parse(read(pid + "/stat"));
  }

  /** Tells whether a process has that number, even a hidden one. Threads do not count. */
  static boolean exists(int pid) {
    return Syscall.TGKILL.call(pid, pid, 0) != -Errno.ESRCH;
  }

  /** Returns the pid that was given out last, or -1. */
  int lastPid() {
    return number("sys/kernel/ns_last_pid");
  }

  /** Returns the number at which pids start over, or -1. */
  int pidMax() {
    if (pidMax < 0) {
      pidMax = number("sys/kernel/pid_max");
    }
    return pidMax;
  }

  /** Tells whether the listing leaves out processes that we may not trace, even our own. */
  boolean hidesProcesses() {
    if (hides == null) {
      String mounts = read("self/mounts");
      if (mounts == null) {
        return false;
      }
      int start = Math.max(0, mounts.lastIndexOf(" /proc proc "));
      hides = mounts.substring(start, mounts.indexOf('\n', start) + 1).contains("hidepid=");
    }
    return hides;
  }

  private int number(String path) {
    String text = read(path);
    return text == null || text.isBlank() ? -1 : Integer.parseInt(text.strip());
  }

  @Nullable String read(String path) {
    int fd = openFile(path);
    try {
      return fd < 0 ? null : Descriptors.read(fd);
    } finally {
      closeFile(fd);
    }
  }

  /** Tells whether the process has a descriptor for that target, or might have. */
  boolean mayHold(int pid, String target) {
    int fds = openFile(pid + "/fd");
    try {
      List<Integer> numbers = fds < 0 ? null : Descriptors.listNumbers(fds);
      if (numbers == null) {
        return true;
      }
      for (int number : numbers) {
        // One that has gone since the listing may have been moved to another number.
        String link = Descriptors.readLink(fds, Integer.toString(number));
        if (link == null || link.equals(target)) {
          return true;
        }
      }
      return false;
    } finally {
      closeFile(fds);
    }
  }

  private int openFile(String path) {
    if (directory < 0) {
      return -1;
    }
    int fd = Descriptors.open(directory, path, Descriptors.O_RDONLY);
    if (Errno.isShortage(fd) && spare >= 0) {
      spare = Descriptors.close(spare);
      fd = Descriptors.open(directory, path, Descriptors.O_RDONLY);
    }
    return fd;
  }

  private void closeFile(int fd) {
    if (spare < 0 && fd >= 0) {
      // Any descriptor serves as the spare, and this leaves no moment for another thread to take
      // it.
      spare = fd;
    } else {
      Descriptors.close(fd);
      keepSpare();
    }
  }

  private void keepSpare() {
    if (spare < 0 && directory >= 0) {
      spare = Descriptors.copy(directory);
    }
  }
}
