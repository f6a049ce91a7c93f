package dev.safeexec.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.safeexec.command.Child;
import dev.safeexec.command.Command;
import dev.safeexec.command.EngineInfo.Guarantee;
import dev.safeexec.command.ExecCancelledException;
import dev.safeexec.command.ExecTimeoutException;
import dev.safeexec.command.ExitException;
import dev.safeexec.command.Result;
import dev.safeexec.command.Signal;
import dev.safeexec.command.Sink;
import dev.safeexec.command.Source;
import dev.safeexec.command.Stop;
import dev.safeexec.service.Service;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;

class StoppingContractTest extends Scene {
  private static final Duration BRIEFLY = Duration.ofMillis(200);

  @Test
  void aTimeoutStopsTheChild() {
    Child child = actor("hang").timeout(BRIEFLY).killGrace(BRIEFLY).spawn();
    assertThatThrownBy(child::waitFor).isInstanceOf(ExecTimeoutException.class);
    assertThat(child.isAlive()).isFalse();
  }

  @Test
  void soDoesSilence() {
    assertThatThrownBy(actor("hang").idleTimeout(BRIEFLY).killGrace(BRIEFLY)::run)
        .isInstanceOfSatisfying(
            ExecTimeoutException.class, e -> assertThat(e).hasMessageContaining("idleTimeout"));
  }

  @Test
  void aStopEndsTheWholeTree() {
    Child child = actor("start", "enter=grandchild", "hang", "end", "enter=child", "hang").spawn();
    await("child", "grandchild");
    child.stop();
    awaitGone("child", "grandchild");
  }

  @Test
  void aStopEndsAnOrphan() {
    assume(Guarantee.STOPS_ORPHANS);
    Child child = withOrphan().spawn();
    awaitOrphan();
    child.stop();
    awaitGone("orphan");
  }

  /** The timeout doubles until the machine has had the time to start the orphan. */
  @Test
  void aTimeoutEndsAnOrphan() throws IOException {
    assume(Guarantee.STOPS_ORPHANS);
    for (Duration limit = Duration.ofSeconds(1);
        !Files.exists(file("orphan"));
        limit = limit.multipliedBy(2)) {
      assertThatThrownBy(withOrphan().timeout(limit).killGrace(BRIEFLY)::run)
          .isInstanceOf(ExecTimeoutException.class);
    }
    awaitGone("orphan");
  }

  private Command withOrphan() {
    return actor(
        "start", "enter=parent", "startQuiet", "enter=orphan", "hang", "end", "end", "hang");
  }

  private void awaitOrphan() {
    await("orphan");
    awaitGone("parent");
  }

  @Test
  void aStoppedChildMayFinishItsWork() {
    assumeGracefulStops();
    Child child = actor("onStop=out=saved", "touch=ready", "hang").stdout(Sink.capture()).spawn();
    await("ready");
    assertThat(child.stop().stdout().tail()).isEqualTo("saved\n");
  }

  @Test
  void aChildThatWillNotEndIsKilledAfterTheGrace() {
    Child child = actor("onStop=hang", "enter=child", "hang").killGrace(BRIEFLY).spawn();
    await("child");
    child.stop();
    awaitGone("child");
  }

  @Test
  void aKillAsksNobody() {
    Child child = actor("onStop=touch=asked", "enter=child", "hang").spawn();
    await("child");
    assertThat(child.kill().exitCode()).isNotZero();
    awaitGone("child");
    assertThat(file("asked")).doesNotExist();
  }

  @Test
  void aSignalReachesTheChild() {
    assumeGracefulStops();
    Child child = actor("onStop=touch=asked", "touch=ready", "hang").spawn();
    await("ready");
    child.signal(Signal.TERM);
    assertThatThrownBy(child::waitFor).isInstanceOf(ExitException.class);
    assertThat(file("asked")).exists();
  }

  @Test
  void cancellingReturnsWhileTheStopGoesOn() throws IOException {
    assumeGracefulStops();
    CompletableFuture<Result> future = actor("onStop=await=go", "enter=child", "hang").runAsync();
    await("child");
    assertThat(future.cancel(true)).isTrue();
    assertThat(isAlive("child")).isTrue();
    touch("go");
    awaitGone("child");
  }

  @Test
  void anInterruptStopsTheRun() throws InterruptedException {
    FutureTask<Result> run = new FutureTask<>(actor("enter=child", "hang")::run);
    Thread thread = new Thread(run);
    thread.start();
    await("child");
    thread.interrupt();
    assertThatThrownBy(run::get).hasCauseInstanceOf(ExecCancelledException.class);
    awaitGone("child");
  }

  @Test
  void stopByAsksInTheChildsOwnWay() {
    Child child = actor("touch=ready", "answer", "touch=left").stopBy(Stop.input("quit\n")).spawn();
    await("ready");
    assertThat(child.stop().exitCode()).isZero();
    assertThat(file("left")).exists();
  }

  @Test
  void aServiceIsRestartedAndEndsWhenItIsClosed() {
    Command server = Command.of(actor("enter=server", "out=ready", "hang").argv());
    try (Service service =
        Service.of(server).readyOnLine("ready"::equals).startTimeout(PATIENCE).start()) {
      long first = service.pid();
      service.restart();
      service.awaitReady(PATIENCE);
      assertThat(service.pid()).isNotEqualTo(first);
    }
    awaitGone("server");
  }

  @Test
  void closingCommitsNoHalfInput() {
    Child child = actor("enter=child", "commit=saved").stdin(Source.pipe()).spawn();
    await("child");
    child.sendLine("the first half");
    assertThatThrownBy(child::close).hasMessageContainingAll("waitFor()", "stop()");
    awaitGone("child");
    assertThat(file("saved")).doesNotExist();
  }
}
