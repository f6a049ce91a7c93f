package dev.safeexec.pool;

import static dev.safeexec.pool.Chore.Act.ECHO;
import static dev.safeexec.pool.Chore.Act.HALT;
import static dev.safeexec.pool.Chore.Act.PID;
import static dev.safeexec.pool.Chore.Act.SLEEP;
import static dev.safeexec.pool.Chore.Act.SPIN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.safeexec.command.Sink;
import dev.safeexec.fork.ForkExitException;
import dev.safeexec.fork.ForkTimeoutException;
import dev.safeexec.fork.Frozen;
import dev.safeexec.fork.SharedMemory;
import dev.safeexec.testing.Await;
import dev.safeexec.testing.Background;
import dev.safeexec.testing.Jvm;
import dev.safeexec.testing.LeakChecked;
import dev.safeexec.testing.Processes;
import dev.safeexec.testing.Sleepers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@LeakChecked
class WorkerFailureTest {
  @TempDir Path dir;

  private void awaitStart() {
    Await.until("the task's start", () -> dir.resolve("started").toFile().length() > 0);
  }

  @Test
  void timeoutCountsFromDispatchAndCostsOnlyThatWorker() throws IOException {
    var clock = new StoppedClock();
    try (var pool = Chore.pool(2).taskTimeout(Duration.ofMillis(100)).start(clock)) {
      List<Long> before = pool.stats().workers();
      var spinning = pool.submit(SPIN.of(dir.resolve("started")));
      awaitStart();
      Await.until("the dispatch", () -> pool.stats().busy() == 1);
      clock.advance(Duration.ofMillis(50));
      var first = pool.submit(ECHO.of("first").after(dir.resolve("go")));
      var patient = pool.submit(ECHO.of("patient").after(dir.resolve("go on")));
      Await.until("the dispatch", () -> pool.stats().busy() == 2);
      clock.advance(Duration.ofMillis(60));
      assertThatThrownBy(spinning::join)
          .cause()
          .isInstanceOf(ForkTimeoutException.class)
          .hasMessageContaining("more than 100 ms");
      assertThat(before.stream().filter(Processes::isAlive)).hasSize(1);
      Files.createFile(dir.resolve("go"));
      assertThat(first.join()).isEqualTo("first");
      clock.advance(Duration.ofMillis(60)); // It is now 120 ms since its submission.
      Files.createFile(dir.resolve("go on"));
      assertThat(patient.join()).isEqualTo("patient");
    }
  }

  @Test
  void crashIsReportedAndEndsTheProgramsOfItsTaskEvenOneThatStillPrints(Sleepers sleepers) {
    try (var pool = Chore.pool(1).command(jvm -> jvm.stderr(Sink.discard())).start()) {
      pool.call(Chore.Act.START_SLEEPER.of(sleepers.seconds()));
      sleepers.awaitAsleep(1);
      assertThatThrownBy(() -> pool.call(Chore.Act.LEAVE_TALKER.of(sleepers.seconds())))
          .isInstanceOf(ForkExitException.class);
      sleepers.assertGone();
      assertThat(pool.call(ECHO.of("next"))).isEqualTo("next");
    }
  }

  static final class Large implements Task<Path, byte[]> {
    @Override
    public byte[] run(Path go) throws IOException {
      Files.writeString(go.resolveSibling("started"), "x");
      Await.until("the signal", () -> Files.exists(go));
      return new byte[5_000_000];
    }
  }

  @Test
  @Tag("one-engine")
  void pauseOfTheParentIsNoTimeout() throws IOException {
    var clock = new StoppedClock();
    try (var pool =
        Chore.pool(1).with(Large.class).taskTimeout(Duration.ofMillis(40)).start(clock)) {
      var large = pool.submit(Large.class, dir.resolve("go"));
      awaitStart();
      Await.until("the dispatch", () -> pool.stats().busy() == 1);
      clock.advanceAndAwaitReading(Duration.ofHours(1));
      Files.createFile(dir.resolve("go"));
      assertThat(large.join()).hasSize(5_000_000);
    }
  }

  @Test
  void timeoutHoldsWhileSendingToAFrozenWorker() {
    try (var pool = Chore.pool(1).taskTimeout(Duration.ofMillis(500)).start()) {
      long worker = Frozen.freeze(pool.stats().workers().get(0));
      assertThatThrownBy(() -> pool.call(ECHO.of("x".repeat(20_000_000))))
          .isInstanceOf(ForkTimeoutException.class);
      assertThat(Processes.isAlive(worker)).isFalse();
    }
  }

  static final class Peek implements Task<SharedMemory, Integer> {
    @Override
    public Integer run(SharedMemory memory) {
      try (memory) {
        return memory.getInt(0);
      }
    }
  }

  @Test
  void memoryThatAFrozenWorkerNeverTookGoesToItsSuccessor(Sleepers sleepers) {
    var builder = Chore.pool(1).with(Peek.class).taskTimeout(Duration.ofSeconds(2));
    try (var pool = builder.start(new StoppedClock());
        var memory = SharedMemory.allocate(8)) {
      memory.putInt(0, 7);
      pool.call(Chore.Act.START_SLEEPER.of(sleepers.seconds()));
      sleepers.awaitAsleep(1);
      long worker = Frozen.freeze(pool.stats().workers().get(0));
      assertThat(pool.call(Peek.class, memory.transfer())).isEqualTo(7);
      assertThat(Processes.isAlive(worker)).isFalse();
      sleepers.assertGone();
    }
  }

  @Test
  void cancellingARunningTaskStopsItAndStrandsNothing() {
    try (var pool = Chore.pool(1).start()) {
      long worker = pool.stats().workers().get(0);
      var running = pool.submit(SPIN.of(dir.resolve("started")));
      var next = pool.submit(ECHO.of("next"));
      awaitStart();
      running.cancel(true);
      assertThat(next.join()).isEqualTo("next");
      assertThat(Processes.isAlive(worker)).isFalse();

      var abandoned = pool.submit(SPIN.now()).orTimeout(100, TimeUnit.MILLISECONDS);
      assertThat(pool.call(ECHO.of("after"))).isEqualTo("after");
      assertThat(abandoned).isCompletedExceptionally();
    }
  }

  @Test
  void interruptOfACallStopsItsTask() {
    try (var pool = Chore.pool(1).start()) {
      long worker = pool.stats().workers().get(0);
      Thread caller = Thread.currentThread();
      var interrupter =
          Background.run(() -> {
            awaitStart();
            caller.interrupt();
          });
      assertThatThrownBy(() -> pool.call(SPIN.of(dir.resolve("started"))))
          .hasCauseInstanceOf(InterruptedException.class);
      assertThat(Thread.interrupted()).isTrue();
      interrupter.join();
      assertThat(Processes.isAlive(worker)).isFalse();
      assertThat(pool.call(ECHO.of("next"))).isEqualTo("next");
    }
  }

  @Test
  void workerThatDiesIdleIsReplacedAndFailsNoTask() {
    try (var pool = Chore.pool(1).start()) {
      long worker = Frozen.freeze(pool.stats().workers().get(0));
      var neverStarted = pool.submit(PID.now());
      Await.until("the dispatch", () -> pool.stats().busy() == 1);
      ProcessHandle.of(worker).orElseThrow().destroyForcibly();
      long second = Long.parseLong(neverStarted.join());
      assertThat(second).isNotEqualTo(worker);

      ProcessHandle.of(second).orElseThrow().destroyForcibly();
      Await.until("a third", () -> pool.stats().workers().stream().anyMatch(p -> p != second));
    }
  }

  @Test
  void crashingInputsNeverSpendTheBudget() {
    try (var pool = Chore.pool(1).restartBudget(1, Duration.ofHours(1)).start()) {
      for (int i = 0; i < 3; i++) {
        assertThatThrownBy(() -> pool.call(HALT.of(0))).isInstanceOf(ForkExitException.class);
      }
      assertThat(pool.call(ECHO.of("alive"))).isEqualTo("alive");
    }
  }

  @Test
  void poolThatCannotStartThrowsAndLeavesNothing() {
    assertThatThrownBy(Chore.pool(2).jvmOptions("-Dpoison=" + dir)::start)
        .hasMessageContaining("poisoned");
  }

  @Test
  void spentBudgetFailsWaitingTasksUntilTheWindowMovesOn() throws IOException {
    Path poison = dir.resolve("poison");
    var builder = Chore.pool(1).jvmOptions("-Dpoison=" + poison);
    var clock = new StoppedClock();
    try (var pool = builder.restartBudget(1, Duration.ofSeconds(3)).start(clock)) {
      Files.createFile(poison);
      var crash = pool.submit(HALT.of(1));
      var waiting = pool.submit(ECHO.now());
      Await.until("the back-off", () -> pool.stats().restarts() == 2);
      clock.advance(Duration.ofSeconds(1));
      assertThatThrownBy(waiting::join)
          .hasMessageContainingAll("has no workers", "1 restarts within 3 s", "poisoned");
      assertThat(crash).isCompletedExceptionally();
      Files.delete(poison);
      assertThatThrownBy(() -> pool.call(ECHO.now())).hasMessageContaining("has no workers");
      clock.advance(Duration.ofSeconds(2));
      assertThat(pool.call(ECHO.of("back"))).isEqualTo("back");
    }
  }

  @Test
  void closeWithALimitCancelsWhatRemains() {
    var pool = Chore.pool(1).start();
    long worker = pool.stats().workers().get(0);
    var futures = List.of(pool.submit(SPIN.of(dir.resolve("started"))), pool.submit(ECHO.now()));
    awaitStart();
    pool.close(Duration.ofMillis(50));
    assertThat(futures).allMatch(CompletableFuture::isCancelled);
    assertThat(Processes.isAlive(worker)).isFalse();
  }

  /** Leaves one worker spinning, or with "hook" closes the pool from a shutdown hook. */
  static final class Owner {
    public static void main(String[] args) throws IOException {
      var pool = Chore.pool(2).start();
      boolean hook = args.length > 0;
      var task = pool.submit(hook ? SLEEP.of(300) : SPIN.now());
      if (hook) {
        Runnable drain =
            () -> {
              pool.close();
              System.out.println(task.join());
            };
        Runtime.getRuntime().addShutdownHook(new Thread(drain));
      }
      pool.stats().workers().forEach(System.out::println);
      System.in.read();
    }
  }

  @Test
  void workersDieWithAKilledParent() throws Exception {
    try (var parent = Jvm.of(Owner.class).start()) {
      var workers = List.of(Long.valueOf(parent.readLine()), Long.valueOf(parent.readLine()));
      try {
        parent.process().toHandle().destroyForcibly();
        Await.empty(
            "orphans", Await.PATIENCE, () -> workers.stream().filter(Processes::isAlive).toList());
      } finally {
        workers.forEach(pid -> ProcessHandle.of(pid).ifPresent(ProcessHandle::destroyForcibly));
      }
    }
  }

  @Test
  void shutdownHookCanDrainThePool() throws Exception {
    assertThat(Jvm.of(Owner.class).run("hook")).hasSize(3).endsWith("300");
  }
}
