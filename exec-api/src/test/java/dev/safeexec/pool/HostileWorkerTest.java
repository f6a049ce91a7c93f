package dev.safeexec.pool;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.safeexec.fork.ForkException;
import dev.safeexec.fork.ForkTimeoutException;
import dev.safeexec.fork.Quick;
import dev.safeexec.internal.base.Times;
import dev.safeexec.internal.ipc.jvm.Endpoint;
import dev.safeexec.internal.ipc.link.Link;
import dev.safeexec.sandbox.Sandbox;
import dev.safeexec.testing.Await;
import dev.safeexec.testing.LeakChecked;
import dev.safeexec.testing.Sandboxes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.function.Consumer;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A worker that breaks the pool's protocol costs its own task, and nothing more. */
@LeakChecked
@Tag("one-engine")
class HostileWorkerTest {
  enum Breach {
    UNKNOWN_KIND,
    GARBLED_EXCEPTION,
    UNDECLARED_PROGRESS,
    STOLEN_TICKETS
  }

  /** Digs the link out of the one object that leads to it, or with true sends progress for ever. */
  static final class Prepare implements ProgressTask<Boolean, Void, String> {
    static Link link;

    @Override
    public Void run(Boolean flood, Consumer<String> progress) throws ReflectiveOperationException {
      var field = progress.getClass().getDeclaredField("pool");
      field.setAccessible(true);
      link = ((Endpoint) field.get(progress)).link();
      while (flood && !Thread.currentThread().isInterrupted()) {
        progress.accept("more");
      }
      return null;
    }
  }

  static final class Misbehave implements Task<Breach, Void> {
    @Override
    public Void run(Breach breach) throws InterruptedException {
      Link link = Prepare.link;
      byte[] junk = {-1, -1, -1, -1, 127};
      switch (breach) {
        case UNKNOWN_KIND -> link.send(200, junk, junk.length, Times.NEVER);
        case GARBLED_EXCEPTION -> {
          link.send(WorkerEntry.THREW, junk, junk.length, Times.NEVER);
          Runtime.getRuntime().halt(1);
        }
        case UNDECLARED_PROGRESS -> link.send(WorkerEntry.PROGRESS, junk, junk.length, Times.NEVER);
        case STOLEN_TICKETS -> {
          // The first three were for this task and the two before it.
          Await.until("the next ticket", () -> new TaskTickets(link.sharedArea()).claim(4));
          Path.of(System.getProperty("stolen")).toFile().mkdir();
        }
      }
      new CountDownLatch(1).await();
      return null;
    }
  }

  private final StoppedClock clock = new StoppedClock();

  @TempDir Path dir;

  private WorkerPool<Chore.Order, String> start() {
    return Chore.pool(1)
        .with(Prepare.class)
        .with(Misbehave.class)
        .taskTimeout(Duration.ofMillis(100))
        .jvmOptions("-Dstolen=" + dir.resolve("stolen"))
        .start(clock);
  }

  @ParameterizedTest
  @EnumSource(value = Breach.class, mode = EnumSource.Mode.EXCLUDE, names = "STOLEN_TICKETS")
  void brokenProtocolFailsTheTaskAndThePoolGoesOn(Breach breach) {
    var pool = start();
    try {
      pool.call(Prepare.class, false);
      assertThatThrownBy(() -> pool.call(Misbehave.class, breach))
          .isInstanceOf(ForkException.class);
      var next = pool.submit(Chore.Act.ECHO.of("next"));
      assertThat(next.join()).isEqualTo("next");
    } finally {
      pool.stop();
    }
  }

  @Test
  void claimingTheNextTicketDoesNotSuspendTheTimeLimit() throws IOException {
    try (var pool = start()) {
      pool.call(Prepare.class, false);
      pool.submit(Chore.Act.AWAIT_FILE.of(dir.resolve("go"))).isDone();
      var thief = pool.submit(Misbehave.class, Breach.STOLEN_TICKETS);
      var victim = pool.submit(Chore.Act.ECHO.now());
      Files.createFile(dir.resolve("go"));
      Await.until("the theft", () -> Files.exists(dir.resolve("stolen")));
      clock.advance(Duration.ofMillis(100));
      assertThatThrownBy(thief::join).hasMessageContaining("before it had answered");
      assertThatThrownBy(victim::join).hasCauseInstanceOf(ForkException.class);
      assertThat(pool.call(Chore.Act.ECHO.of("next"))).isEqualTo("next");
    }
  }

  @Test
  void endlessProgressDoesNotSuspendTheTimeLimit() {
    try (var pool = start()) {
      var heard = new CompletableFuture<String>();
      var flood = pool.submit(Prepare.class, true, heard::complete);
      heard.join();
      clock.advance(Duration.ofMillis(100));
      assertThatThrownBy(flood::join).hasCauseInstanceOf(ForkTimeoutException.class);
    }
  }

  static final class Read implements Task<Path, String> {
    @Override
    public String run(Path file) throws IOException {
      return Files.readString(file);
    }
  }

  @Test
  void everyWorkerOfASandboxedPoolIsConfined() throws IOException {
    Sandboxes.need();
    Path granted = Files.writeString(dir.resolve("granted"), "yes");
    Path withheld = Files.writeString(dir.resolve("withheld"), "no");
    var builder = WorkerPool.of(Read.class).workers(0, 2).recycleAfter(2).jvmOptions(Quick.OPTIONS);
    try (var pool = builder.sandbox(Sandbox.create().read(granted)).start()) {
      for (int worker = 0; worker < 2; worker++) {
        assertThat(pool.call(granted)).isEqualTo("yes");
        assertThatThrownBy(() -> pool.call(withheld)).hasMessageContaining("AccessDenied");
      }
    }
    assertThat(new Read().run(withheld)).isEqualTo("no");
  }
}
