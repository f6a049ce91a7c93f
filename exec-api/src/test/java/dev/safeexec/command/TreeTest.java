package dev.safeexec.command;

import static dev.safeexec.command.Command.shell;
import static dev.safeexec.command.Fixtures.deaf;
import static dev.safeexec.command.Fixtures.tree;
import static dev.safeexec.command.Fixtures.up;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.safeexec.Exec;
import dev.safeexec.fork.Frozen;
import dev.safeexec.testing.Await;
import dev.safeexec.testing.LeakChecked;
import dev.safeexec.testing.Needs;
import dev.safeexec.testing.Processes;
import dev.safeexec.testing.Sleepers;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Random;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** How a tree is ended: SIGTERM, the grace, then SIGKILL, for every descendant in reach. */
@LeakChecked
class TreeTest {
  private static final Duration LONG = ofSeconds(100);

  @Test
  void thePipesStayOpenAndDrainedForTheLastWords(Sleepers sleepers) {
    Command command =
        shell("trap 'seq 100000; exit 0' TERM; sleep $1 & echo up >&2; wait", sleepers.seconds());
    Child child = command.killGrace(LONG).spawn();
    child.stderr().awaitLine("up"::equals, Await.PATIENCE);
    sleepers.awaitAsleep(1);
    child.stop();
    assertThat(child.waitFor().exitCode()).isZero();
    assertThat(child.waitFor().stdout().tail()).endsWith("\n100000\n");
  }

  @Test
  void aFullClaimedStreamDoesNotKeepAChildFromEndingPolitely() {
    Child child = shell("trap 'seq 500000; exit 7' TERM; echo up >&2; yes").killGrace(LONG).spawn();
    Output unread = child.stdout();
    child.stderr().awaitLine("up"::equals, Await.PATIENCE);
    Await.until(
        "yes",
        () ->
            ProcessHandle.of(child.pid())
                .orElseThrow()
                .children()
                .anyMatch(process -> Processes.commandLine(process.pid()).startsWith("yes")));
    child.stop();
    assertThat(child.waitFor().exitCode()).isEqualTo(7);
    assertThat(unread.complete()).isFalse();
  }

  @Test
  void aChildThatIgnoresSigtermIsKilledAfterTheGrace(Sleepers sleepers) {
    Child child = up(deaf(sleepers).killGrace(ofMillis(200)));
    long start = System.nanoTime();
    child.stop();
    assertThat(Await.since(start)).isGreaterThanOrEqualTo(ofMillis(200));
    sleepers.assertGone();
    assertThat(child.waitFor().signal().orElse(Signal.KILL)).isEqualTo(Signal.KILL);
  }

  @Test
  void aGraceOfZeroKillsAtOnce(Sleepers sleepers) {
    up(deaf(sleepers).killGrace(Duration.ZERO)).stop();
    sleepers.assertGone();
  }

  @Test
  void aDeafGrandchildIsKilledThoughItsParentObeyedAndItHoldsNoPipe(Sleepers sleepers) {
    Child child =
        shell("(trap '' TERM; exec sleep $1) >/dev/null 2>&1 & wait", sleepers.seconds())
            .killGrace(ofMillis(100))
            .spawn();
    sleepers.awaitAsleep(1);
    child.stop();
    sleepers.assertGone();
  }

  @Test
  void aGrandchildGetsItsGraceThoughItsParentIsGone(Sleepers sleepers, @TempDir Path dir) {
    Child child =
        shell(
                "(trap 'sleep 0.2; echo >saved; exit' TERM; sleep $1 & wait) & wait",
                sleepers.seconds())
            .directory(dir)
            .killGrace(LONG)
            .spawn();
    sleepers.awaitAsleep(1);
    child.stop();
    assertThat(dir.resolve("saved")).exists();
  }

  @Test
  void sigtermIsSentOnlyOnce(Sleepers sleepers) {
    Child child =
        up(
            shell(
                    "trap 'echo term' TERM; (trap '' TERM; echo up; exec sleep $1) & while :; do wait; done",
                    sleepers.seconds())
                .killGrace(ofMillis(400)));
    child.stop();
    assertThat(child.waitFor().stdout().tail()).containsOnlyOnce("term");
  }

  @ParameterizedTest
  @ValueSource(strings = {"-", ""})
  void aDescendantInAnotherSessionIsEnded(String onTerm, Sleepers sleepers) {
    Child child =
        shell("(trap \"$2\" TERM; exec setsid sleep $1) & wait", sleepers.seconds(), onTerm)
            .killGrace(ofMillis(100))
            .spawn();
    sleepers.awaitAsleep(1);
    child.stop();
    sleepers.assertGone();
  }

  @LinuxEngineOnly
  @Test
  void anOrphanedGrandchildIsEnded(Sleepers sleepers) {
    up(shell("(sleep $1 &); echo up; exec sleep $1", sleepers.seconds())).stop();
    sleepers.assertGone();
  }

  @LinuxEngineOnly
  @Test
  void anOrphanInAnotherGroupOfTheSessionIsEnded(Sleepers sleepers) {
    Child child = shell("(timeout $1 sleep $1 &); exec sleep $1", sleepers.seconds()).spawn();
    sleepers.awaitAsleep(2);
    child.stop();
    sleepers.assertGone();
  }

  @Test
  void aTreeThatKeepsForkingIsEnded(Sleepers sleepers) {
    Needs.program("kill");
    Command command =
        shell(
            "trap '' TERM; echo up; for i in $(seq 300); do sleep $1 & done; wait",
            sleepers.seconds());
    up(command.killGrace(ofMillis(20))).stop();
    sleepers.assertGone();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aStopThatRacesAForkLeavesNoOrphan(boolean interactive, Sleepers sleepers) {
    Needs.program("kill");
    Command command = shell("sleep 0.001; sleep $1", sleepers.seconds()).killGrace(ofMillis(50));
    command = interactive ? command.interactive().stdin(Source.text("")) : command;
    command = command.stdout(Sink.discard()).stderr(Sink.discard());
    var random = new Random(1);
    for (int i = 0; i < 60; i++) {
      Child child = command.spawn();
      LockSupport.parkNanos(random.nextInt(3_000_000));
      child.stop();
    }
    sleepers.assertGone();
  }

  @LinuxEngineOnly
  @Test
  void aSuspendedChildIsWokenToHearSigterm(Sleepers sleepers) {
    Child child = Command.of("sleep", sleepers.seconds()).killGrace(LONG).spawn();
    child.signal(Signal.STOP);
    Await.until("the suspension", () -> Processes.state(child.pid()) == 'T');
    child.stop();
    assertThat(child.waitFor().signal()).contains(Signal.TERM);
  }

  @Test
  void aChildSuspendedFromOutsideIsWokenOnEitherEngine(Sleepers sleepers) {
    Child child = Command.of("sleep", sleepers.seconds()).killGrace(LONG).spawn();
    Frozen.freeze(child.pid());
    assertThat(child.stop().exitCode()).isEqualTo(143);
  }

  @Test
  void stoppingOneChildLeavesTheOthersAlone(Sleepers sleepers) {
    try (Child bystander = Exec.spawn("sleep", sleepers.seconds())) {
      up(tree(sleepers)).stop();
      assertThat(sleepers.alive()).containsExactly(bystander.pid());
    }
  }

  @Test
  void anInteractiveTreeIsEndedWithoutHarmToTheJvm(Sleepers sleepers) {
    Command command = tree(sleepers).interactive().stdin(Source.text(""));
    Child child = command.stdout(Sink.discard()).stderr(Sink.discard()).spawn();
    sleepers.awaitAsleep(2);
    child.stop();
    sleepers.assertGone();
  }
}
