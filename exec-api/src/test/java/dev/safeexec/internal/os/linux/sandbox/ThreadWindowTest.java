package dev.safeexec.internal.os.linux.sandbox;

import static org.assertj.core.api.Assertions.assertThat;

import dev.safeexec.command.Command;
import dev.safeexec.command.Source;
import dev.safeexec.sandbox.Sandbox;
import dev.safeexec.testing.LeakChecked;
import dev.safeexec.testing.Needs;
import dev.safeexec.testing.Sandboxes;
import java.io.File;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The spawning thread shares the child's domain, so the program must never meet it. */
@Tag("one-engine")
@LeakChecked
class ThreadWindowTest {
  private static final int LAUNCHES = Integer.getInteger("safeexec.soak.sandboxes", 400);
  private static final int LAUNCHERS = 4;

  /**
   * Counts the JVM's threads whose root it can see, which takes the right to trace them. It runs
   * with no loader or library, so that it looks within microseconds of its start.
   */
  private static final String LOOKOUT =
      """
      #include <stdio.h>
      #include <unistd.h>
      int main(int argc, char **argv) {
        char path[64], target[8];
        int reached = 0;
        // The spawning thread was made just before this process, so its id is just below.
        for (int id = getpid() - 1; id > getpid() - 40; id--) {
          snprintf(path, sizeof path, "/proc/%d/task/%d/root", getppid(), id);
          reached += readlink(path, target, sizeof target) > 0;
        }
        return reached > 0;
      }
      """;

  @Test
  @Timeout(3600)
  void noProgramMeetsItsSpawningThreadAndNoOtherThreadIsConfined(@TempDir Path directory)
      throws Exception {
    Sandboxes.need();
    Path lookout = directory.resolve("lookout");
    Command.of(Needs.program("gcc"), "-static", "-O", "-x", "c", "-", "-o", lookout.toString())
        .stdin(Source.text(LOOKOUT))
        .run();
    Command look = Command.of(lookout).anyExitCode();
    assertThat(onANewThread(look::run).get().exitCode()).as("outside a sandbox").isOne();

    String unconfined = restrictions(Path.of("/proc/thread-self"));
    var met = new AtomicInteger();
    List<FutureTask<?>> launchers = new ArrayList<>();
    for (int i = 0; i < LAUNCHERS; i++) {
      launchers.add(
          onANewThread(() -> {
            for (int launch = 0; launch < LAUNCHES / LAUNCHERS; launch++) {
              met.addAndGet(look.sandbox(Sandbox.create()).run().exitCode());
            }
            return null;
          }));
    }
    do {
      Command.of("true").run();
      assertThat(
              new ProcessBuilder("ls", directory.toString())
                  .redirectOutput(Redirect.DISCARD)
                  .start()
                  .waitFor())
          .isZero();
      assertThat(confinedThreads(unconfined)).isEmpty();
    } while (!launchers.stream().allMatch(FutureTask::isDone));
    for (FutureTask<?> launcher : launchers) {
      launcher.get();
    }
    assertThat(met).hasValue(0);
  }

  private static <T> FutureTask<T> onANewThread(Callable<T> work) {
    var task = new FutureTask<>(work);
    new Thread(task).start();
    return task;
  }

  private static List<String> confinedThreads(String unconfined) {
    List<String> names = new ArrayList<>();
    for (File thread : new File("/proc/self/task").listFiles()) {
      String restrictions = restrictions(thread.toPath());
      String name = KernelFile.read(thread + "/comm").strip();
      if (!restrictions.isEmpty()
          && !restrictions.equals(unconfined)
          && !name.isEmpty()
          && !name.equals("safe-exec-confi")) {
        names.add(name + ": " + restrictions);
      }
    }
    return names;
  }

  private static String restrictions(Path thread) {
    return KernelFile.read(thread + "/status")
        .lines()
        .filter(line -> line.matches("(NoNewPrivs|CapPrm):.*"))
        .collect(Collectors.joining(" "));
  }
}
