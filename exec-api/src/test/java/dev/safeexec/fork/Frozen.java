package dev.safeexec.fork;

import dev.safeexec.command.Command;
import dev.safeexec.testing.Await;
import dev.safeexec.testing.Needs;
import dev.safeexec.testing.Processes;
import java.io.File;
import java.util.stream.Stream;

/** Stands for a very long garbage collection. */
public final class Frozen {
  private Frozen() {}

  /** Sends SIGSTOP, and returns the pid once every thread has stopped. */
  public static long freeze(long pid) {
    Needs.program("kill");
    Command.of("kill", "-STOP", Long.toString(pid)).run();
    Await.until(
        "the pause",
        () ->
            Stream.of(new File("/proc/" + pid + "/task").list())
                .allMatch(thread -> Processes.state(Long.parseLong(thread)) == 'T'));
    return pid;
  }
}
