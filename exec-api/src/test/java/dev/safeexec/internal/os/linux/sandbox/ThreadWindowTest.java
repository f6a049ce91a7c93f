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
   * Exits with 1 if it sees the root of a thread of the JVM, which takes the right to trace it. It
   * runs with no loader or library, so that it looks within microseconds of its start.
   */
  private static final String LOOKOUT =
      """
      #include <dirent.h>
      #include <stdio.h>
      #include <stdlib.h>
      #include <unistd.h>
      int main(void) {
        char path[300], target[8];
        struct dirent **threads;
        snprintf(path, sizeof path, "/proc/%d/task", getppid());
        int count = scandir(path, &threads, NULL, NULL);
        if (count < 3) return 2;
        // The newest thread comes last, and is the first to go.
        while (count-- > 2) {
          snprintf(path, sizeof path, "/proc/%d/task/%s/root", getppid(), threads[count]->d_name);
          if (readlink(path, target, sizeof target) > 0) return 1;
        }
        return 0;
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
    assertThat(look.run().exitCode()).as("outside a sandbox").isOne();

    String unconfined = restrictions(Path.of("/proc/thread-self"));
    Command confined = look.sandbox(Sandbox.create().read(Path.of("/proc")));
    var met = new AtomicInteger();
    List<FutureTask<?>> launchers = new ArrayList<>();
    for (int i = 0; i < LAUNCHERS; i++) {
      launchers.add(
          onANewThread(() -> {
            for (int launch = 0; launch < LAUNCHES / LAUNCHERS; launch++) {
              met.addAndGet(confined.run().exitCode());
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
