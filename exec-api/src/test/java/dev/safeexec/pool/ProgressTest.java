package dev.safeexec.pool;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.safeexec.fork.ForkExitException;
import dev.safeexec.fork.Quick;
import dev.safeexec.testing.Await;
import dev.safeexec.testing.LeakChecked;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@LeakChecked
@Tag("one-engine")
class ProgressTest {
  record Step(int number, String text) {}

  /** Sends some steps, and then returns, throws, halts, or creates a file. */
  record Plan(int steps, String ending) {}

  static final class Counter implements ProgressTask<Plan, String, Step> {
    private Consumer<Step> earlier;

    @Override
    public String run(Plan plan, Consumer<Step> progress) throws Exception {
      IntStream.range(0, plan.steps).forEach(i -> progress.accept(new Step(i, "шаг")));
      switch (plan.ending) {
        case "return" -> earlier = progress;
        case "straggle" -> earlier.accept(new Step(-1, "late"));
        case "halt" -> Runtime.getRuntime().halt(9);
        default -> Files.createFile(Path.of(plan.ending));
      }
      return "done";
    }
  }

  private static WorkerPool<Plan, String> start() {
    return WorkerPool.of(Counter.class)
        .workers(1)
        .queueCapacity(4)
        .jvmOptions(Quick.OPTIONS)
        .start();
  }

  private static List<Step> steps(int count) {
    return IntStream.range(0, count).mapToObj(i -> new Step(i, "шаг")).toList();
  }

  @Test
  void everyMessageArrivesInOrderBeforeTheOutcomeAndOnlyAtItsOwnListener() {
    try (var pool = start()) {
      List<Step> called = new ArrayList<>();
      assertThat(pool.call(Counter.class, new Plan(2000, "return"), called::add)).isEqualTo("done");
      assertThat(called).isEqualTo(steps(2000));

      List<Step> next = new ArrayList<>();
      assertThatThrownBy(pool.submit(Counter.class, new Plan(3, "straggle"), next::add)::join)
          .hasMessageContaining("The task has ended");
      assertThat(next).isEqualTo(steps(3));

      assertThat(pool.call(new Plan(2000, "return"))).as("with no listener").isEqualTo("done");

      List<Step> crashed = new ArrayList<>();
      assertThatThrownBy(() -> pool.call(Counter.class, new Plan(50, "halt"), crashed::add))
          .isInstanceOf(ForkExitException.class);
      assertThat(crashed).isEqualTo(steps(50));
    }
  }

  @Test
  void blockedListenerHoldsItsTaskBackButNotAStop(@TempDir Path dir) {
    Semaphore hearing = new Semaphore(0);
    Path finished = dir.resolve("finished");
    try (var pool = start()) {
      CompletableFuture<String> task =
          pool.submit(
              Counter.class,
              new Plan(5000, finished.toString()),
              step -> hearing.acquireUninterruptibly());
      hearing.release(3000);
      Await.until("the listener to block", () -> hearing.availablePermits() == 0);
      assertThat(finished).doesNotExist();
      pool.stop();
      assertThat(task).isCancelled();
    } finally {
      hearing.release(5000);
    }
  }

  @Test
  void listenerThatThrowsFailsItsTaskAlone() {
    var refusal = new IllegalStateException("enough");
    try (var pool = start()) {
      Consumer<Step> listener =
          step -> {
            throw refusal;
          };
      assertThatThrownBy(
              pool.submit(Counter.class, new Plan(Integer.MAX_VALUE, "return"), listener)::join)
          .hasCause(refusal);
      assertThat(pool.call(new Plan(1, "return"))).isEqualTo("done");
    }
  }
}
