package dev.safeexec.pool;

import static dev.safeexec.pool.Chore.Act.APPEND;
import static dev.safeexec.pool.Chore.Act.ECHO;
import static dev.safeexec.pool.Chore.Act.FILL_HEAP;
import static dev.safeexec.pool.Chore.Act.HALT;
import static dev.safeexec.pool.Chore.Act.PID;
import static dev.safeexec.pool.Chore.Act.SPIN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.safeexec.fork.ForkExitException;
import dev.safeexec.fork.ForkTimeoutException;
import dev.safeexec.testing.Await;
import dev.safeexec.testing.LeakChecked;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** In each test one task misbehaves while others have really been sent ahead to its worker. */
@LeakChecked
class SendAheadTest {
  private static final int AHEAD = 40;

  private final StoppedClock clock = new StoppedClock();
  private WorkerPool<Chore.Order, String> pool;
  private String firstPid;
  private List<CompletableFuture<String>> behind;

  @TempDir Path dir;

  @AfterEach
  void stop() {
    pool.stop();
  }

  /** Starts the order on a pool's one worker, once the others have been sent ahead behind it. */
  private CompletableFuture<String> inFront(
      WorkerPool.Builder<Chore.Order, String> builder, Chore.Order order) throws IOException {
    pool = builder.start(clock);
    firstPid = pool.call(PID.now());
    IntStream.range(0, 8).forEach(i -> pool.call(ECHO.of(i)));
    var gate = pool.submit(ECHO.now().after(dir.resolve("queued")));
    var front = pool.submit(order.after(dir.resolve("sent")));
    behind =
        IntStream.range(0, AHEAD)
            .mapToObj(i -> pool.submit(APPEND.of(dir.resolve("ran"))))
            .toList();
    Files.createFile(dir.resolve("queued"));
    gate.join();
    Await.until("the sending ahead", () -> pool.sentAhead() == AHEAD);
    Files.createFile(dir.resolve("sent"));
    return front;
  }

  private Chore.Order spin() {
    return SPIN.of(dir.resolve("started"));
  }

  private void awaitStart() {
    Await.until("the task's start", () -> dir.resolve("started").toFile().length() > 0);
  }

  private void assertOthersRanOnce() {
    behind.forEach(CompletableFuture::join);
    assertThat(dir.resolve("ran")).hasContent("x".repeat(AHEAD));
  }

  @Test
  void crashFailsOnlyItsOwnTask() throws IOException {
    assertThatThrownBy(inFront(Chore.pool(1), HALT.of(3))::join)
        .cause()
        .isInstanceOf(ForkExitException.class)
        .hasMessageContaining("exit code 3 during task Chore");
    assertOthersRanOnce();
  }

  @Test
  @Tag("one-engine")
  void fullHeapFailsOnlyItsOwnTask() throws IOException {
    var builder = Chore.pool(1).heap(16 << 20);
    assertThatThrownBy(inFront(builder, FILL_HEAP.now())::join)
        .hasMessageContaining("OutOfMemoryError");
    assertOthersRanOnce();
    assertThat(pool.call(PID.now())).isNotEqualTo(firstPid);
  }

  @Test
  void killedTaskIsNeverRunAgain() throws IOException {
    var doomed = inFront(Chore.pool(1), spin());
    awaitStart();
    ProcessHandle.of(pool.stats().workers().get(0)).orElseThrow().destroyForcibly();
    assertThatThrownBy(doomed::join).hasCauseInstanceOf(ForkExitException.class);
    assertOthersRanOnce();
    assertThat(dir.resolve("started")).hasContent("x");
  }

  @Test
  @Tag("one-engine")
  void timeoutFailsOnlyItsOwnTask() throws IOException {
    var doomed = inFront(Chore.pool(1).taskTimeout(Duration.ofMillis(100)), spin());
    awaitStart();
    clock.advance(Duration.ofMillis(100));
    assertThatThrownBy(doomed::join).hasCauseInstanceOf(ForkTimeoutException.class);
    assertOthersRanOnce();
  }

  @Test
  @Tag("one-engine")
  void tasksBehindALongOneAreTakenBackForAnotherWorker() throws IOException {
    var slow = inFront(Chore.pool(1).workers(1, 2), spin());
    awaitStart();
    clock.advance(Duration.ofMillis(3));
    assertOthersRanOnce();
    assertThat(slow).isNotDone();
  }

  @Test
  @Tag("one-engine")
  void cancelledTaskThatWasSentAheadNeverRunsAndCostsNoWorker() throws IOException {
    var front = inFront(Chore.pool(1), Chore.Act.AWAIT_FILE.of(dir.resolve("go")));
    List<Long> workers = pool.stats().workers();
    behind.get(3).cancel(true);
    Await.until("the taking back", () -> pool.sentAhead() == 0);
    Files.createFile(dir.resolve("go"));
    front.join();
    pool.call(ECHO.now());
    assertThat(dir.resolve("ran")).hasContent("x".repeat(AHEAD - 1));
    assertThat(pool.stats().workers()).isEqualTo(workers);
  }
}
