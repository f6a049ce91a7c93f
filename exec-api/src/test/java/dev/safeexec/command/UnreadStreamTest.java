package dev.safeexec.command;

import static dev.safeexec.command.Command.shell;
import static dev.safeexec.command.Fixtures.MIB;
import static dev.safeexec.command.Fixtures.inBackground;
import static dev.safeexec.command.Fixtures.zeros;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.safeexec.Exec;
import dev.safeexec.testing.Await;
import dev.safeexec.testing.LeakChecked;
import dev.safeexec.testing.Processes;
import dev.safeexec.testing.Waits;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.lang.ref.Reference;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A stream that nobody reads never deadlocks, and one that somebody claimed never loses bytes. */
@LeakChecked
class UnreadStreamTest {
  private static final int FLOOD = 10_000_000;
  private static final Duration PAST_THE_HOLD = ofMillis(1600);
  private static final Command FLOODS_STDERR = shell("head -c 10000000 /dev/zero >&2; echo done");

  @Test
  @Waits
  void aStreamBuffersUpToMaxBufferWhileTheCallerIsBusy() throws IOException {
    Child child = zeros(MIB).spawn();
    Processes.awaitDeath(child.pid());
    Await.elapse(PAST_THE_HOLD);
    assertThat(child.stdout().stream().readAllBytes().length).isEqualTo(MIB);
  }

  @Test
  @Waits
  void aClaimedStreamThatFitsCanBeReadAfterTheWait() throws IOException {
    Child child = zeros(MIB).spawn();
    Output stdout = child.stdout();
    assertThat(child.waitFor().exitCode()).isZero();
    assertThat(stdout.stream().readAllBytes().length).isEqualTo(MIB);
  }

  @Test
  @Waits
  void anUnclaimedStreamHoldsTheChildBackForASecondThenKeepsItsTail() {
    long start = System.nanoTime();
    Result result = Exec.spawn("seq", "1000000").waitFor();
    assertThat(Await.since(start)).isGreaterThan(ofMillis(950));
    assertThat(result.stdout().complete()).isFalse();
    assertThat(result.stdout().tail()).endsWith("\n1000000\n").hasSize(MIB);
  }

  @Test
  @Waits
  void anUnclaimedStreamIsDrainedEvenWhenNobodyWaits() {
    Child child = zeros(FLOOD).spawn();
    Processes.awaitDeath(child.pid());
    assertThat(child.waitFor().exitCode()).isZero();
  }

  @Test
  @Waits
  void claimingAStreamWithinTheSecondLosesNothing() throws IOException {
    Child child = zeros(FLOOD).spawn();
    Await.elapse(ofMillis(150));
    assertThat(drain(child.stdout().stream())).isEqualTo(FLOOD);
  }

  @Test
  @Waits
  void claimingAStreamThatLostBytesThrows() {
    Child child = zeros(FLOOD).spawn();
    child.waitFor();
    assertThrows(IllegalStateException.class, child::stdout);
  }

  @Test
  @Waits
  void aFloodOnStderrDoesNotStallTheReaderOfStdout() {
    assertThat(FLOODS_STDERR.spawn().stdout().lines().toList()).containsExactly("done");
  }

  @Test
  @Waits
  void aClaimedStreamHoldsTheChildBackForAsLongAsItTakes() throws IOException {
    Child child = zeros(FLOOD).spawn();
    Output stdout = child.stdout();
    Await.elapse(PAST_THE_HOLD);
    assertThat(Processes.isAlive(child.pid())).isTrue();
    assertThat(drain(stdout.stream())).isEqualTo(FLOOD);
  }

  @Test
  @Waits
  void waitingForTheExitWithOnesOwnStreamFullThrows() {
    Child child = zeros(FLOOD).spawn();
    assertDeadlockIsReported(child, child.stdout(), "stdout", child::waitFor);
  }

  @Test
  @Waits
  void joiningOnExitWithOnesOwnStreamFullThrows() {
    Child child = zeros(FLOOD).spawn();
    assertDeadlockIsReported(
        child,
        child.stdout(),
        "stdout",
        () -> {
          try {
            return child.onExit().join();
          } catch (CompletionException e) {
            throw (Exception) e.getCause();
          }
        });
  }

  @Test
  @Waits
  void readingOneStreamWithTheOtherFullThrows() {
    Child child = FLOODS_STDERR.spawn();
    assertDeadlockIsReported(child, child.stderr(), "stderr", () -> child.stdout().lines().count());
  }

  @Test
  @Waits
  void writingStdinWithOnesOwnStreamFullThrows() {
    Child cat = Command.of("cat").stdin(Source.pipe()).spawn();
    assertDeadlockIsReported(
        cat,
        cat.stdout(),
        "stdout",
        () -> {
          cat.stdin().write(new byte[FLOOD]);
          return null;
        });
  }

  @Test
  @Waits
  void writingStdinWithAnUnclaimedStreamFullGoesOn() throws IOException {
    Child cat = Command.of("cat").stdin(Source.pipe()).spawn();
    cat.stdin().write(new byte[FLOOD]);
    assertThat(cat.waitFor().stdout().complete()).isFalse();
  }

  @Test
  @Waits
  void waitingIsFineWhileAnotherThreadIsTheSlowReader() throws Exception {
    Child child = zeros(FLOOD).spawn();
    InputStream stdout = child.stdout().stream();
    var reading = new CountDownLatch(1);
    var reader =
        inBackground(() -> {
          int first = stdout.readNBytes(1).length;
          reading.countDown();
          Await.elapse(PAST_THE_HOLD);
          return first + drain(stdout);
        });
    reading.await();
    assertThat(child.waitFor().exitCode()).isZero();
    assertThat(reader.join()).isEqualTo(FLOOD);
  }

  @Test
  @Waits
  void theSecondCountsFromTheStartOfTheWait() throws Exception {
    Child child = zeros(FLOOD).spawn();
    InputStream stdout = child.stdout().stream();
    Await.elapse(PAST_THE_HOLD);
    var reader =
        inBackground(() -> {
          Await.elapse(ofMillis(100));
          return drain(stdout);
        });
    assertThat(child.waitFor().exitCode()).isZero();
    assertThat(reader.join()).isEqualTo(FLOOD);
  }

  @Test
  @Waits
  void aLongWaitIsFineWhileTheClaimedStreamHasRoom() {
    Child child = shell("echo a; sleep 1.6").spawn();
    Output stdout = child.stdout();
    assertThat(child.waitFor().exitCode()).isZero();
    assertThat(stdout.lines().toList()).containsExactly("a");
  }

  @Test
  @Waits
  void awaitLineGivesUpItsClaim() {
    Child server = shell("echo ready; seq 1000000").spawn();
    server.stdout().awaitLine("ready"::equals, Await.PATIENCE);
    assertThat(server.waitFor().stdout().tail()).endsWith("\n1000000\n");
  }

  @Test
  @Waits
  void aPausedReaderOfStdoutDoesNotHoldBackStderr(@TempDir Path dir) throws IOException {
    Child child = shell("echo a; head -c 10000000 /dev/zero >&2; touch end").directory(dir).spawn();
    InputStream stdout = child.stdout().stream();
    assertThat(stdout.read()).isEqualTo('a');
    Await.until("the child to get past stderr", () -> Files.exists(dir.resolve("end")));
    assertThat(drain(stdout)).isEqualTo(1);
  }

  @Test
  @Waits
  void aSlowSinkHoldsTheChildBackAndLosesNothing() {
    for (Way way : List.of(Way.RUN, Way.SPAWN)) {
      var count = new AtomicLong();
      Sink slow =
          Sink.lines(
              line -> Await.elapse(count.getAndIncrement() == 0 ? PAST_THE_HOLD : Duration.ZERO));
      way.finish(Command.of("seq", "100000").maxBuffer(1000).stdout(slow));
      assertThat(count).hasValue(100_000);
    }
  }

  private static void assertDeadlockIsReported(
      Child child, Output claimed, String stream, Callable<?> wait) {
    try {
      long start = System.nanoTime();
      assertThat(assertThrows(OutputLimitException.class, wait::call)).hasMessageContaining(stream);
      assertThat(Await.since(start)).isGreaterThan(ofMillis(950));
    } finally {
      Reference.reachabilityFence(claimed);
      child.stop();
    }
  }

  private static long drain(InputStream in) throws IOException {
    return in.transferTo(OutputStream.nullOutputStream());
  }
}
