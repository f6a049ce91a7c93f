package dev.safeexec.command;

import static dev.safeexec.command.Command.shell;
import static dev.safeexec.command.Fixtures.HOUR;
import static dev.safeexec.command.Fixtures.MIB;
import static dev.safeexec.command.Fixtures.causeOf;
import static dev.safeexec.command.Fixtures.deaf;
import static dev.safeexec.command.Fixtures.isRoot;
import static dev.safeexec.command.Fixtures.on;
import static dev.safeexec.command.Fixtures.tree;
import static dev.safeexec.command.Fixtures.up;
import static dev.safeexec.command.Fixtures.zeros;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.safeexec.testing.Await;
import dev.safeexec.testing.Jvm;
import dev.safeexec.testing.LeakChecked;
import dev.safeexec.testing.ManualClock;
import dev.safeexec.testing.Needs;
import dev.safeexec.testing.Processes;
import dev.safeexec.testing.Sleepers;
import dev.safeexec.testing.Waits;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A timeout holds in every mode, and fires only when the child is really late. */
@LeakChecked
class TimeoutTest {
  private static final Duration SHORT = ofMillis(300);

  /** Time enough for a shell to start on a busy machine. */
  private static final Duration AMPLE = ofMillis(1500);

  @ParameterizedTest
  @EnumSource
  @Waits
  void aTimeoutEndsTheTreeAndKeepsTheOutputSoFar(Way way, Sleepers sleepers) {
    long start = System.nanoTime();
    var failure = way.fails(ExecTimeoutException.class, tree(sleepers).timeout(AMPLE));
    assertThat(Await.since(start)).isGreaterThanOrEqualTo(AMPLE);
    sleepers.assertGone();
    assertThat(failure.result().stdout().text()).isEqualTo("up\n");
    assertThat(failure).hasMessageContaining("timeout");
  }

  @Test
  @Waits
  void aTreeThatIgnoresSigtermIsGoneAfterTheDefaultGraceOfFiveSeconds(Sleepers sleepers) {
    var clock = new ManualClock();
    Child child = up(on(clock, deaf(sleepers)).timeout(HOUR));
    long start = clock.nanoTime();
    clock.advance(HOUR);
    while (child.isAlive()) {
      clock.advance(ofMillis(100));
      Await.elapse(ofMillis(1));
    }
    assertThrows(ExecTimeoutException.class, child::waitFor);
    assertThat(Duration.ofNanos(clock.nanoTime() - start)).isGreaterThan(HOUR.plusSeconds(5));
    assertThat(deaf(sleepers).killGrace()).isEqualTo(ofSeconds(5));
    sleepers.assertGone();
  }

  @ParameterizedTest
  @EnumSource
  @Waits
  void aTimeoutThrowsEvenIfTheChildThenExitsWell(Way way, Sleepers sleepers) {
    Command command = shell("trap 'echo bye; exit 0' TERM; sleep $1 & wait", sleepers.seconds());
    Result result =
        way.fails(ExecTimeoutException.class, command.timeout(AMPLE).anyExitCode()).result();
    assertThat(result.exitCode()).isZero();
    assertThat(result.stdout().text()).isEqualTo("bye\n");
  }

  @Test
  @Waits
  void aTimeoutStaysTheFailureWhenTheLastWordsOverflow(Sleepers sleepers) {
    Command command = shell("trap 'seq 900000; exit' TERM; sleep $1 & wait", sleepers.seconds());
    assertThrows(ExecTimeoutException.class, command.timeout(AMPLE)::run);
  }

  @Test
  @Waits
  void aTimeoutHoldsUnderLines(Sleepers sleepers) {
    Child child = Command.of("sleep", sleepers.seconds()).timeout(SHORT).spawn();
    assertThrows(ExecTimeoutException.class, () -> child.stdout().lines().count());
    sleepers.assertGone();
  }

  @Test
  @Waits
  void aTimeoutHoldsWhenNobodyWaits(Sleepers sleepers) {
    Child child = Command.of("sleep", sleepers.seconds()).timeout(SHORT).spawn();
    Processes.awaitDeath(child.pid());
    assertThrows(ExecTimeoutException.class, child::waitFor);
    causeOf(ExecTimeoutException.class, child.onExit());
  }

  @Test
  @Waits
  void aTimeoutHoldsWhileTheReaderIsAway(Sleepers sleepers) throws IOException {
    Child child = Command.of("yes", sleepers.seconds()).timeout(AMPLE).spawn();
    InputStream stdout = child.stdout().stream();
    assertThat(stdout.read()).isEqualTo('1');
    Processes.awaitDeath(child.pid());
    assertThrows(ExecTimeoutException.class, stdout::readAllBytes);
  }

  @ParameterizedTest
  @EnumSource
  @Waits
  void aTimeoutHoldsWhileAConsumerIsBlocked(Way way, Sleepers sleepers) {
    var clock = new ManualClock();
    Sink blocked =
        Sink.lines(line -> {
          clock.advance(HOUR);
          sleepers.awaitGone();
        });
    Command command = on(clock, tree(sleepers)).stdout(blocked).timeout(HOUR);
    assertThat(way.fails(ExecTimeoutException.class, command)).hasNoSuppressedExceptions();
  }

  @ParameterizedTest
  @EnumSource
  @Waits
  void aTimeoutHoldsWhileOutputPours(Way way) {
    Sink sink = Sink.stream(OutputStream.nullOutputStream());
    way.fails(ExecTimeoutException.class, Command.of("yes").stdout(sink).timeout(ofMillis(50)));
  }

  @ParameterizedTest
  @EnumSource
  @Waits
  void aTimeoutHoldsWhenTheChildClosedItsPipesAndReadsNoInput(Way way, Sleepers sleepers) {
    Command command = shell("exec sleep $1 >&- 2>&-", sleepers.seconds());
    way.fails(
        ExecTimeoutException.class, command.stdin(Source.bytes(new byte[MIB])).timeout(SHORT));
    sleepers.assertGone();
  }

  @ParameterizedTest
  @EnumSource
  @Waits
  void aTimeoutEndsTheCallThoughAConsumerNeverReturns(Way way, Sleepers sleepers) {
    var release = new CompletableFuture<Void>();
    try {
      Command command = tree(sleepers).stdout(Sink.lines(line -> release.join()));
      way.fails(ExecTimeoutException.class, command.timeout(AMPLE));
    } finally {
      release.complete(null);
    }
  }

  @Test
  @Waits
  void aProcessThatCannotBeKilledIsNamedTwoSecondsAfterSigkill(Sleepers sleepers) throws Exception {
    String setpriv = Needs.program("setpriv").toString();
    Needs.that(isRoot(), "root, to start a child as another user");
    Jvm jvm = Jvm.of(Powerless.class).under(setpriv, "--bounding-set=-kill", "--inh-caps=-kill");
    try {
      List<String> output = jvm.run(sleepers.seconds());
      assertThat(Long.parseLong(output.get(0))).as("milliseconds").isGreaterThanOrEqualTo(2000L);
      assertThat(output.get(1)).containsPattern("\\b" + sleepers.alive().get(0) + "\\b");
    } finally {
      sleepers.kill();
    }
  }

  /** Runs without the right to signal other users' processes, and starts one of those. */
  static final class Powerless {
    public static void main(String[] args) {
      Child child =
          shell("setpriv --reuid=65534 sh -c 'echo up; exec sleep $0' $1 & wait", args[0])
              .killGrace(Duration.ZERO)
              .spawn();
      child.stdout().awaitLine("up"::equals, Await.PATIENCE);
      long start = System.nanoTime();
      try {
        child.stop();
      } catch (ExecException e) {
        System.out.println(Await.since(start).toMillis());
        System.out.println(e.getMessage());
      }
    }
  }

  @Test
  @Waits
  void aTimeoutShorterThanTheLaunchHolds(Sleepers sleepers) {
    Command command = Command.of("sleep", sleepers.seconds()).timeout(Duration.ofNanos(1));
    for (Way way : Way.values()) {
      way.fails(ExecTimeoutException.class, command);
      sleepers.assertGone();
    }
  }

  @Test
  @Waits
  void aChildThatEndedInTimeIsNotLateBecauseItsReaderIs() {
    var clock = new ManualClock();
    Child child = on(clock, Command.of("seq", "3")).timeout(HOUR).idleTimeout(HOUR).spawn();
    Iterator<String> lines = child.stdout().lines().iterator();
    var seen = new ArrayList<>(List.of(lines.next()));
    Processes.awaitDeath(child.pid());
    clock.advance(HOUR);
    lines.forEachRemaining(seen::add);
    assertThat(seen).containsExactly("1", "2", "3");
  }

  @ParameterizedTest
  @EnumSource
  @Waits
  void aChildThatEndedInTimeIsNotLateBecauseItsConsumerIsALittle(Way way) {
    long start = System.nanoTime();
    Sink slow = Sink.lines(line -> Await.elapse(AMPLE.plus(SHORT).minus(Await.since(start))));
    assertThat(way.finish(shell("echo a; sleep 0.05").stdout(slow).timeout(AMPLE)).exitCode())
        .isZero();
  }

  @ParameterizedTest
  @EnumSource
  @Waits
  void anIdleTimeoutEndsASilentTree(Way way, Sleepers sleepers) {
    assertThat(way.fails(ExecTimeoutException.class, tree(sleepers).idleTimeout(AMPLE)))
        .hasMessageContaining("idleTimeout");
    sleepers.assertGone();
  }

  @Test
  @Waits
  void outputOnEitherStreamKeepsAChildFromBeingIdle() {
    Command talker =
        shell("for i in $(seq 20); do echo $i >&$1; sleep 0.1; done").idleTimeout(AMPLE);
    assertAllSucceed(talker.args("1"), talker.args("2"));
  }

  @Test
  @Waits
  void outputThatIsRedirectedKeepsAChildFromBeingIdle(@TempDir Path dir) {
    Command talker = shell("for i in $(seq 20); do echo $i; sleep 0.1; done").idleTimeout(AMPLE);
    assertAllSucceed(talker.stdout(Sink.file(dir.resolve("log"))), talker.stdout(Sink.discard()));
  }

  @Test
  @Waits
  void aChildThatItsReaderHoldsBackIsNotIdle() throws IOException {
    var clock = new ManualClock();
    InputStream stdout = on(clock, zeros(5 * MIB)).idleTimeout(HOUR).spawn().stdout().stream();
    Await.until("a full buffer", () -> stdout.available() >= MIB);
    clock.advance(HOUR);
    assertThat(stdout.readAllBytes().length).isEqualTo(5 * MIB);
  }

  @Test
  @Waits
  void aChildThatItsConsumerHoldsBackIsNotIdle() {
    Sink slow =
        Sink.lines(line -> Await.elapse(line.equals("1") ? AMPLE.plus(SHORT) : Duration.ZERO));
    assertThat(Command.of("seq", "500000").stdout(slow).idleTimeout(AMPLE).run().exitCode())
        .isZero();
  }

  private static void assertAllSucceed(Command... commands) {
    for (var future : Stream.of(commands).map(Command::runAsync).toList()) {
      assertThat(future.join().exitCode()).isZero();
    }
  }
}
