package dev.safeexec.internal.os.unix;

import dev.safeexec.internal.os.unix.ProcessView.Orphan;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What the system can still tell about a child of the JDK's once it has exited. */
public final class ExitedChild {
  /** Linux works out a process's start from the time of boot, which it keeps in whole seconds. */
  private static final long CLOCK_SLACK_MILLIS = 2000;

  private ExitedChild() {}

  /** Tells whether it has certainly been reaped, whatever the JDK says. */
  public static boolean isReaped(Process child) {
    try {
      return ProcessView.Local.VIEW.isReaped(child.toHandle());
    } catch (IOException | RuntimeException unknown) {
      return false;
    }
  }

  /** Tells whether all that it can have left running are daemons. False if that is not known. */
  public static boolean leftOnlyDaemons(@Nullable String mark, long startedAtMillis) {
    ProcessView view = ProcessView.Local.VIEW;
    Instant earliest = Instant.ofEpochMilli(startedAtMillis - CLOCK_SLACK_MILLIS);
    long now = System.nanoTime();
    try {
      List<Orphan> orphans = view.orphans(now);
      if (orphans == null) {
        return false;
      }
      for (Orphan orphan : orphans) {
        ProcessHandle process = orphan.process();
        boolean marked = mark != null && orphan.marks().contains(mark);
        if ((marked || orphan.marks().isEmpty())
            && !view.isDaemon(process.pid(), now)
            && (marked || mayHaveShedItsMark(process, earliest, now))) {
          return false;
        }
      }
      return true;
    } catch (IOException | RuntimeException unknown) {
      return false;
    }
  }

  /** The other jobs of the shell that started this JVM are not orphans, and older ones not ours. */
  private static boolean mayHaveShedItsMark(ProcessHandle process, Instant earliest, long now)
      throws IOException {
    long parent = process.parent().map(ProcessHandle::pid).orElse(1L);
    return (parent == 1 || ProcessView.Local.VIEW.isDaemon(parent, now))
        && !process.info().startInstant().orElse(earliest).isBefore(earliest);
  }
}
