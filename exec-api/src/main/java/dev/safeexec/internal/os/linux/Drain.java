package dev.safeexec.internal.os.linux;

import dev.safeexec.internal.base.Shortages;
import dev.safeexec.internal.os.LaunchException;
import dev.safeexec.internal.os.OsString;
import dev.safeexec.internal.os.ProcessSpec;
import dev.safeexec.internal.os.linux.libc.Descriptors;
import dev.safeexec.internal.os.linux.libc.Wait;
import dev.safeexec.internal.os.linux.spawn.ChildStarter;
import dev.safeexec.internal.os.linux.spawn.Environment;
import dev.safeexec.internal.os.linux.spawn.Streams;
import dev.safeexec.internal.os.linux.tree.TreeRoot;
import dev.safeexec.internal.os.unix.UnixLookup;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Hands a pipe that leftovers still write to a {@code cat}, which discards their output and ends
 * when they do. A shell starts it and exits, so it is not the JVM's child and needs no reaping.
 */
final class Drain {
  /** A background command's stdin is the null device unless it is redirected. */
  private static final String SCRIPT = "exec 3<&0; \"$0\" <&3 3<&- &";

  private final Environment environment;
  private final ChildStarter starter;

  Drain(ChildStarter starter, Environment environment) {
    this.environment = environment;
    this.starter = starter;
  }

  /** Returns whether a {@code cat} now reads the descriptor. If not, it is as it was. */
  boolean takeOver(int fd) {
    boolean taken = false;
    int nowhere = Descriptors.open(Descriptors.AT_FDCWD, "/dev/null", Descriptors.O_WRONLY);
    try {
      if (nowhere >= 0) {
        Descriptors.setFlags(fd, 0);
        taken = run(Streams.of(fd, nowhere, nowhere));
      }
    } catch (LaunchException noShellOrNoRoom) {
      // The caller goes on reading.
    } finally {
      if (!taken) {
        Descriptors.setFlags(fd, Descriptors.O_NONBLOCK);
      }
      Descriptors.close(nowhere);
    }
    return taken;
  }

  private boolean run(Streams streams) throws LaunchException {
    List<OsString> argv =
        List.of(OsString.of("sh"), OsString.of("-c"), OsString.of(SCRIPT), OsString.of(findCat()));
    ProcessSpec shell =
        new ProcessSpec(
            Path.of("/bin/sh"),
            argv,
            Set.of(),
            Map.of(),
            Path.of("/"),
            List.of(),
            true,
            false,
            null,
            null,
            null,
            false);
    TreeRoot root = new TreeRoot(true);
    try {
      starter.startUnmarked(shell, streams, root);
      Wait.untilExit(root.pid());
      Wait.Status status = Wait.peek(root.pid());
      return status != null && status.exit().code() == 0;
    } finally {
      if (root.holdsPid()) {
        Shortages.outlast(() -> Wait.reap(root.pid()));
        root.reaped();
      }
    }
  }

  private Path findCat() throws LaunchException {
    Path usual = Path.of("/bin/cat");
    return Files.isExecutable(usual)
        ? usual
        : UnixLookup.find(OsString.of("cat"), Map.of(), environment.path());
  }
}
