package dev.safeexec.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.safeexec.command.Captured;
import dev.safeexec.command.Child;
import dev.safeexec.command.Command;
import dev.safeexec.command.EngineInfo.Guarantee;
import dev.safeexec.command.Leftovers;
import dev.safeexec.command.Result;
import dev.safeexec.testing.Await;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class LeftoversContractTest extends Scene {
  /** Returns a child that exits once it has started a process with those steps. */
  private Command leaving(String how, String... steps) {
    return actor("out=head", how, "enter=leftover").args(steps).args("end", "await=leftover");
  }

  /** On Windows the JDK leaves them open too. */
  private static void assumePipesOutliveTheChild() {
    if (!WINDOWS) {
      assume(Guarantee.OUTPUT_AFTER_EXIT);
    }
  }

  @Test
  void aLeftoverIsLeftAloneEvenByALaterStop() throws IOException {
    Child child = leaving("startQuiet", "await=go", "touch=answer").spawn();
    child.waitFor();
    child.stop();
    touch("go");
    await("answer");
  }

  @Test
  void aLeftoverMayGoOnWritingToThePipe() throws IOException {
    assumePipesOutliveTheChild();
    Result result =
        leaving("start", "await=go", "count=50000", "touch=written")
            .leftovers(Leftovers.KEEP)
            .run();
    assertThat(result.stdout().text()).isEqualTo("head\n");
    touch("go");
    await("written");
  }

  @Test
  void partOfTheOutputNeverPassesForTheWhole() {
    assumePipesOutliveTheChild();
    Captured stdout = leaving("start", "hang").run().stdout();
    assertThatThrownBy(stdout::text).hasMessageContainingAll("STOP", "WAIT", "KEEP");
    assertThat(stdout.tail()).isEqualTo("head\n");
  }

  @Test
  void stopEndsLeftovers() {
    assertThat(leaving("start", "hang").leftovers(Leftovers.STOP).run().stdout().text())
        .isEqualTo("head\n");
    awaitGone("leftover");
  }

  @Test
  void waitWaitsForThem() throws IOException {
    CompletableFuture<Result> run =
        actor("enter=child", "startQuiet", "enter=leftover", "await=go", "touch=done", "end")
            .leftovers(Leftovers.WAIT)
            .runAsync();
    await("leftover");
    awaitGone("child");
    Await.elapse(Duration.ofMillis(300));
    assertThat(run).isNotDone();
    touch("go");
    run.join();
    assertThat(file("done")).exists();
  }

  @Test
  void aStopDuringThatWaitEndsThem() {
    Child child =
        actor("enter=child", "startQuiet", "enter=leftover", "hang", "end")
            .leftovers(Leftovers.WAIT)
            .spawn();
    await("leftover");
    awaitGone("child");
    child.stop();
    awaitGone("leftover");
  }
}
