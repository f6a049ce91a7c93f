package dev.safeexec.command;

import static dev.safeexec.command.Command.shell;
import static dev.safeexec.command.Fixtures.MIB;
import static dev.safeexec.command.Fixtures.onLinuxEngine;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.safeexec.testing.Await;
import dev.safeexec.testing.LeakChecked;
import dev.safeexec.testing.Processes;
import dev.safeexec.testing.Sleepers;
import dev.safeexec.testing.Waits;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What a child leaves running after it exits by itself is left alone, and never hangs the call. */
@LeakChecked
class LeftoversTest {
  private static final Command HOLDS_THE_PIPES = shell("sleep $1 & echo started");

  @ParameterizedTest
  @EnumSource
  @Waits
  void theCallEndsOnceHeldPipesHaveBeenSilentForASecond(Way way, Sleepers sleepers) {
    long start = System.nanoTime();
    Result result = way.finish(HOLDS_THE_PIPES.args(sleepers.seconds()));
    assertThat(result.stdout().tail()).isEqualTo("started\n");
    if (onLinuxEngine()) {
      assertThat(Await.since(start)).isGreaterThan(ofMillis(950));
      assertThat(result.stdout().complete()).isFalse();
    }
    assertLeftAlone(sleepers);
  }

  @Test
  @Waits
  void aReaderThatIsAlreadyBlockedIsFreed(Sleepers sleepers) {
    Output stdout =
        shell("sleep $1 & printf 'a\\nb'; sleep 0.3", sleepers.seconds())
            .leftovers(Leftovers.KEEP)
            .spawn()
            .stdout();
    assertThat(stdout.lines().toList()).containsExactly("a", "b");
    assertThat(stdout.complete()).isFalse();
    assertLeftAlone(sleepers);
  }

  @Test
  @Waits
  void aConsumerGetsTheLastUnterminatedLine(Sleepers sleepers) {
    var lines = new ArrayList<String>();
    shell("sleep $1 & printf last; sleep 0.1", sleepers.seconds())
        .leftovers(Leftovers.KEEP)
        .stdout(Sink.lines(lines::add))
        .run();
    assertThat(lines).containsExactly("last");
    assertLeftAlone(sleepers);
  }

  @Test
  @Waits
  void aLeftoverThatHoldsNoPipeLeavesTheOutputComplete(Sleepers sleepers) {
    Result result = shell("sleep $1 >/dev/null 2>&1 & echo started", sleepers.seconds()).run();
    assertThat(result.stdout().complete()).isTrue();
    assertLeftAlone(sleepers);
  }

  @Test
  @Waits
  void aLeftoverThatHoldsUnreadInputDoesNotHangTheCall(Sleepers sleepers) {
    Command command =
        shell("exec 3<&0; sleep $1 <&3 >/dev/null 2>&1 & sleep 0.1", sleepers.seconds());
    assertThat(command.stdin(Source.bytes(new byte[5 * MIB])).run().exitCode()).isZero();
    assertLeftAlone(sleepers);
  }

  @Test
  @Waits
  void aFailedChildLeavesItsLeftoversToo(Sleepers sleepers) {
    assertThrows(ExitException.class, shell("sleep $1 & exit 1", sleepers.seconds())::run);
    assertLeftAlone(sleepers);
  }

  @Test
  @Waits
  void closingAFinishedChildLeavesItsLeftovers(Sleepers sleepers) {
    try (Child child = HOLDS_THE_PIPES.args(sleepers.seconds()).spawn()) {
      child.waitFor();
    }
    assertLeftAlone(sleepers);
  }

  @ParameterizedTest
  @EnumSource
  @Waits
  void heldPipesCauseNoIdleTimeout(Way way, Sleepers sleepers) {
    Command command = HOLDS_THE_PIPES.args(sleepers.seconds());
    Result result = way.finish(command.leftovers(Leftovers.KEEP).idleTimeout(ofMillis(950)));
    assertThat(result.stdout().trimmed()).isEqualTo("started");
    assertLeftAlone(sleepers);
  }

  @Test
  @Waits
  void bytesAlreadyWrittenWaitForASlowReader(Sleepers sleepers) throws IOException {
    Child child =
        shell("sleep $1 & head -c 50000 /dev/zero", sleepers.seconds())
            .leftovers(Leftovers.KEEP)
            .maxBuffer(100)
            .spawn();
    Output stdout = child.stdout();
    Processes.awaitDeath(child.pid());
    Await.elapse(ofMillis(1600));
    assertThat(stdout.stream().readAllBytes().length).isEqualTo(50_000);
    assertLeftAlone(sleepers);
  }

  @LinuxEngineOnly
  @ParameterizedTest
  @EnumSource
  @Waits
  void outputWrittenSoonAfterTheExitArrives(Way way) {
    Captured stdout = way.finish(shell("(sleep 0.2; echo late) & echo early")).stdout();
    assertThat(stdout.text()).isEqualTo("early\nlate\n");
    assertThat(stdout.complete()).isTrue();
  }

  @Test
  @Waits
  void aTalkativeLeftoverDelaysRunByFiveSecondsAtMost(Sleepers sleepers) {
    long start = System.nanoTime();
    Result result =
        shell("while echo $1; do sleep 0.1; done & sleep 0.1", sleepers.seconds()).run();

    if (onLinuxEngine()) {
      assertThat(Await.since(start)).isGreaterThan(ofSeconds(4));
      assertThat(result.stdout().complete()).isFalse();
    }
    sleepers.kill();
  }

  @LinuxEngineOnly
  @Test
  @Waits
  void aStreamFollowsATalkativeLeftoverForAsLongAsItTalks() {
    Child child = shell("for i in $(seq 55); do echo $i; sleep 0.1; done &").spawn();
    assertThat(child.stdout().lines().count()).isEqualTo(55);
  }

  @LinuxEngineOnly
  @ParameterizedTest
  @EnumSource
  @Waits
  void laterOutputIsDiscardedSoTheLeftoverNeitherBlocksNorDies(Way way, @TempDir Path dir)
      throws IOException {
    Command command =
        shell("(until [ -e go ]; do sleep 0.1; done; seq 900000 && seq 900000 >&2 && touch end) &");
    Result result = way.finish(command.directory(dir));
    Files.createFile(dir.resolve("go"));
    Await.until("the leftover's last step", () -> Files.exists(dir.resolve("end")));
    assertThat(result.stdout().tail()).isEmpty();
  }

  private static void assertLeftAlone(Sleepers sleepers) {
    Await.elapse(ofMillis(100));
    sleepers.awaitAsleep(1);
    sleepers.kill();
  }
}
