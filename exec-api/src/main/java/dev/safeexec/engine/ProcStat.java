package dev.safeexec.engine;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import org.jspecify.annotations.Nullable;

/**
 * What Linux's {@code /proc/PID/stat} says of a process.
 *
 * @param dead whether it is a zombie with no thread left running
 */
public record ProcStat(boolean dead, int parent, int group) {
  private static final int THREADS_FIELD = 17;

  /** Returns null if the process is gone or this system has no such file. */
  public static @Nullable ProcStat read(long pid) {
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
    String[] fields = line.substring(nameEnd + 2).split(" ", THREADS_FIELD + 2);
    boolean ended = fields[0].equals("Z") || fields[0].equals("X");
    return new ProcStat(
        ended && Integer.parseInt(fields[THREADS_FIELD]) <= 1,
        Integer.parseInt(fields[1]),
        Integer.parseInt(fields[2]));
  }
}
