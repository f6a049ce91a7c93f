package dev.safeexec.internal.os.unix;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import org.jspecify.annotations.Nullable;

/**
 * What Linux's {@code /proc/PID/stat} says of a process.
 *
 * @param state the kernel's letter, such as R for runnable and S for asleep
 * @param dead whether it is a zombie with no thread left running
 * @param blocksTerm whether a SIGTERM would stay pending for now
 * @param startTicks when it started, in clock ticks since boot
 */
record ProcStat(
    char state, boolean dead, boolean blocksTerm, int parent, int session, long startTicks) {

  private static final int THREADS_FIELD = 17;
  private static final int START_FIELD = 19;
  private static final int BLOCKED_FIELD = 29;
  private static final int SIGTERM_BIT = 14;

  /**
   * Returns null if the process is gone, or hidden from this user.
   *
   * @throws IOException if it is there and cannot be read, as when no descriptor is free
   */
  static @Nullable ProcStat look(long pid) throws IOException {
    ProcStat stat = read(pid);
    if (stat == null && isVisible(pid)) {
      // A process that is being reaped has the file for a moment longer, with nothing in it.
      stat = read(pid);
      if (stat == null && isVisible(pid)) {
        throw new IOException("/proc/" + pid + "/stat could not be read");
      }
    }
    return stat;
  }

  /** Tells whether this user may read the process's files. It needs no descriptor. */
  static boolean isVisible(long pid) {
    return new File("/proc/" + pid + "/stat").canRead();
  }

  /** Returns null if the file cannot be read, for whatever reason. */
  static @Nullable ProcStat read(long pid) {
    String line;
    try (InputStream in = new FileInputStream("/proc/" + pid + "/stat")) {
      byte[] bytes = new byte[1024];
      line = new String(bytes, 0, Math.max(0, in.read(bytes)), ISO_8859_1);
    } catch (IOException gone) {
      return null;
    }
    // The name before it may hold spaces and parentheses of its own.
    int nameEnd = line.lastIndexOf(") ");
    if (nameEnd < 0) {
      return null;
    }
    String[] fields = line.substring(nameEnd + 2).split(" ", BLOCKED_FIELD + 2);
    boolean ended = fields[0].equals("Z") || fields[0].equals("X");
    return new ProcStat(
        fields[0].charAt(0),
        ended && Integer.parseInt(fields[THREADS_FIELD]) <= 1,
        (Long.parseUnsignedLong(fields[BLOCKED_FIELD]) >> SIGTERM_BIT & 1) != 0,
        Integer.parseInt(fields[1]),
        Integer.parseInt(fields[3]),
        Long.parseLong(fields[START_FIELD]));
  }
}
