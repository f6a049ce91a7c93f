package dev.safeexec.fork;

import static dev.safeexec.fork.Puppet.Act.APPEND;
import static dev.safeexec.fork.Puppet.Act.COUNT;
import static dev.safeexec.fork.Puppet.Act.ECHO;
import static dev.safeexec.fork.Puppet.Act.FILL_HEAP;
import static dev.safeexec.fork.Puppet.Act.HALT;
import static dev.safeexec.fork.Puppet.Act.HANG_IN_HOOK;
import static dev.safeexec.fork.Puppet.Act.PRINT;
import static dev.safeexec.fork.Puppet.Act.RETURN;
import static dev.safeexec.fork.Puppet.Act.SLEEP;
import static dev.safeexec.fork.Puppet.Act.SPAWN;
import static dev.safeexec.fork.Puppet.Act.SPIN;
import static dev.safeexec.fork.Puppet.Act.THROW;
import static dev.safeexec.fork.Puppet.ask;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.safeexec.command.Command;
import dev.safeexec.command.ExecTimeoutException;
import dev.safeexec.command.Signal;
import dev.safeexec.command.Sink;
import dev.safeexec.testing.Await;
import dev.safeexec.testing.Background;
import dev.safeexec.testing.Jvm;
import dev.safeexec.testing.LeakChecked;
import dev.safeexec.testing.Processes;
import dev.safeexec.testing.Sleepers;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@LeakChecked
class ForkEndingTest {
  private static final Duration BRIEF = Duration.ofMillis(200);

  private static Command quiet(Command command) {
    Sink nowhere = Sink.stream(OutputStream.nullOutputStream());
    return command.stdout(nowhere).stderr(nowhere);
  }

  @Test
  void messagesSentJustBeforeAHaltArriveAndThenItIsReported() {
    try (var fork = Puppet.builder().command(ForkEndingTest::quiet).start()) {
      fork.send(PRINT.of("last gasp"));
      fork.send(COUNT.of(1000));
      fork.send(HALT.of(3));
      Processes.awaitDeath(fork.child().pid());
      var received = new ArrayList<String>();
      var failure =
          catchThrowableOfType(
              ForkExitException.class, () -> fork.messages().forEach(received::add));
      assertThat(received).hasSize(1000).endsWith("999");
      assertThat(failure).hasMessageContainingAll("Fork Puppet", "exit code 3", "last gasp");
      assertThat(failure.result().exitCode()).isEqualTo(3);
      assertThatThrownBy(() -> fork.send(ECHO.now())).isInstanceOf(ForkExitException.class);
    }
  }

  @Test
  void exceptionArrivesAsDataEvenBehindAFullQueue() {
    try (var fork = Puppet.builder().queueCapacity(2).start()) {
      fork.send(COUNT.of(2));
      fork.send(THROW.of("диск полон"));
      Processes.awaitDeath(fork.child().pid());
      assertThat(fork.messages().limit(2)).containsExactly("0", "1");
      var exit = catchThrowableOfType(ForkExitException.class, fork::receive);
      assertThat(exit).hasMessageContaining("java.io.IOException: диск полон");
      RemoteFailure thrown = exit.failure().orElseThrow();
      assertThat(thrown.className()).isEqualTo("java.io.IOException");
      assertThat(thrown.remoteMessage()).contains("диск полон");
      assertThat(thrown.getStackTrace()[0].getMethodName()).isEqualTo("obey");
      assertThat(thrown.getCause()).hasMessage("java.lang.ArithmeticException: the root");
    }
  }

  @Test
  void fullHeapIsReported() {
    try (var fork = Fork.of(Puppet.class).heap(16 << 20).start()) {
      fork.send(FILL_HEAP.now());
      assertThatThrownBy(fork::receive).hasMessageContaining("OutOfMemoryError");
    }
  }

  @Test
  void killWakesABlockedSender() {
    try (var fork = Puppet.builder().queueCapacity(1).start()) {
      ask(fork, SPIN.now());
      fork.send(ECHO.now());
      var blocked = Background.run(() -> fork.send(ECHO.now()));
      fork.child().signal(Signal.KILL);
      assertThatThrownBy(blocked::join)
          .cause()
          .isInstanceOf(ForkExitException.class)
          .hasMessageFindingMatch("killed by SIGKILL|exit code 137");
    }
  }

  @Test
  void pauseIsNotTakenForDeath() {
    try (var fork = Puppet.builder().start()) {
      Frozen.freeze(fork.child().pid());
      fork.send(ECHO.of("still here"));
      assertThatThrownBy(() -> fork.receive(Duration.ofSeconds(1)))
          .isInstanceOf(ForkTimeoutException.class);
      Command.of("kill", "-CONT", Long.toString(fork.child().pid())).run();
      assertThat(fork.receive()).isEqualTo("still here");
    }
  }

  @Test
  void endIsSeenAndEverythingReleasedWithoutClose() {
    var fork = Puppet.builder().start();
    fork.send(RETURN.now());
    assertThat(fork.messages()).isEmpty();
    assertThat(fork.child().isAlive()).isFalse();
  }

  @Test
  void closeLetsASlowForkWorkThroughItsQueue(@TempDir Path dir) {
    try (var fork = Puppet.builder().closeTimeout(Duration.ofSeconds(4)).start()) {
      for (int i = 0; i < 12; i++) {
        fork.send(SLEEP.of(400));
        fork.send(APPEND.of(dir.resolve("log")));
      }
    }
    assertThat(dir.resolve("log")).hasContent("x".repeat(12));
  }

  @Test
  void closeIsNotHeldUpByRepliesThatNobodyReads() {
    var fork = Puppet.builder().start();
    fork.send(COUNT.of(50_000));
    fork.close();
    assertThat(fork.child().waitFor().exitCode()).isZero();
  }

  @Test
  void waitForKeepsFarMoreRepliesThanTheQueueHolds() {
    try (var fork = Puppet.builder().start()) {
      fork.send(COUNT.of(20_000));
      fork.waitFor();
      assertThat(fork.messages().map(Integer::valueOf))
          .isEqualTo(IntStream.range(0, 20_000).boxed().toList());
    }
  }

  @Test
  void waitForThrowsAndLosesNothingWhenRepliesPassTheirLimit() {
    try (var fork = Puppet.builder().maxQueuedBytes(1000).start()) {
      fork.send(COUNT.of(2000));
      assertThatThrownBy(fork::waitFor)
          .hasMessageContainingAll("nobody receives", "maxQueuedBytes");
      assertThat(fork.messages().map(Integer::valueOf))
          .isEqualTo(IntStream.range(0, 2000).boxed().toList());
      assertThat(fork.waitFor().exitCode()).isZero();
    }
  }

  @Test
  void closeLetsTheWorkFinishAndSaysSoWhenItHadToDropReplies(@TempDir Path dir) {
    var fork = Puppet.builder().maxQueuedBytes(1000).start();
    fork.send(COUNT.of(2000));
    fork.send(APPEND.of(dir.resolve("log")));
    assertThatThrownBy(() -> fork.close(Duration.ofHours(1)))
        .hasMessageContaining("close() dropped");
    assertThat(dir.resolve("log")).hasContent("x");
  }

  @Test
  void interruptedWaitForStopsTheForkAndThrows() {
    try (var fork = Puppet.builder().start()) {
      ask(fork, SPIN.now());
      Thread.currentThread().interrupt();
      assertThatThrownBy(fork::waitFor).hasCauseInstanceOf(InterruptedException.class);
      assertThat(Thread.interrupted()).isTrue();
      assertThat(fork.child().isAlive()).isFalse();
    }
  }

  @Test
  void closeTakesNoMessageFromAnotherReader() throws Exception {
    var fork = Puppet.builder().queueCapacity(2).start();
    var reading = new CountDownLatch(1);
    var counted =
        Background.supply(() ->
            fork.messages()
                .filter(message -> {
                  reading.countDown();
                  Await.elapse(Duration.ofMillis(5));
                  return true;
                })
                .count());
    fork.send(COUNT.of(40));
    reading.await();
    fork.close();
    assertThat(counted.join()).isEqualTo(40);
  }

  @Test
  void closeThrowsAFailureThatNobodyHasSeenOnce() {
    var fork = Puppet.builder().start();
    fork.send(THROW.of("unseen"));
    assertThatThrownBy(fork::close).hasMessageContaining("unseen");
    fork.close();
  }

  @Test
  void closeStopsASpinningForkAndItsChildren(Sleepers sleepers) {
    var fork = Puppet.builder().closeTimeout(BRIEF).start();
    ask(fork, SPAWN.of(sleepers.seconds()));
    sleepers.awaitAsleep(1);
    ask(fork, SPIN.now());
    assertThatThrownBy(fork::close).hasMessageContainingAll("still at work", "closeTimeout");
    assertThat(Processes.isAlive(fork.child().pid())).isFalse();
    sleepers.assertGone();
  }

  @Test
  void closeSaysSoWhenMessagesAreLost() {
    var fork = Puppet.builder().closeTimeout(BRIEF).start();
    ask(fork, SPIN.now());
    fork.send(ECHO.now());
    assertThatThrownBy(fork::close).hasMessageContaining("1 of its messages not received");
  }

  @Test
  void stopAbandonsAForkThatIgnoresSigterm() {
    try (var fork = Puppet.builder().command(java -> java.killGrace(BRIEF)).start()) {
      fork.send(HANG_IN_HOOK.now());
      ask(fork, SPIN.now());
      fork.send(ECHO.now());
      fork.stop();
      assertThat(Processes.isAlive(fork.child().pid())).isFalse();
      assertThatThrownBy(fork::receive).isInstanceOf(ChannelClosedException.class);
    }
  }

  @Test
  void closeOnAnInterruptedThreadStopsAtOnce() {
    var fork = Puppet.builder().closeTimeout(Duration.ofHours(1)).start();
    ask(fork, SPIN.now());
    Thread.currentThread().interrupt();
    fork.close();
    assertThat(Thread.interrupted()).isTrue();
    assertThat(Processes.isAlive(fork.child().pid())).isFalse();
  }

  @Test
  void timeoutOfTheCommandHolds() {
    var builder = Puppet.builder().command(java -> java.timeout(Duration.ofSeconds(2)));
    assertThatThrownBy(
            () -> {
              try (var fork = builder.start()) {
                fork.receive();
              }
            })
        .satisfiesAnyOf(
            thrown -> assertThat(thrown).isInstanceOf(ExecTimeoutException.class),
            // On a very busy machine, the time runs out during the start.
            thrown -> assertThat(thrown).hasCauseInstanceOf(ExecTimeoutException.class));
  }

  /** Leaves a fork that spins, has a full queue, and would hang in a shutdown hook. */
  static final class Parent {
    public static void main(String[] args) throws IOException {
      var fork = Puppet.builder().command(java -> java.killGrace(BRIEF)).start();
      fork.send(HANG_IN_HOOK.now());
      ask(fork, SPIN.now());
      IntStream.range(0, 1024).forEach(i -> fork.send(ECHO.of("x".repeat(1000))));
      System.out.println(fork.child().pid());
      System.in.read();
    }
  }

  @Test
  void forkDiesWithAKilledParent() throws Exception {
    try (var parent = Jvm.of(Parent.class).start()) {
      long pid = Long.parseLong(parent.readLine());
      try {
        parent.process().toHandle().destroyForcibly();
        Await.until("the orphan's end", Duration.ofSeconds(2), () -> !Processes.isAlive(pid));
      } finally {
        ProcessHandle.of(pid).ifPresent(ProcessHandle::destroyForcibly);
      }
    }
  }

  @Test
  void forkDoesNotKeepItsParentAlive() throws Exception {
    Processes.awaitDeath(Long.parseLong(Jvm.of(Parent.class).run().get(0)));
  }
}
