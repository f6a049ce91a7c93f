package dev.safeexec.internal.os.portable;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.safeexec.internal.os.unix.HelperProgram;
import dev.safeexec.internal.os.unix.Suspender;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Sends the signals that the JDK cannot, through the {@code kill} that is built into the shell. All
 * stops that overlap share one shell, so a signal costs a line through a pipe and not a launch.
 *
 * <p>An instance serves one thread at a time, and keeps the shell from suspending to resuming.
 */
final class ShellKill implements Suspender {
  /** Reads a signal's name and pids, and answers Y or N. It ends with its input, not by Ctrl-C. */
  private static final String SCRIPT =
      "trap '' HUP INT QUIT TERM; while read -r words; do"
          + " if kill -s $words; then printf Y; else printf N; fi; done";

  private static final Object SHELL_LOCK = new Object();
  private static final Object USERS_LOCK = new Object();

  @GuardedBy("SHELL_LOCK")
  private static @Nullable Process shell;

  /** It has its own lock so that those who wait for the shell count as using it. */
  @GuardedBy("USERS_LOCK")
  private static int users;

  private boolean using;

  @Override
  public boolean suspend(List<ProcessHandle> processes) {
    return send("STOP", pids(processes));
  }

  @Override
  public void resume(List<ProcessHandle> processes) {
    if (using) {
      send("CONT", pids(processes));
      leave();
    }
  }

  @Override
  public boolean signal(String name, long pid) {
    boolean wasUsing = using;
    try {
      return send(name, " " + pid);
    } finally {
      if (using && !wasUsing) {
        leave();
      }
    }
  }

  private static String pids(List<ProcessHandle> processes) {
    StringBuilder pids = new StringBuilder();
    for (ProcessHandle process : processes) {
      pids.append(' ').append(process.pid());
    }
    return pids.toString();
  }

  private boolean send(String signal, String pids) {
    if (ProcessBuilders.WINDOWS) {
      return false;
    }
    byte[] request = (signal + pids + "\n").getBytes(US_ASCII);
    if (!using) {
      synchronized (USERS_LOCK) {
        users++;
      }
      using = true;
    }
    synchronized (SHELL_LOCK) {
      try {
        if (shell == null || !shell.isAlive()) {
          shell = HelperProgram.start(List.of("/bin/sh", "-c", SCRIPT));
        }
        shell.getOutputStream().write(request);
        shell.getOutputStream().flush();
        return shell.getInputStream().read() == 'Y';
      } catch (IOException noShell) {
        // Stopping has to go on without a shell, or without processes or descriptors to spare.
        return false;
      }
    }
  }

  private void leave() {
    using = false;
    synchronized (USERS_LOCK) {
      if (--users > 0) {
        return;
      }
      synchronized (SHELL_LOCK) {
        if (shell != null) {
          Pipes.close(shell.getOutputStream());
          shell = null;
        }
      }
    }
  }
}
