package dev.safeexec.command;

import static dev.safeexec.command.Command.shell;
import static dev.safeexec.command.Fixtures.deaf;
import static dev.safeexec.command.Fixtures.up;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.safeexec.testing.Await;
import dev.safeexec.testing.LeakChecked;
import dev.safeexec.testing.ManualClock;
import dev.safeexec.testing.Sleepers;
import dev.safeexec.testing.Waits;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * Closing commits no half input and always returns, and a stop can use the program's own request.
 */
@LeakChecked
class ClosingTest {
  private static final Duration SHORT = ofMillis(200);

  /** Commits whatever it has read once it sees the end of its input. */
  private static Command committer(Path dir) {
    return shell("cat >tmp && mv tmp data").directory(dir).stdin(Source.pipe());
  }

  @Test
  @Waits
  void halfAnInputIsNeverCommitted(@TempDir Path dir) {
    for (int i = 0; i < 20; i++) {
      Child child = committer(dir).spawn();
      child.sendLine("row 1 of 2");
      assertThatThrownBy(child::close)
          .isInstanceOf(ExecCancelledException.class)
          .hasMessageContainingAll("waitFor()", "stop()");
      assertThat(dir.resolve("data")).doesNotExist();
    }
  }

  @Test
  @Waits
  void norIsAnInputThatNeverBegan(@TempDir Path dir) {
    committer(dir).spawn().close();
    assertThat(dir.resolve("data")).doesNotExist();
  }

  @Test
  @Waits
  void afterStopItIsQuiet(@TempDir Path dir) {
    try (Child child = committer(dir).spawn()) {
      child.sendLine("row 1 of 2");
      child.stop();
    }
    assertThat(dir.resolve("data")).doesNotExist();
  }

  @Test
  @Waits
  void aConversationEndsPolitely(@TempDir Path dir) {
    try (Child child = shell("cat; : >ended").directory(dir).stdin(Source.pipe()).spawn()) {
      child.sendLine("hello");
      assertThat(child.stdout().nextLine(Await.PATIENCE)).hasValue("hello");
    }
    assertThat(dir.resolve("ended")).exists();
  }

  @Test
  @Waits
  void aServerThatOutlastsItsInputIsStoppedAfterTheGrace(Sleepers sleepers) {
    Child child =
        up(
            shell("echo up; cat; sleep $1", sleepers.seconds())
                .stdin(Source.pipe())
                .killGrace(SHORT));
    assertThatThrownBy(child::close).hasMessageContaining("did not end within 200 ms");
    sleepers.assertGone();
  }

  @Test
  @Waits
  void aFailureThatNobodyWasToldOfStillThrows() {
    Child child = shell("read x; exit 3").stdin(Source.pipe()).spawn();
    child.sendLine("go");
    Await.until("the exit", () -> !child.isAlive());
    assertThat(assertThrows(ExitException.class, child::close).result().exitCode()).isEqualTo(3);
  }

  @Test
  @Waits
  void aSignalGoesToTheChildAloneAndTheRestEndsAfterIt(Sleepers sleepers) {
    String script = "trap 'kill -0 $! && echo untouched; exit 0' USR1; sleep $1 & echo up; wait";
    Result result =
        up(shell(script, sleepers.seconds())
                .stopBy(Stop.signal(Signal.USR1))
                .killGrace(Fixtures.HOUR))
            .stop();
    assertThat(result.exitCode()).isZero();
    assertThat(result.stdout().tail()).contains("untouched");
    sleepers.assertGone();
  }

  @ParameterizedTest
  @EnumSource
  @Waits
  void aTimeoutMakesTheRequestThroughAnUnsetStdin(Way way) {
    Command asks =
        shell("head -c1; echo bye").stopBy(Stop.input("q")).timeout(SHORT).killGrace(Fixtures.HOUR);
    assertThat(way.fails(ExecTimeoutException.class, asks).result().stdout().text())
        .isEqualTo("qbye\n");
  }

  @Test
  @Waits
  void closeMakesTheRequest(@TempDir Path dir) {
    try (Child child = committer(dir).stopBy(Stop.endOfInput()).spawn()) {
      child.sendLine("all");
    }
    assertThat(dir.resolve("data")).content().isEqualTo("all\n");
  }

  @Test
  @Waits
  void aRequestThatIsIgnoredEndsInAKillAndCloseSaysSo(Sleepers sleepers) {
    Child child = up(deaf(sleepers).stdin(Source.pipe()).stopBy(Stop.input("q")).killGrace(SHORT));
    assertThatThrownBy(child::close).hasMessageContaining("did not end within");
    sleepers.assertGone();
  }

  @Test
  @Waits
  void aFailedSourceIsNeverFollowedByAnEndOfInput(@TempDir Path dir) throws IOException {
    InputStream broken = InputStream.nullInputStream();
    broken.close();
    assertThrows(
        ExecIoException.class,
        committer(dir).stdin(Source.stream(broken)).stopBy(Stop.endOfInput())::run);
    assertThat(dir.resolve("data")).doesNotExist();
  }

  @Test
  @Waits
  void aRequestThatWouldCorruptTheInputIsRefused() {
    assertThatThrownBy(Command.of("cat").stdin(Source.text("data")).stopBy(Stop.input("q"))::run)
        .isInstanceOf(IllegalStateException.class)
        .hasMessageContaining("Source.pipe()");
  }

  @Test
  @Waits
  void killAndCancelDoNotWaitForTheGrace(Sleepers sleepers) {
    assertThat(up(deaf(sleepers).killGrace(Fixtures.HOUR)).kill().exitCode()).isEqualTo(137);
    sleepers.assertGone();

    var clock = new ManualClock();
    var future = Fixtures.on(clock, deaf(sleepers)).killGrace(Fixtures.HOUR).runAsync();
    sleepers.awaitAsleep(1);
    assertThat(future.cancel(true)).isTrue();
    assertThat(sleepers.asleep()).isOne();
    Await.until(
        "the kill",
        () -> {
          clock.advance(Fixtures.HOUR);
          return sleepers.alive().isEmpty();
        });
  }

  @Test
  @Waits
  void aTimedWaitLeavesStdinOpenAndTheChildRunning() {
    Child cat = Command.of("head", "-n1").stdin(Source.pipe()).spawn();
    assertThat(cat.waitFor(Duration.ZERO)).isEmpty();
    assertThat(cat.waitFor(ofMillis(50))).isEmpty();
    cat.sendLine("still open");
    assertThat(cat.waitFor(Await.PATIENCE).orElseThrow().stdout().text()).isEqualTo("still open\n");
    cat.close();
  }

  @Test
  @Waits
  void asAProcessItKeepsTheJdksContract() throws Exception {
    Process process = shell("cat; echo oops >&2; exit 3").stdin(Source.pipe()).spawn().toProcess();
    assertThrows(IllegalThreadStateException.class, process::exitValue);
    assertThat(process.waitFor(10, TimeUnit.MILLISECONDS)).isFalse();
    Thread.currentThread().interrupt();
    assertThrows(InterruptedException.class, process::waitFor);
    assertThat(process.toHandle().isAlive()).isTrue();

    Thread.currentThread().interrupt();
    try (OutputStream stdin = process.getOutputStream()) {
      stdin.write("é".getBytes(UTF_8));
    }
    assertThat(process.getInputStream().readAllBytes()).asString(UTF_8).isEqualTo("é");
    assertThat(Thread.interrupted()).isTrue();
    assertThat(process.getErrorStream()).hasContent("oops");
    assertThat(process.waitFor()).isEqualTo(3);
    assertThat(process.onExit().join().exitValue()).isEqualTo(3);
    assertThrows(IOException.class, () -> process.getOutputStream().write(1));
  }

  @Test
  @Waits
  void destroyingTheProcessEndsTheTree(Sleepers sleepers) throws InterruptedException {
    Process process = up(Fixtures.tree(sleepers)).toProcess();
    process.destroy();
    assertThat(process.waitFor()).isEqualTo(143);
    sleepers.awaitGone();
  }
}
