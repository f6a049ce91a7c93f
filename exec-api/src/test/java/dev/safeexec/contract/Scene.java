package dev.safeexec.contract;

import static java.nio.file.StandardOpenOption.WRITE;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.safeexec.Exec;
import dev.safeexec.command.Command;
import dev.safeexec.command.EngineInfo.Guarantee;
import dev.safeexec.testing.Await;
import java.io.File;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/**
 * The base of the contract tests: a directory through which a test directs its {@link Actor}s and
 * sees who is alive. An actor that has entered holds a file lock, which unlike a pid is neither
 * reused nor kept by a zombie.
 */
@Execution(ExecutionMode.CONCURRENT)
@Timeout(value = 15, unit = TimeUnit.MINUTES)
abstract class Scene {
  static final Duration PATIENCE =
      Duration.ofSeconds(Long.getLong("safeexec.contract.patience", 60));
  static final boolean WINDOWS = File.separatorChar == '\\';

  @TempDir Path directory;

  Command actor(String... steps) {
    return Command.of(Actor.java(locationOf(Actor.class)))
        .args(Actor.class.getName())
        .arg(directory)
        .args(steps)
        .timeout(PATIENCE)
        .killGrace(PATIENCE);
  }

  /** Returns a JVM that has the library, and the same engine as this one. */
  Command jvm(Class<?> main, String... options) {
    return Command.of(Actor.java(System.getProperty("java.class.path")))
        .args("--enable-native-access=ALL-UNNAMED", "-Dsafeexec.engine=" + Exec.engine().name())
        .args(options)
        .args(main.getName())
        .timeout(PATIENCE);
  }

  static String locationOf(Class<?> type) {
    try {
      return Path.of(type.getProtectionDomain().getCodeSource().getLocation().toURI()).toString();
    } catch (URISyntaxException e) {
      throw new AssertionError(e);
    }
  }

  Path file(String name) {
    return directory.resolve(name);
  }

  void touch(String name) throws IOException {
    Files.writeString(file(name), "");
  }

  /** Waits for files, such as those that say that an actor has entered. */
  void await(String... names) {
    for (String name : names) {
      Await.until("the file " + name, PATIENCE, () -> Files.exists(file(name)));
    }
  }

  boolean isAlive(String name) throws IOException {
    try (FileChannel lock = FileChannel.open(file(name + ".lock"), WRITE)) {
      return lock.tryLock() == null;
    }
  }

  void awaitGone(String... names) {
    for (String name : names) {
      Await.until("the end of " + name, PATIENCE, () -> !isAlive(name));
    }
  }

  static void assume(Guarantee guarantee) {
    String why =
        switch (guarantee) {
          case STOPS_ORPHANS, DIES_WITH_KILLED_JVM ->
              WINDOWS ? "makes no job object" : "makes no session";
          case OUTPUT_AFTER_EXIT -> "cannot hand a child's pipe on, or keep it open for sure";
          case NO_THREAD_PER_CHILD -> "has only blocking pipes";
          default -> throw new IllegalArgumentException(guarantee.name());
        };
    assumeTrue(
        Exec.engine().guarantees().contains(guarantee),
        "the portable engine has only the JDK, which on this system " + why);
  }

  static boolean isPortableOnWindows() {
    return WINDOWS && Exec.engine().name().equals("portable");
  }

  static void assumeGracefulStops() {
    assumeTrue(!isPortableOnWindows(), "on Windows the JDK can only terminate a process");
  }

  @AfterEach
  void dismissTheActors() throws IOException {
    touch(Actor.CURTAIN);
    for (String name : directory.toFile().list()) {
      if (name.endsWith(".lock")) {
        awaitGone(name.substring(0, name.length() - ".lock".length()));
      }
    }
    Await.until("the scene's deletion", PATIENCE, () -> delete(directory.toFile()));
  }

  /** On Windows this fails while an actor or its console's host is still on the way out. */
  private static boolean delete(File file) {
    for (File entry : Objects.requireNonNullElse(file.listFiles(), new File[0])) {
      delete(entry);
    }
    return file.delete();
  }
}
