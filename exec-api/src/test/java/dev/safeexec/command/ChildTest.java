package dev.safeexec.command;

import static dev.safeexec.command.Command.shell;
import static dev.safeexec.command.Fixtures.MIB;
import static dev.safeexec.command.Fixtures.causeOf;
import static dev.safeexec.command.Fixtures.inBackground;
import static dev.safeexec.command.Fixtures.onLinuxEngine;
import static dev.safeexec.command.Fixtures.tree;
import static dev.safeexec.command.Fixtures.up;
import static dev.safeexec.command.Fixtures.zeros;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.safeexec.Exec;
import dev.safeexec.testing.Await;
import dev.safeexec.testing.LeakChecked;
import dev.safeexec.testing.Processes;
import dev.safeexec.testing.Sleepers;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.lang.ref.WeakReference;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Waiting for, signalling, closing and abandoning a live child. */
@LeakChecked
class ChildTest {
  @TempDir Path dir;

  @Test
  void closingAChildAfterItsStdinLetsItFinishItsWork() throws IOException {
    try (Child child =
        shell("sort >tmp; sleep 0.1; mv tmp sorted").directory(dir).stdin(Source.pipe()).spawn()) {
      child.stdin().write("b\na\n".getBytes(UTF_8));
      child.stdin().close();
    }
    assertThat(dir.resolve("sorted")).content().isEqualTo("a\nb\n");
  }

  @Test
  void closingAChildWithPipedStdinThrowsIfItFailed() throws IOException {
    Child child = shell("cat; exit 3").stdin(Source.pipe()).spawn();
    child.stdin().close();
    assertThat(assertThrows(ExitException.class, child::close).result().exitCode()).isEqualTo(3);
  }

  @Test
  void closingAChildWithPipedStdinDiscardsUnreadOutput() throws IOException {
    Child child = shell("cat; head -c 10000000 /dev/zero").stdin(Source.pipe()).spawn();
    assertThat(child.stdout().complete()).isFalse();
    child.stdin().close();
    child.close();
    assertThat(child.waitFor().exitCode()).isZero();
  }

  @Test
  void aFailureSeenInsideTryWithResourcesComesOutUnchanged() {
    assertThrows(
        ExitException.class,
        () -> {
          try (Child child = shell("exit 3").stdin(Source.pipe()).spawn()) {
            child.waitFor();
          }
        });
  }

  @Test
  void stoppingFirstAbandonsAChildWithPipedStdin(Sleepers sleepers) {
    try (Child child = up(tree(sleepers).stdin(Source.pipe()))) {
      child.stop();
    }
    sleepers.assertGone();
  }

  @Test
  void closingAnyOtherChildStopsIt(Sleepers sleepers) {
    Child child = up(tree(sleepers));
    child.close();
    sleepers.assertGone();
    child.close();
  }

  @Test
  void waitForClosesStdin() throws IOException {
    Child child = Command.of("wc", "-c").stdin(Source.pipe()).spawn();
    child.stdin().write('a');
    child.stdin().write(new byte[10], 2, 4);
    assertThat(child.waitFor().stdout().trimmed()).isEqualTo("5");
  }

  @Test
  void writingAfterClosingStdinThrows() throws IOException {
    try (Child child = Command.of("cat").stdin(Source.pipe()).spawn()) {
      OutputStream stdin = child.stdin();
      stdin.close();
      stdin.close();
      assertThrows(IOException.class, () -> stdin.write(new byte[MIB]));
    }
  }

  @Test
  void aChildThatStopsReadingItsPipeIsNoError() throws IOException {
    try (Child child = Command.of("head", "-c", "1").stdin(Source.pipe()).spawn()) {
      child.stdin().write(new byte[10 * MIB]);
      assertThat(child.waitFor().stdout().bytes()).hasSize(1);
    }
  }

  @Test
  void waitForAfterStopReturnsTheResult(Sleepers sleepers) {
    Child child = Exec.spawn("sleep", sleepers.seconds());
    child.stop();
    assertThat(child.waitFor().exitCode()).isNotZero();
    if (onLinuxEngine()) {
      assertThat(child.waitFor().signal()).contains(Signal.TERM);
    }
  }

  @Test
  void everyWaiterGetsTheOutcome() throws Exception {
    Child child = shell("sleep 0.05; exit 3").spawn();
    for (var waiter : List.of(inBackground(child::waitFor), inBackground(child::waitFor))) {
      causeOf(ExitException.class, waiter.result());
    }
    causeOf(ExitException.class, child.onExit());
    assertThrows(ExitException.class, child::waitFor);
  }

  @Test
  void onExitCompletesWithoutAWaiterAndLeavesStdinOpen() throws IOException {
    Child child = shell("read line; echo got $line").stdin(Source.pipe()).spawn();
    CompletableFuture<String> answer =
        child.onExit().thenApply(result -> result.stdout().trimmed());
    child.stdin().write("it\n".getBytes(UTF_8));
    child.stdin().flush();
    assertThat(answer.join()).isEqualTo("got it");
  }

  @Test
  void aSignalOfOnesOwnIsAFailure(Sleepers sleepers) {
    Child child = Exec.spawn("sleep", sleepers.seconds());
    child.signal(Signal.KILL);
    assertThrows(ExitException.class, child::waitFor);
  }

  @LinuxEngineOnly
  @Test
  void anySignalReachesTheChild(Sleepers sleepers) {
    Child child =
        shell("trap 'echo got; kill $!; exit 0' USR1; sleep $1 & wait", sleepers.seconds()).spawn();
    sleepers.awaitAsleep(1);
    child.signal(Signal.USR1);
    assertThat(child.waitFor().stdout().trimmed()).isEqualTo("got");
  }

  @Test
  void signallingOrStoppingAFinishedChildDoesNothing() {
    Child child = Exec.spawn("echo", "done");
    child.waitFor();
    child.signal(Signal.KILL);
    child.stop();
    assertThat(child.waitFor().stdout().trimmed()).isEqualTo("done");
  }

  @Test
  void readingToTheEndReleasesEverythingWithoutAClose() {
    Child child = Command.of("seq", "3").stdin(Source.pipe()).spawn();
    assertThat(child.stdout().lines().count()).isEqualTo(3);
    assertThat(Processes.state(child.pid())).as("reaped").isEqualTo('X');
  }

  @Test
  void aChildThatNobodyWaitsForIsReaped() {
    Child child = Exec.spawn("echo", "unread");
    Await.until("the zombie to go", () -> Processes.state(child.pid()) == 'X');
  }

  @Test
  void garbageCollectionNeverStopsAChild(Sleepers sleepers) {
    var child = new WeakReference<>(Exec.spawn("sleep", sleepers.seconds()));
    for (int i = 0; i < 3; i++) {
      System.gc();
      Await.elapse(ofMillis(30));
    }
    assertThat(sleepers.alive()).as("after %s", child.get()).hasSize(1);
    sleepers.kill();
  }

  @Test
  void anAbandonedStreamIsDiscardedSoTheChildCanFinish() throws IOException {
    Command command = shell("head -c 10000000 /dev/zero && touch end").directory(dir);
    assertThat(command.spawn().stdout().stream().read()).isZero();
    Await.until(
        "the child's last step",
        () -> {
          System.gc();
          return Files.exists(dir.resolve("end"));
        });
  }

  @Test
  void aStreamThatIsStillHeldSurvivesTheCollectionOfItsChild() throws IOException {
    InputStream stdout = zeros(5 * MIB).spawn().stdout().stream();
    Iterator<String> lines = Exec.spawn("seq", "500000").stdout().lines().iterator();
    System.gc();
    Await.elapse(ofMillis(100));
    assertThat(stdout.readAllBytes().length).isEqualTo(5 * MIB);
    var count = new AtomicInteger();
    lines.forEachRemaining(line -> count.incrementAndGet());
    assertThat(count).hasValue(500_000);
  }

  @Test
  void aChildOutlivesTheThreadThatStartedIt() throws Exception {
    var starter = inBackground(() -> shell("sleep 0.1; echo alive").spawn());
    starter.thread().join();
    assertThat(starter.join().waitFor().stdout().trimmed()).isEqualTo("alive");
  }

  @Test
  void aDetachedCommandCanOnlyBeSpawnedWithoutPipes() {
    Command detached = Command.of("touch").arg(dir.resolve("started")).detached();
    List<Callable<?>> misuses =
        List.of(
            detached::run,
            () -> Way.RUN_ASYNC.finish(detached),
            () -> detached.stdout(Sink.capture()).spawn(),
            () -> detached.stderr(Sink.lines(line -> {})).spawn(),
            () -> detached.stdin(Source.pipe()).spawn(),
            () -> detached.stdin(Source.text("a")).spawn());
    for (Callable<?> misuse : misuses) {
      assertThatIllegalStateException().isThrownBy(misuse::call).withMessageContaining("detached");
    }
    assertThat(dir).isEmptyDirectory();
  }

  @Test
  void aDetachedChildWritesToTheNullDeviceOrAFile() {
    Path log = dir.resolve("log");
    Command.of("readlink", "/proc/self/fd/0", "/proc/self/fd/2")
        .stdout(Sink.file(log))
        .detached()
        .spawn()
        .waitFor();
    assertThat(log).content().isEqualTo("/dev/null\n/dev/null\n");
  }
}
