package dev.safeexec.testing;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;

/** Facts about processes, read from /proc and so independent of the code under test. */
public final class Processes {
  private Processes() {}

  /** Tells whether the process runs. A zombie does not. */
  public static boolean isAlive(long pid) {
    return "ZX".indexOf(state(pid)) < 0;
  }

  /** Returns the kernel's state letter, such as S, T or Z, and X for a process that is gone. */
  public static char state(long pid) {
    String stat = read(pid, "stat");
    return stat.isEmpty() ? 'X' : stat.charAt(stat.lastIndexOf(')') + 2);
  }

  /** Waits until the process is dead. */
  public static void awaitDeath(long pid) {
    Await.until("the end of " + describe(pid), () -> !isAlive(pid));
  }

  /** Returns the pids of the live processes whose command line has the text. */
  public static List<Long> mentioning(String text) {
    return Arrays.stream(new File("/proc").list())
        .filter(name -> Character.isDigit(name.charAt(0)))
        .map(Long::valueOf)
        .filter(pid -> commandLine(pid).contains(text))
        .toList();
  }

  /** Returns the arguments, each followed by a space, or nothing for a dead process. */
  public static String commandLine(long pid) {
    return read(pid, "cmdline").replace('\0', ' ');
  }

  /** Describes a process for a failure's message. */
  public static String describe(long pid) {
    return pid + " (" + state(pid) + ") " + commandLine(pid);
  }

  /** Returns a file of /proc/PID, or nothing if the process is gone. */
  public static String read(long pid, String file) {
    try {
      return Files.readString(Path.of("/proc/" + pid, file), ISO_8859_1);
    } catch (IOException gone) {
      return "";
    }
  }
}
