package dev.safeexec.command;

import static dev.safeexec.command.Command.shell;
import static org.assertj.core.api.Assertions.assertThat;

import dev.safeexec.testing.Await;
import dev.safeexec.testing.Jvm;
import dev.safeexec.testing.LeakChecked;
import dev.safeexec.testing.Sleepers;
import dev.safeexec.testing.Waits;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** While the application's own hooks run, so do the runs that somebody is waiting for. */
@LeakChecked
class GracefulShutdownTest {
  enum Ending {
    SIGTERM,
    EXIT,
    END_OF_MAIN
  }

  @ParameterizedTest
  @EnumSource
  @Waits
  void requestsInFlightFinishAndOtherChildrenAreStopped(
      Ending ending, Sleepers sleepers, @TempDir Path dir) throws Exception {
    try (var jvm = Jvm.of(Server.class).start(ending.name(), sleepers.seconds(), dir.toString())) {
      assertThat(jvm.readLine()).isEqualTo("serving");
      if (ending == Ending.SIGTERM) {
        jvm.process().toHandle().destroy();
      }
      assertThat(jvm.stdout().lines())
          .containsExactly("RUN finished", "RUN_ASYNC finished", "SPAWN finished");
      jvm.process().waitFor();
      sleepers.assertGone();
    }
  }

  /**
   * Its hook waits until the child that nobody wants has been stopped, and then lets requests end.
   */
  static final class Server {
    public static void main(String[] args) throws InterruptedException {
      Path dir = Path.of(args[2]);
      Child unwanted = Command.of("sleep", args[1]).spawn();
      var requests = new ArrayList<Fixtures.Background<String>>();
      // Made after the first command, as a framework's hook may be.
      Runtime.getRuntime().addShutdownHook(new Thread(() -> drain(unwanted, dir, requests)));
      for (Way way : Way.values()) {
        Command work =
            shell(": >$1; until [ -e go ]; do sleep 0.05; done; echo $1 finished", way.name())
                .directory(dir);
        var request = Fixtures.inBackground(() -> way.finish(work).stdout().trimmed());
        requests.add(request);
        Await.until(
            "its start",
            () ->
                Files.exists(dir.resolve(way.name()))
                    && (way == Way.RUN || request.thread().getState() == Thread.State.WAITING));
      }
      // One that nobody waits for any more must still end with the JVM.
      var _ = Command.of("sleep", args[1]).runAsync();
      System.out.println("serving");
      switch (Ending.valueOf(args[0])) {
        case SIGTERM -> Thread.currentThread().join();
        case EXIT -> System.exit(0);
        case END_OF_MAIN -> {}
      }
    }

    private static void drain(
        Child unwanted, Path dir, List<Fixtures.Background<String>> requests) {
      try {
        Await.until("the stop", () -> !unwanted.isAlive());
        Files.createFile(dir.resolve("go"));
        for (var request : requests) {
          System.out.println(request.join());
        }
      } catch (IOException | InterruptedException | ExecutionException e) {
        System.out.println(e);
      }
    }
  }
}
