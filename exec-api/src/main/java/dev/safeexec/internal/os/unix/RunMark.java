package dev.safeexec.internal.os.unix;

import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Names a child in an environment variable that its descendants inherit. That is how one is
 * recognized after it has lost its parent. The variable holds a list, so that a run inside a run
 * belongs to both.
 */
public final class RunMark {
  /** The name of the variable. */
  public static final String VARIABLE = "SAFE_EXEC_RUNS";

  /** The time tells this JVM from an earlier one with its pid, and from a copy of the library. */
  private static final String PREFIX =
      ProcessHandle.current().pid() + "-" + Long.toHexString(System.nanoTime()) + "-";

  private static final AtomicLong COUNT = new AtomicLong();

  private RunMark() {}

  /** Adds a new mark to a child's environment, and returns it. */
  public static String addTo(Map<String, String> environment) {
    String mark = PREFIX + COUNT.incrementAndGet();
    String outer = environment.get(VARIABLE);
    environment.put(VARIABLE, outer == null ? mark : outer + "," + mark);
    return mark;
  }

  /** Returns the marks that this JVM made, from a process's variables with NUL or space between. */
  static List<String> findIn(String variables) {
    int start = variables.lastIndexOf(VARIABLE + "=");
    if (start < 0) {
      return List.of();
    }
    String value = variables.substring(start + VARIABLE.length() + 1).split("[\\x00\\s]", 2)[0];
    return List.of(value.split(",", -1)).stream().filter(mark -> mark.startsWith(PREFIX)).toList();
  }
}
