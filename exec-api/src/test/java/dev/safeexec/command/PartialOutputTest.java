package dev.safeexec.command;

import static dev.safeexec.command.Command.shell;
import static dev.safeexec.command.Fixtures.HOUR;
import static dev.safeexec.command.Fixtures.on;
import static dev.safeexec.command.Fixtures.up;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.safeexec.Exec;
import dev.safeexec.internal.command.CommandInternals;
import dev.safeexec.testing.Await;
import dev.safeexec.testing.LeakChecked;
import dev.safeexec.testing.ManualClock;
import dev.safeexec.testing.Sleepers;
import dev.safeexec.testing.Waits;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Part of the output never passes for the whole, and a stop reaches what a run still waits for. */
@LeakChecked
class PartialOutputTest {
  /** The last sleep lets the portable engine begin to read before the JDK closes the pipe. */
  private static final Command HOLDS_STDOUT = shell("sleep $1 & echo part; sleep 0.3");

  private static final Command TALKS_ON =
      shell("while echo $1; do sleep 0.1; done & echo up; sleep 0.3");

  @ParameterizedTest
  @EnumSource
  @Waits
  void aCaptureThatALeftoverHoldsThrowsAndNamesTheThreeSettings(Way way, Sleepers sleepers) {
    Captured stdout = way.finish(HOLDS_STDOUT.args(sleepers.seconds())).stdout();
    for (Runnable whole :
        List.<Runnable>of(
            stdout::text,
            stdout::trimmed,
            stdout::bytes,
            stdout::lines,
            stdout::plain,
            () -> stdout.records((byte) 0))) {
      assertThatThrownBy(whole::run)
          .isInstanceOf(IllegalStateException.class)
          .hasMessageContainingAll("WAIT", "STOP", "KEEP");
    }
    assertThat(stdout.tail()).isEqualTo("part\n");
    sleepers.kill();
  }

  @Test
  @Waits
  void aLiveStreamThrowsAfterWhatItHas(Sleepers sleepers) {
    var lines = new ArrayList<String>();
    Output stdout = HOLDS_STDOUT.args(sleepers.seconds()).spawn().stdout();
    assertThatThrownBy(() -> stdout.lines().forEach(lines::add))
        .isInstanceOf(ExecIoException.class)
        .hasMessageContainingAll("WAIT", "STOP", "KEEP");
    assertThat(lines).containsExactly("part");
    sleepers.kill();
  }

  @ParameterizedTest
  @EnumSource
  @Waits
  void aRunWhoseStdoutGoesToTheCallersCodeThrows(Way way, Sleepers sleepers) {
    Command command = HOLDS_STDOUT.args(sleepers.seconds()).stdout(Sink.lines(line -> {}));
    assertThat(way.fails(ExecIoException.class, command)).hasMessageContaining("Leftovers.WAIT");
    sleepers.kill();
  }

  @Test
  @Waits
  void aFileMissesNothing(@TempDir Path dir) {
    Path log = dir.resolve("log");
    shell("(until [ -e go ]; do sleep 0.05; done; echo late) 2>&- & echo early")
        .directory(dir)
        .stdout(Sink.file(log))
        .run();
    Exec.file("touch", dir.resolve("go").toString());
    Await.until("the late line", () -> Files.readString(log).equals("early\nlate\n"));
  }

  @Test
  @Waits
  void aStderrThatALeftoverHoldsIsReadableButNotComplete(Sleepers sleepers) {
    Captured stderr =
        shell("sleep $1 >&- & echo note >&2; sleep 0.3", sleepers.seconds()).run().stderr();
    assertThat(stderr.text()).isEqualTo("note\n");
    assertThat(stderr.complete()).isFalse();
    sleepers.kill();
  }

  @Test
  void aMergedStderrIsEmptyAndOneInAFileIsRefused(@TempDir Path dir) {
    Command complains = shell("echo note >&2");
    assertThat(complains.mergeStderr().run().stderr().text()).isEmpty();
    Captured inFile = complains.stderr(Sink.file(dir.resolve("log"))).run().stderr();
    assertThatThrownBy(inFile::text).hasMessageContaining("sent elsewhere");
  }

  @Test
  @Waits
  void aHolderOfStderrAloneDoesNotCount(Sleepers sleepers) {
    assertThat(shell("sleep $1 >&- & echo whole", sleepers.seconds()).run().stdout().text())
        .isEqualTo("whole\n");
    sleepers.kill();
  }

  @ParameterizedTest
  @EnumSource
  @Waits
  void aSilentDaemonDoesNotCount(Way way, Sleepers sleepers) {
    Result result =
        way.finish(shell("setsid sleep $1 & echo whole; sleep 0.3", sleepers.seconds()));
    assertThat(result.stdout().text()).isEqualTo("whole\n");
    sleepers.awaitAsleep(1);
    sleepers.kill();
  }

  @LinuxEngineOnly
  @Test
  @Waits
  void aDaemonThatWroteAfterTheExitCounts(Sleepers sleepers) {
    String daemon =
        "while [ \"$(cut -d' ' -f3 /proc/$1/stat)\" != Z ]; do sleep 0.05; done; sleep 0.3; echo late; exec sleep $0";
    Captured stdout =
        shell("setsid sh -c \"$1\" $2 $$ &", daemon, sleepers.seconds()).run().stdout();
    assertThatThrownBy(stdout::text).hasMessageContaining("left running");
    sleepers.kill();
  }

  @ParameterizedTest
  @EnumSource
  @Waits
  void waitGetsAllOfIt(Way way) {
    Command late =
        Command.of("bash", "-c", "echo header; exec > >(sleep 1.5; sort); echo body; sleep 0.2");
    assertThat(way.finish(late.leftovers(Leftovers.WAIT)).stdout().text())
        .isEqualTo("header\nbody\n");
  }

  @Test
  @Waits
  void waitLastsAsLongAsALeftoverThatHoldsNoPipe(@TempDir Path dir) {
    shell("setsid sh -c 'sleep 0.5; : >done' >&- 2>&- &")
        .directory(dir)
        .leftovers(Leftovers.WAIT)
        .run();
    assertThat(dir.resolve("done")).exists();
  }

  @Test
  @Waits
  void waitEndsAtTheTimeout(Sleepers sleepers) {
    var clock = new ManualClock();
    Child child =
        on(clock, shell("sleep $1 >&- 2>&- &", sleepers.seconds()))
            .leftovers(Leftovers.WAIT)
            .timeout(HOUR)
            .spawn();
    sleepers.awaitAsleep(1);
    Await.until("the shell's exit", () -> !child.isAlive());
    clock.advance(HOUR);
    assertThrows(ExecTimeoutException.class, child::waitFor);
    sleepers.assertGone();
  }

  @ParameterizedTest
  @EnumSource
  @Waits
  void stopEndsLeftoversAndAcceptsTheOutputSoFar(Way way, Sleepers sleepers) {
    Command command = shell("sleep $1 & setsid sleep $1 >&- 2>&- & echo part", sleepers.seconds());
    assertThat(way.finish(command.leftovers(Leftovers.STOP)).stdout().text()).isEqualTo("part\n");
    sleepers.assertGone();
  }

  @Test
  @Waits
  void anImpliedStopAcceptsNoPart(Sleepers sleepers) {
    Captured stdout =
        CommandInternals.asWorker(HOLDS_STDOUT.args(sleepers.seconds())).run().stdout();
    sleepers.assertGone();
    assertThatThrownBy(stdout::text).hasMessageContaining("left running");
  }

  @Test
  @Waits
  void keepHasAStopSpareDaemonsAlone(Sleepers daemon) {
    var job = new Sleepers();
    Child child =
        shell("setsid sleep $1 & sleep $2 & wait", daemon.seconds(), job.seconds())
            .leftovers(Leftovers.KEEP)
            .spawn();
    Await.until("both", () -> daemon.asleep() == 1 && job.asleep() == 1);
    child.stop();
    job.assertGone();
    assertThat(daemon.asleep()).isOne();
    daemon.kill();
  }

  @Test
  @Waits
  void aTimeoutDuringTheWaitIsATimeoutAndEndsTheJob(Sleepers sleepers) {
    var clock = new ManualClock();
    Child child = up(on(clock, TALKS_ON.args(sleepers.seconds())).timeout(HOUR));
    Await.until("the shell's exit", () -> !child.isAlive());
    clock.advance(HOUR);
    assertThat(assertThrows(ExecTimeoutException.class, child::waitFor).limit())
        .isEqualTo(ExecTimeoutException.Limit.TIMEOUT);
    sleepers.assertGone();
  }

  @Test
  @Waits
  void aStopDuringTheWaitEndsTheJob(Sleepers sleepers) {
    Child child = up(TALKS_ON.args(sleepers.seconds()));
    Await.until("the shell's exit", () -> !child.isAlive());
    child.stop();
    sleepers.assertGone();
  }

  @Test
  @Waits
  void aStopAfterTheExitSparesALeftoverThatHoldsNoPipe(Sleepers sleepers) {
    Child child = shell("sleep $1 >&- 2>&- &", sleepers.seconds()).spawn();
    child.onExit().join();
    child.close();
    sleepers.awaitAsleep(1);
    sleepers.kill();
  }

  @Test
  @Waits
  void sigpipeFromAnotherPipeIsNotForgiven() {
    Command aborts =
        Command.of("bash", "-c", "set -eo pipefail; first=$(seq 1000000 | head -n 1); echo data");
    for (int i = 0; i < 10; i++) {
      assertThat(
              assertThrows(ExitException.class, aborts.pipeTo(Command.of("cat"))::run)
                  .result()
                  .exitCode())
          .isEqualTo(141);
      assertThat(Command.of("yes").pipeTo(Command.of("head", "-n1")).run().stdout().text())
          .isEqualTo("y\n");
    }
  }

  @Test
  @Waits
  void aStopInTheMiddleOfACharacterGivesTheTextSoFar(Sleepers sleepers) {
    Child child = shell("printf 'é\\303'; echo up >&2; exec sleep $1", sleepers.seconds()).spawn();
    child.stderr().awaitLine("up"::equals, Await.PATIENCE);
    assertThat(child.stop().stdout().text()).isEqualTo("é");
    assertThatThrownBy(shell("printf 'é\\303'").run().stdout()::text)
        .hasMessageContaining("not valid");
  }

  @ParameterizedTest
  @EnumSource
  @Waits
  void anExcerptKeepsBothEndsOfAnyAmount(Way way) {
    Captured stdout = way.finish(Command.of("seq", "1000000").stdout(Sink.excerpt(4, 15))).stdout();
    assertThat(stdout.excerpt())
        .isEqualTo("1\n2\n[... 6888877 bytes omitted ...]\n999999\n1000000\n");
    assertThat(stdout.tail()).isEqualTo("999999\n1000000\n");
    assertThatThrownBy(stdout::text).isInstanceOf(IllegalStateException.class);
  }

  @Test
  @Waits
  void anExcerptCutsNoCharacterAndMarksOnlyARealGap() {
    Command five = Command.of("printf", "ééééé");
    assertThat(five.stdout(Sink.excerpt(3, 3)).run().stdout().excerpt())
        .isEqualTo("é\n[... 4 bytes omitted ...]\né");
    assertThat(five.stdout(Sink.excerpt(5, 5)).run().stdout().excerpt()).isEqualTo("ééééé");
    assertThat(five.stdout(Sink.excerpt(0, 0)).run().stdout().excerpt())
        .isEqualTo("[... 10 bytes omitted ...]\n");
  }
}
