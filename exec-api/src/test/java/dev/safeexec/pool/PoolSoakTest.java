package dev.safeexec.pool;

import static org.assertj.core.api.Assertions.assertThat;

import dev.safeexec.fork.ForkExitException;
import dev.safeexec.fork.Quick;
import dev.safeexec.testing.Await;
import dev.safeexec.testing.LeakChecked;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/**
 * Set {@code -Dsafeexec.soak.tasks=100000} for the long form. A worker is killed every 500 tasks or
 * so.
 */
@LeakChecked
class PoolSoakTest {
  private static final int TASKS = Integer.getInteger("safeexec.soak.tasks", 6000);

  /** Writes down that it started, where the record survives a kill. */
  static final class Square implements Task<Integer, Long> {
    private final FileOutputStream starts = new FileOutputStream(System.getProperty("log"), true);

    Square() throws IOException {}

    @Override
    public Long run(Integer id) throws IOException {
      starts.write(ByteBuffer.allocate(Integer.BYTES).putInt(id).array());
      return (long) id * id;
    }
  }

  @Test
  @Timeout(600)
  void everyTaskEndsRightlyAndAtMostOnceWhileWorkersAreKilled(@TempDir Path dir) throws Exception {
    Path log = dir.resolve("starts");
    var random = new Random(20);
    var futures = new ArrayList<CompletableFuture<Long>>();
    int kills = 0;
    var builder = WorkerPool.of(Square.class).workers(3).queueCapacity(200);
    var pool = builder.jvmOptions(Quick.OPTIONS).jvmOptions("-Dlog=" + log).start();
    try (pool) {
      for (int id = 0; id < TASKS; id++) {
        futures.add(pool.submit(id));
        if (random.nextInt(3000) == 0) {
          futures.get(Math.max(0, id - random.nextInt(250))).cancel(true);
        }
        if (random.nextInt(500) == 0) {
          kills += killOne(pool, random);
        }
      }
      Await.until("full strength", () -> pool.stats().workers().size() == 3);
    }

    int[] starts = new int[TASKS];
    for (var ids = ByteBuffer.wrap(Files.readAllBytes(log)); ids.hasRemaining(); ) {
      starts[ids.getInt()]++;
    }
    int crashed = 0;
    for (int id = 0; id < TASKS; id++) {
      CompletableFuture<Long> future = futures.get(id);
      assertThat(future).isDone();
      assertThat(starts[id]).isLessThanOrEqualTo(1);
      if (!future.isCompletedExceptionally()) {
        assertThat(future.join()).isEqualTo((long) id * id);
        assertThat(starts[id]).isOne();
      } else if (!future.isCancelled()) {
        assertThat(future.handle((value, e) -> e).join()).isInstanceOf(ForkExitException.class);
        crashed++;
      }
    }
    PoolStats stats = pool.stats();
    System.out.printf("%d tasks, %d kills, %d lost to them: %s%n", TASKS, kills, crashed, stats);
    assertThat(kills).isPositive().isGreaterThanOrEqualTo(crashed);
    assertThat(stats.completed() + stats.failed() + stats.cancelled()).isEqualTo(TASKS);
    assertThat(stats.queued()).isZero();
  }

  private static int killOne(WorkerPool<?, ?> pool, Random random) {
    List<Long> workers = pool.stats().workers();
    if (workers.isEmpty()) {
      return 0;
    }
    var victim = ProcessHandle.of(workers.get(random.nextInt(workers.size())));
    return victim.map(ProcessHandle::destroyForcibly).orElse(false) ? 1 : 0;
  }
}
