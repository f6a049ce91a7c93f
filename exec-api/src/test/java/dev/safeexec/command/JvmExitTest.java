package dev.safeexec.command;

import static dev.safeexec.command.Command.shell;
import static dev.safeexec.command.Fixtures.onLinuxEngine;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.safeexec.testing.Await;
import dev.safeexec.testing.Jvm;
import dev.safeexec.testing.LeakChecked;
import dev.safeexec.testing.Resources;
import dev.safeexec.testing.Sleepers;
import dev.safeexec.testing.Waits;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Children die with the JVM and never keep it alive, unless they were meant to outlive it. */
@LeakChecked
class JvmExitTest {
  enum Scene {
    SPAWN,
    RUN,
    PIPELINE,
    AFTER_IDLING,
    DEAF,
    POLITE,
    OTHER_HOOK,
    KEPT,
    DETACHED,
    LEFTOVER
  }

  @Test
  @Waits
  void mainReturnsAndBothEnd(Sleepers sleepers) throws Exception {
    try (var jvm = start(Scene.SPAWN, sleepers, 2)) {
      jvm.finish();
      sleepers.assertGone();
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"SPAWN", "RUN", "AFTER_IDLING"})
  @Waits
  void sigtermToTheJvmEndsTheTree(Scene scene, Sleepers sleepers) throws Exception {
    try (var jvm = start(scene, sleepers, 2)) {
      jvm.process().toHandle().destroy();
      jvm.process().waitFor();
      sleepers.assertGone();
    }
  }

  @LinuxEngineOnly
  @ParameterizedTest
  @EnumSource(names = {"SPAWN", "RUN", "PIPELINE"})
  @Waits
  void sigkillToTheJvmEndsTheTree(Scene scene, Sleepers sleepers) throws Exception {
    try (var jvm = start(scene, sleepers, scene == Scene.PIPELINE ? 4 : 2)) {
      // A child is tied to the JVM just after it starts.
      Await.elapse(ofMillis(500));
      jvm.process().destroyForcibly().waitFor();
      sleepers.awaitGone();
    }
  }

  @Test
  @Waits
  void theHookStopsChildrenInParallel(Sleepers sleepers) throws Exception {
    try (var jvm = start(Scene.DEAF, sleepers, 8)) {
      long start = System.nanoTime();
      jvm.finish();
      assertThat(Await.since(start)).isGreaterThan(ofSeconds(1));
      sleepers.assertGone();
    }
  }

  @Test
  @Waits
  void theHookLetsAChildSaveItsWork(Sleepers sleepers) throws Exception {
    try (var jvm = start(Scene.POLITE, sleepers, 1)) {
      assertThat(jvm.finish()).containsExactly("saved");
    }
  }

  @Test
  @Waits
  void commandsRunFromAnotherHookWork(Sleepers sleepers) throws Exception {
    try (var jvm = start(Scene.OTHER_HOOK, sleepers, 2)) {
      assertThat(jvm.finish()).containsExactly("RUN", "RUN_ASYNC", "SPAWN");
    }
  }

  @Test
  @Waits
  void theFirstCommandOfAllMayComeFromAHook() throws Exception {
    assertThat(Jvm.of(OnlyAHook.class).run()).containsExactly("RUN", "RUN_ASYNC", "SPAWN");
  }

  @Test
  @Waits
  void aKeptChildServesOtherHooksAndThenEnds(Sleepers sleepers) throws Exception {
    try (var jvm = start(Scene.KEPT, sleepers, 1)) {
      assertThat(jvm.finish()).containsExactly("still here");
    }
    if (onLinuxEngine()) {
      sleepers.awaitGone();
    }
    sleepers.kill();
  }

  @ParameterizedTest
  @CsvSource({"DETACHED, false", "DETACHED, true", "LEFTOVER, false", "LEFTOVER, true"})
  @Waits
  void aDetachedChildAndALeftoverOutliveTheJvm(Scene scene, boolean killed, Sleepers sleepers)
      throws Exception {
    try (var jvm = start(scene, sleepers, 1)) {
      assertThat(jvm.readLine()).isEqualTo("started");
      if (!killed) {
        jvm.finish();
      }
    }
    Await.elapse(ofMillis(300));
    assertThat(sleepers.asleep()).isEqualTo(1);
    sleepers.kill();
  }

  private static Jvm.Running start(Scene scene, Sleepers sleepers, int asleep) throws IOException {
    var jvm =
        Jvm.of(Application.class)
            .with(builder -> builder.environment().put("SECONDS_ASLEEP", sleepers.seconds()))
            .start(scene.name());
    try {
      sleepers.awaitAsleep(asleep);
    } catch (AssertionError e) {
      e.addSuppressed(new AssertionError(jvm.stderr()));
      jvm.close();
      throw e;
    }
    return jvm;
  }

  /** Starts the children of a scene, and returns from main when its stdin ends. */
  static final class Application {
    public static void main(String[] args) throws IOException {
      String seconds = System.getenv("SECONDS_ASLEEP");
      Command tree = shell("sleep $1 & sleep $1 & wait", seconds);
      switch (Scene.valueOf(args[0])) {
        case SPAWN -> tree.spawn();
        case RUN -> tree.run();
        case PIPELINE -> tree.pipeTo(tree).spawn();
        case AFTER_IDLING -> {
          Command.of("true").runAsync().join();
          Await.empty("busy threads", Await.PATIENCE, Resources::libraryThreads);
          tree.spawn();
        }
        case DEAF -> {
          for (int i = 0; i < 8; i++) {
            shell("trap '' TERM; sleep $1 & wait", seconds).killGrace(ofSeconds(1)).spawn();
          }
        }
        case POLITE ->
            shell("trap 'seq 900000 >&2 && echo saved; exit' TERM; sleep $1 & wait", seconds)
                .stdout(Sink.inherit())
                .spawn();
        case OTHER_HOOK -> {
          OnlyAHook.main(args);
          tree.spawn();
        }
        case KEPT -> {
          Child kept =
              shell("sleep $1 & read x; echo still here; wait", seconds)
                  .stdin(Source.pipe())
                  .keepDuringShutdown()
                  .spawn();
          Runtime.getRuntime().addShutdownHook(new Thread(() -> askLater(kept)));
        }
        case DETACHED -> {
          Command.of("sleep", seconds).detached().spawn();
          System.out.println("started");
        }
        case LEFTOVER ->
            System.out.print(shell("sleep $1 & echo started", seconds).run().stdout().tail());
      }
      System.in.transferTo(OutputStream.nullOutputStream());
    }

    private static void askLater(Child kept) {
      Await.elapse(ofMillis(500));
      try {
        kept.stdin().close();
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
      System.out.println(kept.stdout().awaitLine(line -> true, Await.PATIENCE));
    }
  }

  static final class OnlyAHook {
    public static void main(String[] args) {
      Runnable hook =
          () -> {
            for (Way way : Way.values()) {
              System.out.print(way.finish(shell("sleep 0.1; echo $1", way.name())).stdout().text());
            }
          };
      Runtime.getRuntime().addShutdownHook(new Thread(hook));
    }
  }
}
