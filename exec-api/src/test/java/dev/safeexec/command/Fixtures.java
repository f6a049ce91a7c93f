package dev.safeexec.command;

import static dev.safeexec.command.Command.shell;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.safeexec.Exec;
import dev.safeexec.internal.command.CommandInternals;
import dev.safeexec.internal.run.settings.Setting;
import dev.safeexec.testing.Await;
import dev.safeexec.testing.ManualClock;
import dev.safeexec.testing.Sleepers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;

/** Commands and values that several parts of the contract use. */
final class Fixtures {
  static final int MIB = 1 << 20;

  static final Duration HOUR = Duration.ofHours(1);

  private Fixtures() {}

  /** Has a command's deadlines follow a clock that the test advances. */
  static Command on(ManualClock clock, Command command) {
    return CommandInternals.with(command, Setting.CLOCK, clock);
  }

  static boolean onLinuxEngine() {
    return !"portable".equals(System.getProperty("safeexec.engine"));
  }

  static boolean isRoot() {
    return Exec.file("id", "-u").stdout().trimmed().equals("0");
  }

  static Command zeros(long bytes) {
    return Command.of("head", "-c", Long.toString(bytes), "/dev/zero");
  }

  /** A shell, a subshell and two sleepers, which prints "up" once all four exist. */
  static Command tree(Sleepers sleepers) {
    return shell("sleep $1 & (sleep $1 & echo up; wait) & wait", sleepers.seconds());
  }

  /** A shell and a sleeper that both ignore SIGTERM. */
  static Command deaf(Sleepers sleepers) {
    return shell("trap '' TERM; sleep $1 & echo up; wait", sleepers.seconds());
  }

  /** Spawns a command and waits until it prints "up". */
  static Child up(Command command) {
    Child child = command.spawn();
    child.stdout().awaitLine("up"::equals, Await.PATIENCE);
    return child;
  }

  static Path executable(Path file, String content) throws IOException {
    Files.createDirectories(file.getParent());
    Files.writeString(file, content);
    return Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rwxr-xr-x"));
  }

  static byte[] randomBytes(int size) {
    var bytes = new byte[size];
    new Random(size).nextBytes(bytes);
    return bytes;
  }

  static <T extends Throwable> T causeOf(Class<T> type, Future<?> future) {
    Throwable cause = assertThrows(ExecutionException.class, future::get).getCause();
    assertThat(cause).isInstanceOf(type);
    return type.cast(cause);
  }

  static <T> Background<T> inBackground(Callable<T> work) {
    var result = new FutureTask<>(work);
    var thread = new Thread(result, "background");
    thread.setDaemon(true);
    thread.start();
    return new Background<>(thread, result);
  }

  record Background<T>(Thread thread, Future<T> result) {
    T join() throws InterruptedException, ExecutionException {
      return result.get();
    }
  }
}
