package dev.safeexec.command;

import static dev.safeexec.command.Command.shell;
import static dev.safeexec.command.Fixtures.MIB;
import static dev.safeexec.command.Fixtures.causeOf;
import static dev.safeexec.command.Fixtures.deaf;
import static dev.safeexec.command.Fixtures.inBackground;
import static dev.safeexec.command.Fixtures.tree;
import static dev.safeexec.command.Fixtures.up;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Named.named;

import dev.safeexec.Exec;
import dev.safeexec.testing.LeakChecked;
import dev.safeexec.testing.Needs;
import dev.safeexec.testing.Sleepers;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Everything that stops a child ends its whole tree before the call returns. */
@LeakChecked
class StoppingTest {
  private static final Duration LONG = ofSeconds(100);

  @Test
  void stopReturnsOnceTheTreeIsDeadWithoutSittingOutTheGrace(Sleepers sleepers) {
    up(tree(sleepers).killGrace(LONG)).stop();
    sleepers.assertGone();
  }

  @ParameterizedTest
  @EnumSource(names = {"RUN", "RUN_ASYNC"})
  void anOverflowEndsTheTree(Way way, Sleepers sleepers) {
    way.fails(OutputLimitException.class, shell("sleep $1 & exec yes $1", sleepers.seconds()));
    sleepers.assertGone();
  }

  static Stream<Named<Function<Command, Object>>> blockingCalls() {
    return Stream.of(
        named("run", Command::run),
        named("run with a consumer", command -> command.stdout(Sink.lines(line -> {})).run()),
        named("waitFor", command -> command.spawn().waitFor()),
        named("lines", command -> command.spawn().stdout().lines().count()),
        named("awaitLine", command -> command.spawn().stdout().awaitLine("no"::equals, LONG)),
        named("a write", command -> flood(command.stdin(Source.pipe()).spawn())));
  }

  @ParameterizedTest
  @MethodSource("blockingCalls")
  void anInterruptEndsTheTreeAndKeepsTheFlag(Function<Command, Object> call, Sleepers sleepers)
      throws Exception {
    var caller =
        inBackground(() -> {
          assertThrows(ExecCancelledException.class, () -> call.apply(tree(sleepers)));
          return Thread.interrupted();
        });
    sleepers.awaitAsleep(2);
    caller.thread().interrupt();
    assertThat(caller.join()).as("the flag").isTrue();
    sleepers.assertGone();
  }

  @Test
  void anInterruptIsSeenWhileOutputPours(Sleepers sleepers) {
    Child child = Exec.spawn("yes", sleepers.seconds());
    assertThrows(
        ExecCancelledException.class,
        () -> child.stdout().lines().forEach(line -> Thread.currentThread().interrupt()));
    assertThat(Thread.interrupted()).isTrue();
    sleepers.assertGone();
  }

  @Test
  void aThreadThatIsAlreadyInterruptedLeavesNothingRunning(Sleepers sleepers) {
    Thread.currentThread().interrupt();
    assertThrows(ExecCancelledException.class, () -> Exec.file("sleep", sleepers.seconds()));
    assertThat(Thread.interrupted()).isTrue();
    sleepers.assertGone();
  }

  @Test
  void anInterruptedThreadStillWaitsForTheTreeInStop(Sleepers sleepers) {
    Child child = up(deaf(sleepers).killGrace(ofMillis(100)));
    Thread.currentThread().interrupt();
    child.stop();
    assertThat(Thread.interrupted()).isTrue();
    sleepers.assertGone();
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void cancellingTheFutureEndsTheTree(boolean mayInterrupt, Sleepers sleepers) {
    CompletableFuture<Result> future = tree(sleepers).runAsync();
    sleepers.awaitAsleep(2);
    assertThat(future.cancel(mayInterrupt)).isTrue();
    assertThat(future).isCancelled();
    sleepers.awaitGone();
  }

  @Test
  void givingUpOnTheFutureWithOrTimeoutEndsTheTree(Sleepers sleepers) {
    CompletableFuture<Result> future = tree(sleepers).runAsync();
    sleepers.awaitAsleep(2);
    causeOf(TimeoutException.class, future.orTimeout(1, TimeUnit.MILLISECONDS));
    sleepers.awaitGone();
  }

  static Stream<Named<Function<Stream<String>, Object>>> earlyExits() {
    return Stream.of(
        named("findFirst", Stream::findFirst),
        named("anyMatch", lines -> lines.anyMatch("up"::equals)),
        named("limit", lines -> lines.limit(1).toList()),
        named("takeWhile", lines -> lines.takeWhile(String::isEmpty).count()),
        named("map, filter", lines -> lines.map(String::length).filter(n -> n > 0).findAny()),
        named("mapToInt", lines -> lines.mapToInt(String::length).findFirst()),
        named("mapToLong", lines -> lines.mapToLong(String::length).limit(1).sum()),
        named("mapToDouble", lines -> lines.mapToDouble(String::length).boxed().findFirst()),
        named("flatMap", lines -> lines.flatMap(Stream::of).findFirst()),
        named(
            "a throwing action",
            lines ->
                assertThrows(NumberFormatException.class, () -> lines.forEach(Long::parseLong))),
        named(
            "close after iterator",
            lines -> {
              try (lines) {
                return lines.iterator().next();
              }
            }));
  }

  @ParameterizedTest
  @MethodSource("earlyExits")
  void leavingAStreamEarlyEndsTheTree(Function<Stream<String>, Object> exit, Sleepers sleepers) {
    assertThat(exit.apply(tree(sleepers).spawn().stdout().lines())).isNotNull();
    sleepers.assertGone();
    assertThat(exit.apply(tree(sleepers).spawn().stdout().records((byte) '\n'))).isNotNull();
    sleepers.assertGone();
  }

  @Test
  void aStreamThatAnotherThreadStoppedDoesNotLookWhole(Sleepers sleepers) throws Exception {
    Child child = tree(sleepers).spawn();
    var reader = inBackground(() -> child.stdout().lines().count());
    sleepers.awaitAsleep(2);
    child.stop();
    causeOf(RunException.class, reader.result());
  }

  @Test
  void stopFreesABlockedWriter(Sleepers sleepers) throws Exception {
    Child child = tree(sleepers).stdin(Source.pipe()).spawn();
    var writer = inBackground(() -> catchThrowable(() -> flood(child)));
    sleepers.awaitAsleep(2);
    child.stop();
    sleepers.assertGone();
    writer.thread().join();
  }

  @Test
  void everyCallerOfStopWaitsForTheTree(Sleepers sleepers) throws Exception {
    Child child = up(deaf(sleepers).killGrace(ofMillis(100)));
    Callable<List<Long>> stop =
        () -> {
          child.stop();
          return sleepers.alive();
        };
    for (var caller : List.of(inBackground(stop), inBackground(stop), inBackground(stop))) {
      assertThat(caller.join()).isEmpty();
    }
  }

  @Test
  void aConsumerMayStopItsOwnChild(Sleepers sleepers) {
    var self = new CompletableFuture<Child>();
    var stopped = new CompletableFuture<String>();
    Sink stopper =
        Sink.lines(line -> {
          self.join().stop();
          stopped.complete(line);
        });
    self.complete(tree(sleepers).stdout(stopper).spawn());
    assertThat(stopped.join()).isEqualTo("up");
    sleepers.assertGone();
  }

  @Test
  void aCancelledFfmpegLeavesAPlayableFile(@TempDir Path dir) {
    Path video = dir.resolve("video.mp4");
    Command ffmpeg =
        Command.of(Needs.program("ffmpeg").toString(), "-v", "error", "-progress", "-")
            .args("-stats_period", "0.1", "-re", "-f", "lavfi", "-i", "testsrc=size=64x64")
            .args("-c:v", "mpeg4")
            .arg(video);
    assertThat(
            ffmpeg.spawn().stdout().lines().anyMatch(line -> line.matches("frame=([3-9]|\\d\\d+)")))
        .isTrue();
    Result probe =
        Command.of("ffprobe", "-v", "error", "-show_entries", "format=duration", "-of", "csv=p=0")
            .arg(video)
            .run();
    assertThat(Double.parseDouble(probe.stdout().trimmed())).isPositive();
  }

  private static Child flood(Child child) {
    try {
      child.stdin().write(new byte[10 * MIB]);
      return child;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
