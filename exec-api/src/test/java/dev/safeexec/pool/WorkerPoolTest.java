package dev.safeexec.pool;

import static dev.safeexec.pool.Chore.Act.APPEND;
import static dev.safeexec.pool.Chore.Act.APPEND_AT_CLOSE;
import static dev.safeexec.pool.Chore.Act.AWAIT_FILE;
import static dev.safeexec.pool.Chore.Act.ECHO;
import static dev.safeexec.pool.Chore.Act.HALT;
import static dev.safeexec.pool.Chore.Act.INFLATE;
import static dev.safeexec.pool.Chore.Act.INTERRUPT;
import static dev.safeexec.pool.Chore.Act.PID;
import static dev.safeexec.pool.Chore.Act.RECURSE;
import static dev.safeexec.pool.Chore.Act.SLEEP;
import static dev.safeexec.pool.Chore.Act.SPIN;
import static dev.safeexec.pool.Chore.Act.THROW;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.safeexec.fork.MessageException;
import dev.safeexec.testing.Await;
import dev.safeexec.testing.LeakChecked;
import dev.safeexec.testing.Processes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.RejectedExecutionException;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Queueing and scheduling, which do not depend on the engine. */
@LeakChecked
@Tag("one-engine")
class WorkerPoolTest {
  @TempDir Path dir;

  static final class Length implements Task<List<String>, Integer> {
    @Override
    public Integer run(List<String> words) {
      return words.size();
    }
  }

  static final class Nothing implements Task<Void, Void> {
    @Override
    public Void run(Void none) {
      return null;
    }
  }

  @Test
  void workersAreWarmAndByDefaultLeaveOneCore() {
    try (var pool = WorkerPool.of(Chore.class).start()) {
      List<Long> workers = pool.stats().workers();
      assertThat(workers).hasSize(Math.max(1, Runtime.getRuntime().availableProcessors() - 1));
      assertThat(workers).contains(Long.valueOf(pool.call(PID.now())));
    }
  }

  @Test
  void severalTaskClassesShareThePool() {
    try (var pool = Chore.pool(1).with(Length.class).with(Nothing.class).start()) {
      var words = new ArrayList<>(List.of("a", "b"));
      CompletableFuture<Integer> length = pool.submit(Length.class, words);
      words.clear(); // The task has its own copy.
      assertThat(pool.call(ECHO.of("first"))).isEqualTo("first");
      assertThat(pool.call(Nothing.class, null)).isNull();
      assertThat(length.join()).isEqualTo(2);
    }
  }

  @Test
  void taskClassThatWasNotAddedIsRefused() {
    try (var pool = Chore.pool(1).start()) {
      assertThatThrownBy(() -> pool.call(Length.class, List.of()))
          .isInstanceOf(IllegalArgumentException.class)
          .hasMessageContaining("Length");
    }
  }

  @Test
  void troubleInsideATaskCostsNoWorker() {
    try (var pool = Chore.pool(1).maxMessageSize(1000).start()) {
      String pid = pool.call(PID.now());
      var failed = catchThrowableOfType(TaskFailedException.class, () -> pool.call(THROW.of("no")));
      assertThat(failed).hasMessage("Task Chore threw java.io.IOException: no");
      assertThat(failed.failure().getStackTrace()[0].getClassName()).endsWith("Chore");
      assertThatThrownBy(() -> pool.call(RECURSE.now())).hasMessageContaining("StackOverflowError");
      assertThatThrownBy(() -> pool.call(INFLATE.of(2000))).hasMessageContaining("1000 bytes");
      assertThatThrownBy(() -> pool.call(ECHO.of("x".repeat(2000))))
          .isInstanceOf(MessageException.class);
      pool.call(INTERRUPT.now());
      assertThat(pool.call(SLEEP.of(1))).isEqualTo("1");
      assertThat(pool.call(PID.now())).isEqualTo(pid);
    }
  }

  @Test
  void largeAndSmallTasksMix() {
    try (var pool = Chore.pool(2).start()) {
      var texts =
          IntStream.range(0, 400)
              .mapToObj(i -> (i + " ").repeat(i % 50 == 0 ? 400_000 : i))
              .toList();
      var futures = texts.stream().map(text -> pool.submit(ECHO.of(text))).toList();
      assertThat(futures.stream().map(CompletableFuture::join).toList().equals(texts)).isTrue();
    }
  }

  @Test
  void fullQueueRefusesTrySubmitAndHoldsSubmit() throws Exception {
    try (var pool = Chore.pool(1).queueCapacity(3).start()) {
      Chore.warm(pool);
      var running = pool.submit(AWAIT_FILE.of(dir.resolve("go")));
      Await.until("the dispatch", () -> pool.stats().busy() == 1);
      var queued = IntStream.range(0, 3).mapToObj(i -> pool.submit(ECHO.of(i))).toList();
      assertThat(pool.trySubmit(ECHO.now())).isEmpty();
      assertThat(pool.stats().queued()).isEqualTo(3);
      var submitter = new Thread(() -> pool.call(APPEND.of(dir.resolve("ran"))));
      submitter.start();
      Await.until("the wait", () -> submitter.getState() == Thread.State.WAITING);
      assertThat(pool.stats().queued()).isEqualTo(3);
      Files.createFile(dir.resolve("go"));
      submitter.join();
      assertThat(running).isCompleted();
      assertThat(queued).allMatch(CompletableFuture::isDone);
      assertThat(pool.trySubmit(ECHO.of("room")).orElseThrow().join()).isEqualTo("room");
    }
  }

  @Test
  void shortTasksDoNotWaitBehindALongOne() throws IOException {
    try (var pool = Chore.pool(2).start()) {
      for (int round = 0; round < 5; round++) {
        var futures = new ArrayList<CompletableFuture<String>>();
        IntStream.range(0, 500).forEach(i -> futures.add(pool.submit(ECHO.of(i))));
        var slow = pool.submit(AWAIT_FILE.of(dir.resolve("go" + round)));
        IntStream.range(0, 500).forEach(i -> futures.add(pool.submit(ECHO.of(i))));
        futures.forEach(CompletableFuture::join);
        assertThat(slow).isNotDone();
        Files.createFile(dir.resolve("go" + round));
        slow.join();
      }
    }
  }

  @Test
  void cancelledWaitingTaskNeverRunsAndCostsNoWorker() throws IOException {
    try (var pool = Chore.pool(1).start()) {
      String pid = pool.call(PID.now());
      var running = pool.submit(AWAIT_FILE.of(dir.resolve("go")));
      var waiting = pool.submit(APPEND.of(dir.resolve("ran")));
      assertThat(waiting.cancel(false)).isTrue();
      Files.createFile(dir.resolve("go"));
      running.join();
      assertThat(pool.call(PID.now())).isEqualTo(pid);
      assertThat(dir.resolve("ran")).doesNotExist();
    }
  }

  @Test
  void callbacksMayBlockAndMayUseThePool() throws IOException {
    try (var pool = Chore.pool(1).start()) {
      var outer = pool.submit(ECHO.of(50).after(dir.resolve("first")));
      var nested = outer.thenApply(text -> pool.call(ECHO.of(text + "!")));
      Files.createFile(dir.resolve("first"));
      assertThat(nested.join()).isEqualTo("50!");
      var closed = pool.submit(AWAIT_FILE.of(dir.resolve("second"))).thenRun(pool::close);
      Files.createFile(dir.resolve("second"));
      closed.join();
      assertThat(pool.stats().workers()).isEmpty();
    }
  }

  @Test
  void recyclingStrandsNothingAndClosesTheTask() {
    try (var pool = Chore.pool(1).recycleAfter(20).start()) {
      pool.call(APPEND_AT_CLOSE.of(dir.resolve("closed")));
      var futures = IntStream.range(0, 59).mapToObj(i -> pool.submit(PID.now())).toList();
      var pids = futures.stream().map(CompletableFuture::join).toList();
      assertThat(pids.stream().distinct().map(pid -> pids.stream().filter(pid::equals).count()))
          .containsExactly(19L, 20L, 20L);
      assertThat(dir.resolve("closed")).hasContent("x");
      assertThat(pool.stats().restarts()).isZero();
    }
  }

  @Test
  void closeDrainsAndThenRefuses() {
    var pool = Chore.pool(2).start();
    var futures = IntStream.range(0, 20).mapToObj(i -> pool.submit(SLEEP.of(10))).toList();
    List<Long> workers = pool.stats().workers();
    pool.close();
    assertThat(futures).allSatisfy(future -> assertThat(future).isCompletedWithValue("10"));
    assertThat(workers).noneMatch(Processes::isAlive);
    assertThatThrownBy(() -> pool.call(ECHO.now())).isInstanceOf(RejectedExecutionException.class);
    pool.close();
  }

  @Test
  void statisticsCountEachEndingOnce() throws IOException {
    var clock = new StoppedClock();
    try (var pool = Chore.pool(1).taskTimeout(Duration.ofMillis(100)).start(clock)) {
      var slow = pool.submit(AWAIT_FILE.of(dir.resolve("go")));
      var threw = pool.submit(THROW.now());
      var crashed = pool.submit(HALT.of(1));
      pool.submit(ECHO.now()).cancel(true);
      Await.until("the dispatch", () -> pool.stats().busy() == 1);
      clock.advance(Duration.ofMillis(39));
      Files.createFile(dir.resolve("go"));
      assertThatThrownBy(crashed::join).hasMessageContaining("exit code 1");
      var late = pool.submit(SPIN.of(dir.resolve("spinning")));
      var last = pool.submit(ECHO.now());
      Await.until(
          "the spin", () -> Files.exists(dir.resolve("spinning")) && pool.stats().busy() == 1);
      clock.advance(Duration.ofMillis(102));
      CompletableFuture.allOf(slow, last).join();
      assertThat(List.of(threw, crashed, late)).allMatch(f -> f.isCompletedExceptionally());
      PoolStats stats = pool.stats();
      assertThat(List.of(stats.completed(), stats.failed(), stats.timedOut(), stats.cancelled()))
          .containsExactly(2L, 2L, 1L, 1L);
      assertThat(stats.restarts()).isEqualTo(1);
      assertThat(stats.queued()).isZero();
      assertThat(stats.meanRun()).isEqualTo(Duration.ofMillis(39 / 3));
      assertThat(stats.meanWait()).isEqualTo(Duration.ofMillis((39 + 102) / 3));
    }
  }

  @Test
  void idleWorkersAndThreadsDoNotRun() {
    try (var pool = Chore.pool(1).start()) {
      Chore.warm(pool);
      long worker = pool.stats().workers().get(0);
      Await.until(
          "200 ms without a wake-up",
          () -> {
            List<String> before = activity(worker);
            Await.elapse(Duration.ofMillis(200));
            return before.size() >= 4 && activity(worker).equals(before);
          });
    }
  }

  /** The scheduler's counters for the worker's main thread and the library's threads. */
  private static List<String> activity(long worker) throws IOException {
    var counters = new ArrayList<String>();
    for (long pid : new long[] {worker, ProcessHandle.current().pid()}) {
      try (var threads = Files.list(Path.of("/proc/" + pid + "/task"))) {
        for (Path thread : threads.sorted().toList()) {
          String task = "task/" + thread.getFileName();
          String name = Processes.read(pid, task + "/comm");
          if (name.startsWith("safe-exec-") || (pid == worker && name.startsWith("java"))) {
            counters.add(name + Processes.read(pid, task + "/schedstat"));
          }
        }
      }
    }
    return counters;
  }
}
