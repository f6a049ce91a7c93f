package dev.safeexec.internal.os.linux;

import static org.assertj.core.api.Assertions.assertThat;

import dev.safeexec.command.Child;
import dev.safeexec.command.Command;
import dev.safeexec.command.Result;
import dev.safeexec.command.Source;
import dev.safeexec.sandbox.Limits;
import dev.safeexec.testing.Await;
import dev.safeexec.testing.Background;
import dev.safeexec.testing.LeakChecked;
import dev.safeexec.testing.Needs;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** What a launch must get right on every C library. */
@LeakChecked
@Tag("one-engine")
class DescriptorsTest {
  private static final int LAUNCHES = Integer.getInteger("safeexec.soak.launches", 200);

  /** The fourth is the directory that it lists. */
  private static final Command LIST = Command.of("ls", "/proc/self/fd");

  @Test
  @Timeout(900)
  void noDescriptorLeaksWhileOtherThreadsOpenFiles() throws Exception {
    var done = new AtomicBoolean();
    var opener = Background.run(() -> openInBursts(done));
    try {
      for (int i = 0; i < LAUNCHES; i++) {
        Result result = i % 2 == 0 ? LIST.run() : LIST.directory(Path.of("/")).runAsync().join();
        assertThat(result.stdout().lines()).containsExactly("0", "1", "2", "3");
      }
    } finally {
      done.set(true);
      opener.join();
    }
  }

  private static void openInBursts(AtomicBoolean done) {
    var random = new Random(1);
    try {
      while (!done.get()) {
        var open = new ArrayList<InputStream>();
        for (int i = random.nextInt(300); i >= 0; i--) {
          open.add(new FileInputStream("/dev/null"));
        }
        LockSupport.parkNanos(200_000);
        for (InputStream each : open) {
          each.close();
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Test
  void aChildWithLimitsInheritsNothingAndHasItsDirectory(@TempDir Path dir) throws IOException {
    var limits = Limits.create().openFiles(100);
    assertThat(LIST.limits(limits).run().stdout().lines()).containsExactly("0", "1", "2", "3");
    assertThat(Command.of("pwd", "-P").directory(dir).limits(limits).run().stdout().trimmed())
        .isEqualTo(dir.toRealPath().toString());
  }

  @Test
  void eachOfManyConcurrentChildrenHasItsOwnDirectoryAndStreams(@TempDir Path dir)
      throws IOException {
    Path jvm = Path.of("").toRealPath();
    Path real = dir.toRealPath();
    IntStream.range(0, 60)
        .parallel()
        .forEach(i -> {
          Command command = Command.shell("cat; pwd -P >&2").stdin(Source.text("n" + i));
          Result result = (i % 3 == 0 ? command.directory(real) : command).run();
          assertThat(result.stdout().text()).isEqualTo("n" + i);
          assertThat(result.stderr().trimmed()).isEqualTo((i % 3 == 0 ? real : jvm).toString());
        });
    assertThat(Path.of("/proc/self/cwd").toRealPath()).isEqualTo(jvm);
  }

  @Test
  void aChildThatDiesWithItsParentOutlivesTheThreadThatStartedIt() throws Exception {
    Needs.program("setpriv");
    var started = new CompletableFuture<Child>();
    Thread starter =
        new Thread(() -> {
          Child child =
              Command.of("setpriv", "--pdeathsig", "KILL", "cat").stdin(Source.pipe()).spawn();
          child.sendLine("armed");
          child.stdout().nextLine(Await.PATIENCE);
          started.complete(child);
        });
    starter.start();
    starter.join();
    try (Child child = started.getNow(null)) {
      // Longer than the library's threads stay when idle.
      assertThat(child.waitFor(Duration.ofMillis(1200))).isEmpty();
      assertThat(child.waitFor().exitCode()).isZero();
    }
  }

  @Test
  void everyChildReportsItsCpuTime() {
    Result busy = Command.shell("i=0; while [ $i -lt 20000 ]; do i=$((i + 1)); done").run();
    assertThat(busy.usage().orElseThrow().cpuTime()).isGreaterThan(Duration.ofMillis(2));
  }
}
