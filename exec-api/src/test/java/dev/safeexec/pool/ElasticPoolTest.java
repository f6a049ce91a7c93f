package dev.safeexec.pool;

import static dev.safeexec.pool.Chore.Act.APPEND_AT_CLOSE;
import static dev.safeexec.pool.Chore.Act.ECHO;
import static dev.safeexec.pool.Chore.Act.HALT;
import static dev.safeexec.pool.Chore.Act.PID;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.safeexec.testing.Await;
import dev.safeexec.testing.LeakChecked;
import dev.safeexec.testing.Processes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@LeakChecked
@Tag("one-engine")
class ElasticPoolTest {
  private static final Duration IDLE = Duration.ofHours(1);

  private final StoppedClock clock = new StoppedClock();
  private final List<PoolEvent> events = new CopyOnWriteArrayList<>();

  @TempDir Path dir;

  private WorkerPool<Chore.Order, String> start(int min, int max) {
    return Chore.pool(1).workers(min, max).idleTimeout(IDLE).onEvent(events::add).start(clock);
  }

  private <E> List<E> eventsOf(Class<E> type) {
    return events.stream().filter(type::isInstance).map(type::cast).toList();
  }

  /**
   * A worker becomes idle just after its last future completes, so the clock moves on meanwhile.
   */
  private void letWorkersExit(int count) {
    Await.until(
        "idle workers to exit",
        () -> {
          clock.advance(IDLE);
          return eventsOf(PoolEvent.Exited.class).size() == count;
        });
  }

  @Test
  void growsToItsMaximumWhileTasksWaitAndShrinksToItsMinimum() throws IOException {
    try (var pool = start(1, 3)) {
      assertThat(pool.stats().workers()).hasSize(1);
      var tasks =
          IntStream.range(0, 5)
              .mapToObj(i -> pool.submit(PID.now().after(dir.resolve("go"))))
              .toList();
      Await.until("three busy workers", () -> pool.stats().busy() == 3);
      Files.createFile(dir.resolve("go"));
      List<Long> used =
          tasks.stream().map(CompletableFuture::join).map(Long::valueOf).distinct().toList();
      assertThat(used).hasSize(3).allMatch(Processes::isAlive);

      letWorkersExit(2);

      assertThat(used).filteredOn(Processes::isAlive).isEqualTo(pool.stats().workers()).hasSize(1);
      assertThat(pool.stats().restarts()).isZero();
    }
    assertThat(eventsOf(PoolEvent.Started.class)).hasSize(3);
    assertThat(eventsOf(PoolEvent.Exited.class))
        .hasSize(3)
        .allMatch(exit -> exit.requested() && exit.exitCode() == 0 && exit.failure().isEmpty());
  }

  @Test
  void shrinksToNothingClosingItsTasksAndComesBackEvenForAClose() {
    CompletableFuture<String> last;
    try (var pool = start(0, 2)) {
      pool.call(APPEND_AT_CLOSE.of(dir.resolve("closed")));
      letWorkersExit(1);
      assertThat(dir.resolve("closed")).hasContent("x");
      assertThat(pool.stats().workers()).isEmpty();
      last = pool.submit(ECHO.of("back"));
    }
    assertThat(last).isCompletedWithValue("back");
    assertThat(eventsOf(PoolEvent.Started.class)).as("one worker for one task").hasSize(2);
  }

  @Test
  void eventsTellOfACrashAndOfTheReplacement() {
    try (var pool = start(1, 1)) {
      assertThatThrownBy(() -> pool.call(HALT.of(7))).hasMessageContaining("exit code 7");
      pool.call(ECHO.now());
    }
    assertThat(events)
        .extracting(event -> event.getClass().getSimpleName() + event.worker())
        .containsExactly("Started1", "Ready1", "Exited1", "Started1", "Ready1", "Exited1");
    PoolEvent.Exited crash = eventsOf(PoolEvent.Exited.class).get(0);
    assertThat(List.of(crash.exitCode(), crash.requested())).containsExactly(7, false);
    assertThat(crash.failure()).isPresent();
  }

  @Test
  void impossibleSizesAreRefused() {
    assertThatIllegalArgumentException().isThrownBy(() -> Chore.pool(1).workers(3, 2));
    assertThatIllegalArgumentException().isThrownBy(() -> Chore.pool(1).workers(0, 0));
    assertThatIllegalArgumentException().isThrownBy(() -> Chore.pool(1).workers(-1, 2));
  }
}
