package dev.safeexec.command;

import static dev.safeexec.command.Fixtures.causeOf;
import static dev.safeexec.command.Fixtures.tree;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.safeexec.Exec;
import dev.safeexec.testing.Await;
import dev.safeexec.testing.LeakChecked;
import dev.safeexec.testing.Resources;
import dev.safeexec.testing.Sleepers;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Children cost few threads, and the caller's code never holds up another child. */
@LeakChecked
class ThreadsTest {
  @LinuxEngineOnly
  @Test
  void fiveHundredLiveChildrenAddAtMostFourThreads(Sleepers sleepers) {
    var threads = ManagementFactory.getThreadMXBean();
    int before = threads.getThreadCount();
    Command sleep = Command.of("sleep", sleepers.seconds()).timeout(ofSeconds(100));
    var futures = Stream.generate(sleep::runAsync).limit(500).toList();
    try {
      sleepers.awaitAsleep(500);
      assertThat(threads.getThreadCount() - before).isLessThanOrEqualTo(4);
    } finally {
      futures.forEach(future -> future.cancel(true));
    }
  }

  @Test
  void everyThreadOfTheLibraryIsADaemon(Sleepers sleepers) {
    var seen = new CompletableFuture<Thread>();
    Sink sink = Sink.lines(line -> seen.complete(Thread.currentThread()));
    try (Child child = tree(sleepers).stdout(sink).spawn()) {
      assertThat(seen.join().getName()).as("serving %s", child).startsWith("safe-exec-");
      assertThat(Resources.libraryThreads()).allMatch(Thread::isDaemon);
    }
  }

  @Test
  void runAsyncReturnsWhileTheChildRuns(Sleepers sleepers) {
    CompletableFuture<Result> future = Command.of("sleep", sleepers.seconds()).runAsync();
    sleepers.awaitAsleep(1);
    assertThat(future).isNotDone();
    sleepers.kill();
    causeOf(ExitException.class, future);
  }

  @Test
  void blockedConsumersAndCallbacksHoldUpNoOtherChild() throws InterruptedException {
    int each = 6;
    var blocked = new CountDownLatch(2 * each);
    var release = new CompletableFuture<Void>();
    Thread tester = Thread.currentThread();
    Runnable block =
        () -> {
          blocked.countDown();
          if (Thread.currentThread() != tester) {
            release.join();
          }
        };
    var futures = new ArrayList<CompletableFuture<?>>();
    try {
      for (int i = 0; i < each; i++) {
        futures.add(Command.of("echo").stdout(Sink.lines(line -> block.run())).runAsync());
        futures.add(Command.of("sleep", "0.05").runAsync().thenRun(block));
      }
      blocked.await();
      assertThat(Command.of("echo", "free").runAsync().join().stdout().trimmed()).isEqualTo("free");
    } finally {
      release.complete(null);
    }
    futures.forEach(CompletableFuture::join);
  }

  @Test
  void aCallbackMayWaitForAnotherChild() {
    var chained =
        Command.of("sleep", "0.02")
            .runAsync()
            .thenApply(first -> Command.of("echo", "second").runAsync().join());
    assertThat(chained.join().stdout().trimmed()).isEqualTo("second");
  }

  @Test
  void waitingOnVirtualThreadsKeepsNoCarrier(Sleepers sleepers) throws Exception {
    int waiters = 3 * (Runtime.getRuntime().availableProcessors() + 1);
    Command sleep = Command.of("sleep", sleepers.seconds());
    List<Callable<?>> waits =
        List.of(
            sleep::run,
            () -> sleep.spawn().waitFor(),
            () -> sleep.spawn().stdout().lines().count());
    ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor();
    try {
      var futures = new ArrayList<Future<?>>();
      for (int i = 0; i < waiters; i++) {
        futures.add(threads.submit(waits.get(i % waits.size())));
      }
      sleepers.awaitAsleep(waiters);
      assertThat(threads.submit(() -> Exec.file("echo", "free")).get().stdout().trimmed())
          .isEqualTo("free");
      threads.shutdownNow();
      futures.forEach(future -> causeOf(ExecCancelledException.class, future));
      sleepers.assertGone();
    } finally {
      threads.shutdownNow();
    }
  }

  @Test
  void virtualThreadsEachGetTheirOwnOutput() throws Exception {
    ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor();
    try {
      var futures = new ArrayList<Future<String>>();
      for (int i = 0; i < 90; i++) {
        Command cat = Command.of("cat").stdin(Source.text((i + ",").repeat(30_000)));
        Way way = Way.inTurn(i);
        futures.add(threads.submit(() -> way.finish(cat).stdout().text()));
      }
      for (int i = 0; i < futures.size(); i++) {
        assertThat(futures.get(i).get().equals((i + ",").repeat(30_000))).as("run %d", i).isTrue();
      }
    } finally {
      threads.shutdownNow();
    }
  }

  @Test
  void childrenStillRunAfterTheThreadsWentIdle() {
    assertThat(Command.of("true").runAsync().join().exitCode()).isZero();
    Await.empty("busy threads", Await.PATIENCE, Resources::libraryThreads);
    assertThrows(
        ExecTimeoutException.class,
        () -> Way.RUN_ASYNC.finish(Command.of("sleep", "100").timeout(ofMillis(10))));
  }
}
