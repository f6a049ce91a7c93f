package dev.safeexec.internal.os.portable;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.stream.Collectors.joining;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.safeexec.internal.os.unix.HelperProgram;
import dev.safeexec.internal.os.unix.Suspender;
import java.io.IOException;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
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

  /** The answers to a batch must fit in the smallest pipe, or the shell would stop reading. */
  private static final int LARGEST_BATCH = 512;

  /** Any thread adds to it. Only the holder of {@code SHELL_LOCK} removes. */
  private static final Queue<Request> WAITING = new ConcurrentLinkedQueue<>();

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
    Request request = new Request(signal + pids + "\n");
    if (!using) {
      synchronized (USERS_LOCK) {
        users++;
      }
      using = true;
    }
    WAITING.add(request);
    synchronized (SHELL_LOCK) {
      while (!request.answered) {
        sendWaiting();
      }
      return request.sent;
    }
  }

  /** Serves other threads' requests too, since a round trip costs far more than a line does. */
  @GuardedBy("SHELL_LOCK")
  private static void sendWaiting() {
    List<Request> batch = WAITING.stream().limit(LARGEST_BATCH).toList();
    byte[] lines =
        batch.stream().map(request -> request.line).collect(joining()).getBytes(US_ASCII);
    try {
      if (shell == null || !shell.isAlive()) {
        shell = HelperProgram.start(List.of("/bin/sh", "-c", SCRIPT));
      }
      shell.getOutputStream().write(lines);
      shell.getOutputStream().flush();
      for (int i = 0; i < batch.size(); i++) {
        batch.get(i).sent = shell.getInputStream().read() == 'Y';
      }
    } catch (IOException noShell) {
      // Stopping has to go on without a shell, or without processes or descriptors to spare.
    }
    for (int i = 0; i < batch.size(); i++) {
      WAITING.remove().answered = true;
    }
  }

  /** One line for the shell. Its other fields are guarded by {@code SHELL_LOCK}. */
  private static final class Request {
    final String line;
    boolean answered;
    boolean sent;

    Request(String line) {
      this.line = line;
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
