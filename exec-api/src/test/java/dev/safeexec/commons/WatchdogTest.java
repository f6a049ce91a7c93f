package dev.safeexec.commons;

import static dev.safeexec.commons.Fixtures.capture;
import static dev.safeexec.commons.Fixtures.failure;
import static dev.safeexec.commons.Fixtures.sh;
import static dev.safeexec.commons.Fixtures.start;
import static dev.safeexec.commons.Fixtures.watch;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.safeexec.commons.Fixtures.Registry;
import dev.safeexec.testing.Await;
import dev.safeexec.testing.Processes;
import dev.safeexec.testing.Sleepers;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.FutureTask;
import org.apache.commons.exec.CommandLine;
import org.apache.commons.exec.ExecuteException;
import org.apache.commons.exec.Executor;
import org.apache.commons.exec.LogOutputStream;
import org.apache.commons.exec.PumpStreamHandler;
import org.apache.commons.exec.ShutdownHookProcessDestroyer;
import org.junit.jupiter.api.Test;

/** The ways to end a child: watchdogs, destroyers and interrupts. */
class WatchdogTest extends BothExecutors {
  private static CommandLine sleep(Sleepers sleepers) {
    return new CommandLine("sleep").addArgument(sleepers.seconds());
  }

  @Test
  void timeoutKillsTheChild(Sleepers sleepers) {
    var executor = executor();
    var watchdog = watch(executor, Duration.ofMillis(50));
    assertThat(failure(executor, sleep(sleepers)).getExitValue()).isEqualTo(143);
    assertThat(watchdog.killedProcess()).isTrue();
    assertThat(watchdog.isWatching()).isFalse();
  }

  @Test
  void killedChildReturnsItsExitValueWhereAnyIsAccepted(Sleepers sleepers) throws IOException {
    var executor = executor();
    executor.setExitValues(null);
    watch(executor, Duration.ofMillis(50));
    assertThat(executor.execute(sleep(sleepers))).isEqualTo(143);
  }

  @Test
  void childInTimeIsNotKilled() throws Exception {
    var executor = executor();
    var watchdog = watch(executor, Duration.ofMinutes(1));
    assertThat(executor.execute(sh(":"))).isZero();
    assertThat(watchdog.killedProcess()).isFalse();
    watchdog.checkException();
  }

  @Test
  void destroyProcessWaitsForEachAsynchronousStart(Sleepers sleepers) throws IOException {
    var executor = executor();
    var watchdog = watch(executor, null);
    for (int i = 0; i < 3; i++) {
      var end = start(executor, sleep(sleepers));
      watchdog.destroyProcess();
      assertThat(((ExecuteException) end.join()).getExitValue()).isEqualTo(143);
      assertThat(watchdog.killedProcess()).isTrue();
    }
  }

  @Test
  void childThatAnswersTheWatchdogWithZeroSucceeds() throws IOException {
    var executor = executor();
    var output = capture(executor);
    var watchdog = watch(executor, null);
    var end =
        start(
            executor,
            sh("trap 'exit 0' TERM; echo ready; exec 2>&-; while :; do sleep 0.02; done"));
    Await.until("the trap", () -> output.size() > 0);
    watchdog.destroyProcess();
    assertThat(end.join()).isEqualTo(0);
    assertThat(watchdog.killedProcess()).isTrue();
  }

  @Test
  void lineOfOutputCanDestroyTheChild(Sleepers sleepers) {
    var executor = executor();
    var watchdog = watch(executor, null);
    executor.setStreamHandler(
        new PumpStreamHandler(
            new LogOutputStream() {
              @Override
              protected void processLine(String line, int level) {
                watchdog.destroyProcess();
              }
            }));
    var failure = failure(executor, sh("echo enough; exec sleep $1", sleepers.seconds()));
    assertThat(failure.getExitValue()).isEqualTo(143);
  }

  @Test
  void watchdogLearnsOfAFailedStart() throws IOException {
    var executor = executor();
    var watchdog = watch(executor, null);
    var end = start(executor, new CommandLine("no-such-program"));
    assertThat(watchdog.isWatching()).isFalse();
    assertThatIOException().isThrownBy(watchdog::checkException);
    assertThat(end.join()).isInstanceOf(ExecuteException.class);
  }

  @Test
  void interruptKillsTheChild(Sleepers sleepers) throws Exception {
    var call = new FutureTask<>(() -> failure(executor(), sleep(sleepers)));
    var caller = new Thread(call);
    caller.start();
    sleepers.awaitAsleep(1);
    caller.interrupt();
    assertThat(call.get().getExitValue()).isEqualTo(Executor.INVALID_EXITVALUE);
  }

  @Test
  void shutdownHookDestroyerHoldsTheChildWhileItRuns(Sleepers sleepers) throws IOException {
    var executor = executor();
    var destroyer = new ShutdownHookProcessDestroyer();
    executor.setProcessDestroyer(destroyer);
    executor.execute(sh(":"));
    assertThat(destroyer.isAddedAsShutdownHook()).isFalse();

    var watchdog = watch(executor, null);
    var end = start(executor, sleep(sleepers));
    assertThat(watchdog.isWatching()).isTrue();
    assertThat(destroyer.size()).isOne();
    destroyer.run();
    assertThat(((ExecuteException) end.join()).getExitValue()).isEqualTo(143);
    assertThat(destroyer.size()).isZero();
    assertThat(watchdog.killedProcess()).isFalse();
  }

  @Test
  void destroyerGetsAWorkingProcess(Sleepers sleepers) throws Exception {
    var executor = executor();
    var registry = new Registry(executor);
    var end = start(executor, sh("trap '' TERM; exec sleep $1", sleepers.seconds()));
    Process process = registry.added.join();
    sleepers.awaitAsleep(1);
    assertThat(Processes.commandLine(process.pid())).contains(sleepers.seconds());
    assertThat(process.toHandle().isAlive()).isTrue();
    assertThat(process.supportsNormalTermination()).isTrue();
    assertThat(process.waitFor(1, MILLISECONDS)).isFalse();
    assertThatThrownBy(process::exitValue).isInstanceOf(IllegalThreadStateException.class);

    assertThat(process.destroyForcibly().onExit().join().exitValue()).isEqualTo(137);
    assertThat(end.join()).isInstanceOf(ExecuteException.class);
    assertThat(registry.removed.getNow(null)).isSameAs(process);
    assertThat(process.isAlive()).isFalse();
    assertThat(process.toHandle().isAlive()).isFalse();
    assertThat(process.info().command()).isEmpty();
    assertThat(process.descendants()).isEmpty();
  }
}
