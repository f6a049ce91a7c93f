package dev.safeexec.pool;

import static dev.safeexec.pool.Chore.Act.APPEND_AT_CLOSE;
import static dev.safeexec.pool.Chore.Act.AWAIT_FILE_AT_CLOSE;
import static dev.safeexec.pool.Chore.Act.ECHO;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.safeexec.fork.ForkException;
import dev.safeexec.fork.ForkExitException;
import dev.safeexec.testing.Await;
import dev.safeexec.testing.Background;
import dev.safeexec.testing.LeakChecked;
import dev.safeexec.testing.Processes;
import dev.safeexec.testing.Waits;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A task object's {@code close} finishes, or the pool's throws. */
@LeakChecked
@Tag("one-engine")
class PoolClosingTest {
  @TempDir Path dir;

  @Test
  @Waits
  void closeOutwaitsASlowTaskObjectThatALimitCutsShortWithAnException() throws IOException {
    var patient = Chore.pool(1).start();
    var limited = Chore.pool(1).start();
    patient.call(AWAIT_FILE_AT_CLOSE.of(dir.resolve("flushed")));
    patient.call(APPEND_AT_CLOSE.of(dir.resolve("saved")));
    limited.call(AWAIT_FILE_AT_CLOSE.of(dir.resolve("never")));
    long worker = limited.stats().workers().get(0);
    var closed = Background.run(patient::close);
    Await.until("the close", () -> Files.exists(dir.resolve("flushed.asked")));

    assertThatThrownBy(() -> limited.close(Duration.ZERO))
        .isInstanceOf(ForkException.class)
        .hasMessageContaining("before it had closed its tasks");

    assertThat(Processes.isAlive(worker)).isFalse();
    Files.createFile(dir.resolve("flushed"));
    closed.join();
    assertThat(dir.resolve("saved")).hasContent("x");
  }

  @Test
  @Waits
  void closeThrowsOnceWhatATaskObjectThrewEvenInAnEarlierWorker() {
    var pool = Chore.pool(1).recycleAfter(1).onEvent(event -> {}).start();
    pool.call(APPEND_AT_CLOSE.of(dir.resolve("no such directory/file")));
    pool.call(ECHO.now());
    assertThatThrownBy(pool::close)
        .isInstanceOf(ForkExitException.class)
        .hasMessageContainingAll("while closing its tasks", "no such directory");
    pool.close();
  }

  @Test
  @Waits
  void stopClosesNothingAndThrowsNothing() {
    try (var pool = Chore.pool(1).start()) {
      pool.call(AWAIT_FILE_AT_CLOSE.of(dir.resolve("never")));
      pool.stop();
      assertThat(dir.resolve("never.asked")).doesNotExist();
    }
  }
}
