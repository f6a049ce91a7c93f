package dev.safeexec.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.safeexec.Exec;
import dev.safeexec.command.Command;
import dev.safeexec.command.StartException;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Which fakes serve which thread. */
@Timeout(60)
class ThreadsTest {
  private static final String PROGRAM = "no-such-program-anywhere";

  @AutoClose("shutdown")
  private final ExecutorService older = Executors.newSingleThreadExecutor();

  @BeforeEach
  void startTheOlderThread() throws Exception {
    older.submit(() -> {}).get();
  }

  /** Returns the fake's text, or "real" if the real engine looked for the program. */
  private static String servedBy() {
    try {
      return Exec.file(PROGRAM).stdout().text();
    } catch (StartException e) {
      return "real";
    }
  }

  private static FakePrograms open(String name) {
    FakePrograms programs = FakePrograms.open();
    programs.on(PROGRAM).stdout(name);
    return programs;
  }

  private static <T> FutureTask<T> onNewThread(Callable<T> task) {
    var future = new FutureTask<>(task);
    new Thread(future).start();
    return future;
  }

  @Test
  void twoTestsWithDifferentFakesRunInParallel() throws Exception {
    var together = new CyclicBarrier(2);
    var first = onNewThread(() -> runsAlongside("first", together));
    var second = onNewThread(() -> runsAlongside("second", together));
    assertThat(first.get()).isEqualTo(400);
    assertThat(second.get()).isEqualTo(400);
  }

  private static int runsAlongside(String name, CyclicBarrier together) throws Exception {
    try (FakePrograms programs = open(name)) {
      for (int i = 0; i < 200; i++) {
        together.await();
        assertThat(servedBy()).isEqualTo(name);
        assertThat(onNewThread(ThreadsTest::servedBy).get()).isEqualTo(name);
      }
      together.await();
      return programs.calls().size();
    }
  }

  @Test
  void theOnlyOpenFakeServesAnOlderThreadToo() throws Exception {
    try (var _ = open("only")) {
      assertThat(older.submit(ThreadsTest::servedBy).get()).isEqualTo("only");
    }
    assertThat(older.submit(ThreadsTest::servedBy).get()).isEqualTo("real");
    assertThat(servedBy()).isEqualTo("real");
  }

  @Test
  void amongSeveralAThreadOfNoneStartsNothingUnlessTheCommandNamesItsFake() throws Exception {
    try (var outer = open("outer");
        var _ = open("inner")) {
      assertThatThrownBy(older.submit(ThreadsTest::servedBy)::get)
          .cause()
          .isInstanceOf(AssertionError.class)
          .hasMessageContaining("belongs to none");
      Command named = outer.command(PROGRAM).env("A", "b");
      assertThat(older.submit(() -> named.run().stdout().text()).get()).isEqualTo("outer");
      assertThat(named.run().stdout().text()).isEqualTo("outer");
    }
  }

  @Test
  void theCommonPoolBelongsToNoTestEvenIfOneStartedIt() {
    try (var _ = open("outer");
        var alsoUnused = open("inner")) {
      var served = new CompletableFuture<String>();
      ForkJoinPool.commonPool()
          .execute(() -> served.completeAsync(ThreadsTest::servedBy, Runnable::run));
      assertThatThrownBy(served::join).hasMessageContaining("belongs to none");
    }
  }

  @Test
  void scopesNestAndRealOptsOut() throws Exception {
    try (var _ = open("outer")) {
      try (var alsoUnused = open("inner")) {
        assertThat(servedBy()).isEqualTo("inner");
        try (var real = FakePrograms.real()) {
          assertThat(servedBy()).isEqualTo("real");
          assertThat(onNewThread(ThreadsTest::servedBy).get()).isEqualTo("real");
        }
        assertThat(servedBy()).isEqualTo("inner");
      }
      assertThat(servedBy()).isEqualTo("outer");
    }
  }

  @Test
  void aThreadThatOutlivesItsFakeIsServedByTheNextOne() throws Exception {
    ExecutorService pool = Executors.newSingleThreadExecutor();
    try {
      for (String name : new String[] {"first", "second"}) {
        try (var _ = open(name)) {
          assertThat(pool.submit(ThreadsTest::servedBy).get()).isEqualTo(name);
        }
      }
    } finally {
      pool.shutdown();
    }
  }
}
