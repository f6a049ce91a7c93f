package dev.safeexec.pool;

import static dev.safeexec.pool.Chore.Act.ECHO;
import static org.assertj.core.api.Assertions.assertThat;

import dev.safeexec.testing.LeakChecked;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Callbacks that block on the pool itself neither deadlock it nor take a thread each. */
@LeakChecked
@Tag("one-engine")
class PoolCallbacksTest {
  private static final int NODES = 2000;

  private final Set<Thread> inside = ConcurrentHashMap.newKeySet();
  private final AtomicInteger mostInside = new AtomicInteger();

  @TempDir Path dir;

  private void crawl(WorkerPool<Chore.Order, String> pool, int node, CountDownLatch left) {
    if (node <= NODES) {
      var _ =
          pool.submit(ECHO.of(node))
              .thenRun(() -> {
                inside.add(Thread.currentThread());
                mostInside.accumulateAndGet(inside.size(), Math::max);
                crawl(pool, 2 * node, left);
                crawl(pool, 2 * node + 1, left);
                inside.remove(Thread.currentThread());
                left.countDown();
              });
    }
  }

  @Test
  void crawlThatOverfillsTheQueueFromCallbacksTakesFewThreads() throws InterruptedException {
    try (var pool = Chore.pool(1).queueCapacity(8).start()) {
      CountDownLatch left = new CountDownLatch(NODES);
      crawl(pool, 1, left);
      left.await();
      assertThat(mostInside.get()).isBetween(1, 64);
    }
  }

  /** Runs the callback after each of many tasks, all attached before the first has ended. */
  private List<String> afterEach(
      WorkerPool<Chore.Order, String> pool, int count, UnaryOperator<String> callback)
      throws IOException {
    Path go = dir.resolve("go" + count);
    var futures =
        IntStream.range(0, count)
            .mapToObj(i -> pool.submit(ECHO.of("a").after(go)).thenApply(callback))
            .toList();
    Files.createFile(go);
    return futures.stream().map(CompletableFuture::join).toList();
  }

  @Test
  void moreCallbacksThanThreadsCanWaitForFurtherTasks() throws IOException {
    try (var pool = Chore.pool(1).start()) {
      assertThat(afterEach(pool, 300, text -> pool.submit(ECHO.of(text + "b")).join()))
          .containsOnly("ab");
      // These wait for a callback that is queued behind them, so the bound has to give way.
      assertThat(
              afterEach(
                  pool, 36, text -> pool.submit(ECHO.of(text)).thenApply(t -> t + "c").join()))
          .containsOnly("ac");
    }
  }
}
