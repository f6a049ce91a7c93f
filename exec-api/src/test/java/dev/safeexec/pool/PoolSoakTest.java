package dev.safeexec.pool;

import static org.assertj.core.api.Assertions.assertThat;

import dev.safeexec.command.Command;
import dev.safeexec.fork.ForkExitException;
import dev.safeexec.fork.Quick;
import dev.safeexec.testing.Await;
import dev.safeexec.testing.LeakChecked;
import dev.safeexec.testing.ManualClock;
import dev.safeexec.testing.Sleepers;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/**
 * Set {@code -Dsafeexec.soak.tasks=100000} for the long form. A worker is killed every 500 tasks or
 * so, and the pool is left to shrink every 2,000.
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
      if (id % 200 == 0) {
        // Programs that the task forgets, and that only its worker's end can end.
        new ProcessBuilder("sleep", System.getProperty("sleep")).start();
        return Long.valueOf(Command.of("echo", "" + (long) id * id).run().stdout().trimmed());
      }
      return (long) id * id;
    }
  }

  @Test
  @Timeout(600)
  void everyTaskEndsRightlyAndAtMostOnceWhileWorkersAreKilled(@TempDir Path dir, Sleepers sleepers)
      throws Exception {
    Path log = dir.resolve("starts");
    var random = new Random(20);
    var futures = new ArrayList<CompletableFuture<Long>>();
    int kills = 0;
    var clock = new ManualClock();
    int shrinkings = 0;
    var builder =
        WorkerPool.of(Square.class)
            .workers(1, 3)
            .idleTimeout(Duration.ofHours(1))
            .queueCapacity(200)
            .jvmOptions("-Dsleep=" + sleepers.seconds());
    var pool = builder.jvmOptions(Quick.OPTIONS).jvmOptions("-Dlog=" + log).start(clock);
    try (pool) {
      for (int id = 0; id < TASKS; id++) {
        futures.add(pool.submit(id));
        if (random.nextInt(3000) == 0) {
          futures.get(Math.max(0, id - random.nextInt(250))).cancel(true);
        }
        if (random.nextInt(500) == 0) {
          kills += killOne(pool, random);
        }
        if (id % 2000 == 1999) {
          shrinkings += letShrink(pool, clock) ? 1 : 0;
        }
      }
    }
    sleepers.assertGone();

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
    System.out.printf(
        "%d tasks, %d shrinkings, %d kills, %d lost to them: %s%n",
        TASKS, shrinkings, kills, crashed, stats);
    assertThat(shrinkings).isPositive();
    assertThat(kills).isPositive().isGreaterThanOrEqualTo(crashed);
    assertThat(stats.completed() + stats.failed() + stats.cancelled()).isEqualTo(TASKS);
    assertThat(stats.queued()).isZero();
  }

  /** Waits until one idle worker is left, and returns whether there had been more. */
  private static boolean letShrink(WorkerPool<?, ?> pool, ManualClock clock) {
    Await.until("an empty queue", () -> pool.stats().queued() + pool.stats().busy() == 0);
    boolean grown = pool.stats().workers().size() > 1;
    Await.until(
        "the minimum",
        () -> {
          clock.advance(Duration.ofHours(1));
          return pool.stats().workers().size() == 1;
        });
    return grown;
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
