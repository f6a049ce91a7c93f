package dev.safeexec.command;

import static dev.safeexec.command.Command.shell;
import static dev.safeexec.command.Fixtures.MIB;
import static dev.safeexec.command.Fixtures.executable;
import static dev.safeexec.command.Fixtures.tree;
import static dev.safeexec.command.Fixtures.zeros;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.safeexec.command.StartException.Reason;
import dev.safeexec.testing.LeakChecked;
import dev.safeexec.testing.Sleepers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Stages joined by pipes of the system, under the same rules as one command. */
@LeakChecked
class PipelineTest {
  private static final Command CAT = Command.of("cat");
  private static final Command FIRST_LINE = Command.of("head", "-n", "1");

  @TempDir Path dir;

  @ParameterizedTest
  @EnumSource
  void inputFlowsThroughEveryStage(Way way) {
    Command pipeline =
        Command.of("sort")
            .stdin(Source.text("b\na\nb\n"))
            .pipeTo(Command.of("uniq"))
            .pipeTo(Command.of("tr", "a-z", "A-Z"));
    assertThat(way.finish(pipeline).stdout().text()).isEqualTo("A\nB\n");
    assertThat(way.finish(pipeline).stages()).hasSize(3);
  }

  @Test
  void pipelinesJoinToOneFlatPipeline() {
    Result result = Command.of("echo", "a").pipeTo(CAT).pipeTo(CAT.pipeTo(CAT)).run();
    assertThat(result.stdout().text()).isEqualTo("a\n");
    assertThat(result.stages()).hasSize(4);
  }

  @LinuxEngineOnly
  @Test
  void neighboursShareOnePipeSoNoByteCrossesTheJvm() {
    List<String> ends =
        Command.of("readlink", "/proc/self/fd/1")
            .pipeTo(shell("cat; readlink /proc/self/fd/0"))
            .run()
            .stdout()
            .lines();
    assertThat(ends.get(0)).startsWith("pipe:").isEqualTo(ends.get(1));
  }

  @Test
  void maxBufferDoesNotLimitWhatPassesBetweenStages() {
    assertThat(zeros(50 * MIB).pipeTo(Command.of("wc", "-c")).run().stdout().trimmed())
        .isEqualTo(Integer.toString(50 * MIB));
  }

  @Test
  void eachStageHasItsOwnSettingsAndResult() throws IOException {
    Files.writeString(dir.resolve("file"), "content\n");
    Result result =
        shell("cat file; echo first $V >&2; exit 1")
            .directory(dir)
            .env("V", "1")
            .okExitCodes(1)
            .pipeTo(shell("cat; echo second $V >&2").env("V", "2"))
            .run();
    assertThat(result.stdout().text()).isEqualTo("content\n");
    assertThat(result.stages()).extracting(Result::exitCode).containsExactly(1, 0);
    assertThat(result.stages())
        .extracting(stage -> stage.stderr().trimmed())
        .containsExactly("first 1", "second 2");
  }

  @Test
  void aStageCanMergeItsStderrIntoThePipe() {
    assertThat(shell("echo log >&2").mergeStderr().pipeTo(CAT).run().stdout().text())
        .isEqualTo("log\n");
  }

  @ParameterizedTest
  @EnumSource
  void aFloodOnTheStderrOfAnEarlyStageStallsNothing(Way way) {
    Command pipeline = shell("head -c 900000 /dev/zero >&2; echo done").pipeTo(CAT);
    assertThat(way.finish(pipeline).stdout().text()).isEqualTo("done\n");
  }

  @ParameterizedTest
  @EnumSource
  void anEarlyFailureFailsTheWholeAndNamesItsStage(Way way) {
    Command pipeline = Command.of("ls", "/no/such/file").env("LC_ALL", "C").pipeTo(CAT).pipeTo(CAT);
    var failure = way.fails(ExitException.class, pipeline);
    assertThat(failure).hasMessageContainingAll("ls", "No such file");
    assertThat(failure.result().stages().get(0).exitCode()).isEqualTo(2);
  }

  @Test
  void aLateFailureIsBlamedRatherThanTheSigpipeThatItCauses() {
    for (int i = 0; i < 20; i++) {
      assertThatThrownBy(Command.of("yes").pipeTo(shell("echo $1$1 >&2; exit 3", "oh"))::run)
          .isInstanceOf(ExitException.class)
          .hasMessageContainingAll("code 3", "ohoh");
    }
  }

  @Test
  void aStageThatFailsAfterTheLastHasFinishedIsWaitedFor() {
    assertThrows(ExitException.class, shell("exec >&-; sleep 0.1; exit 3").pipeTo(CAT)::run);
  }

  @Test
  void linesThrowAtTheirEndIfAnEarlyStageFailed() {
    Child child = shell("echo a; exit 3").pipeTo(CAT).spawn();
    assertThrows(ExitException.class, () -> child.stdout().lines().toList());
  }

  @ParameterizedTest
  @EnumSource
  void sigpipeAfterALaterStageFinishedWellIsNoFailure(Way way) {
    for (int i = 0; i < 10; i++) {
      assertThat(
              way.finish(Command.of("yes").pipeTo(CAT).pipeTo(FIRST_LINE).pipeTo(CAT))
                  .stdout()
                  .text())
          .isEqualTo("y\n");
    }
  }

  @Test
  void sigpipeInTheLastStageIsAFailure() {
    assertThrows(ExitException.class, Command.of("true").pipeTo(shell("kill -PIPE $$"))::run);
  }

  @Test
  void anotherSignalInAnEarlyStageIsAFailure() {
    assertThrows(ExitException.class, shell("kill -KILL $$").pipeTo(CAT)::run);
  }

  @ParameterizedTest
  @EnumSource
  void aStageThatCannotStartEndsTheOthers(Way way, Sleepers sleepers) throws IOException {
    Command sleep = Command.of("sleep", sleepers.seconds());
    Path orphan = executable(dir.resolve("script"), "#!/no/such/interpreter\n");
    var missing =
        way.fails(StartException.class, sleep.pipeTo(Command.of("no-such-program")).pipeTo(sleep));
    assertThat(missing).hasMessageContaining("no-such-program");
    var late = way.fails(StartException.class, sleep.pipeTo(Command.of(orphan.toString())));
    assertThat(late.reason()).isEqualTo(Reason.INTERPRETER_NOT_FOUND);
    sleepers.assertGone();
  }

  @ParameterizedTest
  @EnumSource
  void aTimeoutOnAnyStageOrOnTheWholeEndsAll(Way way, Sleepers sleepers) {
    Command sleep = Command.of("sleep", sleepers.seconds());
    Duration limit = ofMillis(30);
    for (Command pipeline :
        List.of(
            sleep.timeout(limit).pipeTo(sleep),
            sleep.pipeTo(sleep.timeout(limit)),
            sleep.pipeTo(Command.of("true")).timeout(limit))) {
      way.fails(ExecTimeoutException.class, pipeline);
      sleepers.assertGone();
    }
  }

  @Test
  void cancellingEndsTheTreeOfEveryStage(Sleepers sleepers) {
    CompletableFuture<Result> future = tree(sleepers).pipeTo(tree(sleepers)).runAsync();
    sleepers.awaitAsleep(4);
    future.cancel(true);
    sleepers.awaitGone();
  }

  @Test
  void aStopDoesNotLookLikeTheEndOfInputToALaterStage(Sleepers sleepers) {
    Command consumer = shell("read -r line; : >finished").directory(dir);
    for (int i = 0; i < 20; i++) {
      Child child = Command.of("sleep", sleepers.seconds()).pipeTo(consumer).spawn();
      sleepers.awaitAsleep(1);
      child.stop();
      assertThat(dir.resolve("finished")).doesNotExist();
    }
  }

  @Test
  void leavingTheStreamEarlyEndsEveryStage(Sleepers sleepers) {
    assertThat(tree(sleepers).pipeTo(CAT).spawn().stdout().lines().findFirst()).contains("up");
    sleepers.assertGone();
  }

  @Test
  void anOverflowAtTheEndEndsEveryStage(Sleepers sleepers) {
    assertThrows(
        OutputLimitException.class,
        shell("sleep $1 & exec yes", sleepers.seconds()).pipeTo(CAT)::run);
    sleepers.assertGone();
  }

  @Test
  void stdinFeedsTheFirstStageAndStdoutDrainsTheLast() throws IOException {
    Path file = dir.resolve("sorted");
    try (Child child =
        CAT.pipeTo(Command.of("sort")).stdin(Source.pipe()).stdout(Sink.file(file)).spawn()) {
      child.stdin().write("b\na\n".getBytes(UTF_8));
      child.waitFor();
    }
    assertThat(file).content().isEqualTo("a\nb\n");
  }

  @Test
  void aRedirectThatThePipeWouldOverrideIsRefused() {
    assertThatThrownBy(() -> CAT.stdout(Sink.file(dir.resolve("lost"))).pipeTo(CAT).run())
        .isInstanceOfAny(IllegalArgumentException.class, IllegalStateException.class);
    assertThatThrownBy(() -> CAT.pipeTo(CAT.stdin(Source.text("lost"))).run())
        .isInstanceOfAny(IllegalArgumentException.class, IllegalStateException.class);
  }

  @Test
  void aSecretOfOneStageIsMaskedInTheStderrOfAnother() {
    Command pipeline = Command.of("echo").secretArg("hunter2").pipeTo(shell("cat >&2; exit 1"));
    assertThatThrownBy(pipeline::run)
        .isInstanceOf(ExitException.class)
        .hasMessageNotContaining("hunter2");
  }
}
