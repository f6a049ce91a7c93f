package dev.safeexec.commons;

import static dev.safeexec.commons.Fixtures.capture;
import static dev.safeexec.commons.Fixtures.executable;
import static dev.safeexec.commons.Fixtures.failure;
import static dev.safeexec.commons.Fixtures.output;
import static dev.safeexec.commons.Fixtures.sh;
import static dev.safeexec.commons.Fixtures.start;
import static dev.safeexec.commons.Fixtures.watch;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.safeexec.command.ExecTimeoutException;
import dev.safeexec.command.ExitException;
import dev.safeexec.command.StartException;
import dev.safeexec.commons.Fixtures.Registry;
import dev.safeexec.commons.Fixtures.Streams;
import dev.safeexec.testing.Await;
import dev.safeexec.testing.Jvm;
import dev.safeexec.testing.LeakChecked;
import dev.safeexec.testing.Needs;
import dev.safeexec.testing.Sleepers;
import dev.safeexec.testing.Waits;
import dev.safeexec.validate.ArgumentRejectedException;
import dev.safeexec.validate.Policy;
import java.io.ByteArrayOutputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.PipedInputStream;
import java.io.PipedOutputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.FutureTask;
import org.apache.commons.exec.CommandLine;
import org.apache.commons.exec.DefaultExecuteResultHandler;
import org.apache.commons.exec.DefaultExecutor;
import org.apache.commons.exec.ExecuteException;
import org.apache.commons.exec.PumpStreamHandler;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Where the bridge departs from {@link DefaultExecutor} on purpose. */
@LeakChecked
class DifferencesTest {
  private final SafeExecutor executor = new SafeExecutor();

  @TempDir Path directory;

  @Test
  @Waits
  void watchdogEndsTheWholeTreeByForceIfNeedBe(Sleepers sleepers) throws IOException {
    var hasty =
        SafeExecutor.builder().setCustomizer(c -> c.killGrace(Duration.ofMillis(100))).get();
    var watchdog = watch(hasty, null);
    var end = start(hasty, sh("trap '' TERM; sleep $1 & sleep $1 & wait", sleepers.seconds()));
    sleepers.awaitAsleep(2);
    watchdog.destroyProcess();
    assertThat(((ExecuteException) end.join()).getExitValue()).isEqualTo(137);
    sleepers.assertGone();
  }

  @Test
  @Waits
  void lastWordsOfADestroyedChildArrive(Sleepers sleepers) throws IOException {
    var output = capture(executor);
    var watchdog = watch(executor, null);
    var end =
        start(executor, sh("trap 'echo bye; exit 1' TERM; sleep $1 & wait", sleepers.seconds()));
    sleepers.awaitAsleep(1);
    watchdog.destroyProcess();
    assertThat(((ExecuteException) end.join()).getExitValue()).isOne();
    assertThat(output.toString(UTF_8)).contains("bye\n");
  }

  @Test
  @Waits
  void interruptEndsTheTreeAndKeepsTheFlag(Sleepers sleepers) throws Exception {
    var call =
        new FutureTask<>(() ->
            failure(executor, sh("sleep $1 & wait", sleepers.seconds())) != null
                && Thread.interrupted());
    var caller = new Thread(call);
    caller.start();
    sleepers.awaitAsleep(1);
    caller.interrupt();
    assertThat(call.get()).isTrue();
    sleepers.assertGone();
  }

  @Test
  @Waits
  void interruptOfAReaderEndsTheTreeAndFailsTheCall(Sleepers sleepers) throws IOException {
    var streams = new Streams();
    executor.setStreamHandler(streams);
    executor.setExitValues(null);
    var watchdog = watch(executor, null);
    var end = start(executor, sh("exec sleep $1", sleepers.seconds()));
    assertThat(watchdog.isWatching()).isTrue();
    Thread.currentThread().interrupt();
    assertThatIOException().isThrownBy(streams.stdout::read);
    assertThat(Thread.interrupted()).isTrue();
    assertThat((ExecuteException) end.join()).hasMessageContaining("interrupted");
    sleepers.assertGone();
  }

  @Test
  @Waits
  void silentLeftoverNeitherHoldsTheCallNorLooksLikeATimeout(Sleepers sleepers) throws IOException {
    var watchdog = watch(executor, Duration.ofMinutes(1));
    var registry = new Fixtures.Registry(executor);
    var output = capture(executor);
    var end = start(executor, sh("sleep $1 & echo started", sleepers.seconds()));
    Await.until("the exit", () -> !registry.added.join().isAlive());
    watchdog.destroyProcess();
    assertThat(end.join()).isEqualTo(0);
    assertThat(output.toString(UTF_8)).isEqualTo("started\n");
    assertThat(watchdog.killedProcess()).isFalse();
    sleepers.awaitAsleep(1);
    sleepers.kill();
  }

  @Test
  @Waits
  @Tag("one-engine")
  void talkativeLeftoverDoesNotHoldTheCall(Sleepers sleepers) throws IOException {
    var line =
        sh(
            "trap '' PIPE; while :; do echo tick; sleep 0.2; done & echo started",
            sleepers.seconds());
    assertThat(output(executor, line)).contains("started\n");
    assertThat(sleepers.alive()).isNotEmpty();
    sleepers.kill();
  }

  @Test
  @Waits
  void nullStreamNeverBlocksTheChild() throws IOException {
    executor.setStreamHandler(new PumpStreamHandler(null));
    assertThat(executor.execute(CommandLine.parse("head -c 5000000 /dev/zero"))).isZero();
  }

  @Test
  @Waits
  void targetThatThrowsFailsTheCallInsteadOfLosingOutputOrHanging() throws IOException {
    try (var full = new FileOutputStream("/dev/full")) {
      executor.setStreamHandler(new PumpStreamHandler(full));
      assertThat(failure(executor, sh("echo little"))).hasMessageContaining("stdout was lost");
      assertThat(failure(executor, sh("exec yes >&2"))).hasMessageContaining("stderr was lost");
    }
  }

  @Test
  @Waits
  void pumpedInputReachesTheChildWithoutWaitingForMore() throws IOException {
    var output = new ByteArrayOutputStream();
    var questions = new PipedOutputStream();
    executor.setStreamHandler(
        new PumpStreamHandler(output, output, new PipedInputStream(questions)));
    var end = start(executor, new CommandLine("cat"));
    for (int count : new int[] {1, 2, 3}) {
      questions.write('?');
      questions.flush();
      Await.until("reply " + count, () -> output.size() == count);
    }
    questions.close();
    assertThat(end.join()).isEqualTo(0);
  }

  @Test
  void handlerThatCannotStartLeavesNoChildAndFreesTheWatchdog(Sleepers sleepers)
      throws IOException {
    Needs.program("kill");
    executor.setStreamHandler(
        new Streams() {
          @Override
          public void start() throws IOException {
            throw new IOException("no threads");
          }
        });
    var watchdog = watch(executor, null);
    var end = start(executor, sh("sleep $1", sleepers.seconds()));
    assertThat(watchdog.isWatching()).isFalse();
    assertThat((ExecuteException) end.join()).hasRootCauseMessage("no threads");
    sleepers.assertGone();
  }

  @Test
  void destroyingByForceEndsATreeThatIsStillForking(Sleepers sleepers) throws IOException {
    Needs.program("kill");
    var registry = new Registry(executor);
    String script = "for i in $(seq 300); do sleep $1 & done; wait";
    var end = start(executor, sh(script, sleepers.seconds()));
    sleepers.awaitAsleep(1);
    registry.added.join().destroyForcibly();
    assertThat(((ExecuteException) end.join()).getExitValue()).isEqualTo(137);
    sleepers.assertGone();
  }

  @Test
  void watchdogThatIsInUseLeavesNoSecondChild(Sleepers sleepers) throws IOException {
    Needs.program("kill");
    var watchdog = watch(executor, null);
    var end = start(executor, new CommandLine("sleep").addArgument("100"));
    assertThat(watchdog.isWatching()).isTrue();
    executor.setStreamHandler(new PumpStreamHandler());
    assertThatIllegalStateException()
        .isThrownBy(() -> executor.execute(sh("sleep $1", sleepers.seconds())));
    sleepers.assertGone();
    watchdog.destroyProcess();
    assertThat(((ExecuteException) end.join()).getExitValue()).isEqualTo(143);
  }

  @Test
  void addedQuotesDoNotReachTheProgram() throws IOException {
    var line =
        CommandLine.parse("printf [%s] 'a b'").addArgument("it's").addArgument("say \"hi\"!");
    assertThat(output(executor, line)).isEqualTo("[a b][it's][say \"hi\"!]");
    assertThat(output(DefaultExecutor.builder().get(), line))
        .isEqualTo("[\"a b\"][\"it's\"]['say \"hi\"!']");
  }

  @Test
  void fileWithoutShebangIsNotGivenToAShell() throws IOException {
    var line = new CommandLine(executable(directory.resolve("script"), "echo ran\n"));
    assertThatIOException()
        .isThrownBy(() -> executor.execute(line))
        .withCauseInstanceOf(StartException.class);
  }

  @Test
  void programIsSoughtOnTheChildsPath() throws IOException {
    executable(directory.resolve("true"), "#!/bin/sh\necho ours\n");
    var output = capture(executor);
    executor.execute(new CommandLine("true"), Map.of("PATH", directory.toString()));
    assertThat(output.toString(UTF_8)).isEqualTo("ours\n");
  }

  @Test
  void badExitValueHasACauseThatQuotesStderr() {
    capture(executor);
    assertThat(failure(executor, sh("echo no such branch >&2; exit 2")))
        .cause()
        .isInstanceOf(ExitException.class)
        .hasMessageContaining("no such branch");
  }

  @Test
  void asynchronousCallKeepsTheSettingsOfItsMoment() throws IOException {
    var first = capture(executor);
    var end = start(executor, sh("echo first"));
    var second = capture(executor);
    executor.setExitValue(9);
    assertThat(end.join()).isEqualTo(0);
    assertThat(first.toString(UTF_8)).isEqualTo("first\n");
    assertThat(second.size()).isZero();
  }

  @Test
  void customizerAddsPoliciesTimeoutsAndRedirects() throws IOException {
    var strict =
        SafeExecutor.builder()
            .setCustomizer(c -> c.policy(Policy.of("true", rules -> rules)))
            .get();
    assertThat(strict.execute(new CommandLine("true"))).isZero();
    assertThatIOException()
        .isThrownBy(() -> strict.execute(sh(":")))
        .withCauseInstanceOf(ArgumentRejectedException.class);

    var timed = SafeExecutor.builder().setCustomizer(c -> c.timeout(Duration.ofMillis(30))).get();
    timed.setExitValues(null);
    assertThat(failure(timed, sh("exec sleep 100"))).hasCauseInstanceOf(ExecTimeoutException.class);

    var merged = SafeExecutor.builder().setCustomizer(c -> c.mergeStderr()).get();
    assertThat(output(merged, sh("echo 1; echo 2 >&2; echo 3"))).isEqualTo("1\n2\n3\n");
  }

  @Test
  @Waits
  void daemonExecutorLetsTheJvmExitAndTakeTheChildAlong(Sleepers sleepers) throws Exception {
    assertThat(Jvm.of(LeavesEarly.class).run(sleepers.seconds())).containsExactly("true");
    sleepers.assertGone();
  }

  /** Returns from main while its child runs. */
  static final class LeavesEarly {
    public static void main(String[] args) throws IOException {
      var executor = SafeExecutor.builder().setDaemon(true).get();
      var watchdog = watch(executor, null);
      executor.execute(sh("sleep $1", args[0]), new DefaultExecuteResultHandler());
      System.out.println(watchdog.isWatching());
    }
  }
}
