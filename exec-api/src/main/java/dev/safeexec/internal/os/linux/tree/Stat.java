package dev.safeexec.internal.os.linux.tree;

import dev.safeexec.internal.os.linux.libc.Descriptors;
import org.jspecify.annotations.Nullable;

/** The fields of {@code /proc/PID/stat}. */
final class Stat {
  // Counted from the first field after the name.
  private static final int PARENT = 1;
  private static final int FLAGS = 6;
  private static final int THREADS = 17;
  private static final int START = 19;
  private static final int IGNORED = 30;
  private static final int CAUGHT = 31;

  private static final int PF_MCE_PROCESS = 0x80;
  private static final int PF_MCE_EARLY = 0x8000000;

  private final String[] fields;

  private Stat(String[] fields) {
    this.fields = fields;
  }

  /** Returns null if the file cannot be read. */
  static @Nullable Stat read(int pid) {
    return parse(Descriptors.read("/proc/" + pid + "/stat"));
  }

  /** Returns null for no text, or for the empty one of a process that is being reaped. */
  static @Nullable Stat parse(@Nullable String line) {
    // The name may hold spaces and parentheses of its own.
    int nameEnd = line == null ? -1 : line.lastIndexOf(") ");
    return line == null || nameEnd < 0
        ? null
        : new Stat(line.substring(nameEnd + 2).split(" ", CAUGHT + 2));
  }

  /** Tells whether it is a zombie with no thread left running. */
  boolean isDead() {
    return (fields[0].equals("Z") || fields[0].equals("X")) && number(THREADS) <= 1;
  }

  boolean isBusy() {
    return fields[0].equals("R") || fields[0].equals("D");
  }

  boolean isStopped() {
    return fields[0].equals("T");
  }

  int parent() {
    return (int) number(PARENT);
  }

  long startTime() {
    return number(START);
  }

  /** Returns its policy for hardware memory errors, which {@link Marker} uses. */
  int policy() {
    if ((number(FLAGS) & PF_MCE_PROCESS) == 0) {
      return Marker.POLICY_DEFAULT;
    }
    return (number(FLAGS) & PF_MCE_EARLY) == 0 ? Marker.POLICY_LATE : Marker.POLICY_EARLY;
  }

  /** Tells whether it catches or ignores a signal. */
  boolean handles(int signal) {
    return ((number(IGNORED) | number(CAUGHT)) >> (signal - 1) & 1) != 0;
  }

  private long number(int field) {
    return Long.parseUnsignedLong(fields[field]);
  }
}
