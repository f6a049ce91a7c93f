package dev.safeexec.fork;

import static dev.safeexec.fork.Puppet.Act.ECHO;
import static dev.safeexec.fork.Puppet.ask;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.safeexec.command.Command;
import dev.safeexec.command.Sink;
import dev.safeexec.testing.Await;
import dev.safeexec.testing.Jvm;
import dev.safeexec.testing.LeakChecked;
import dev.safeexec.testing.NativeCalls;
import dev.safeexec.testing.Processes;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Crashes and signals. */
@LeakChecked
class ForkCrashTest {
  /** Starts a program that keeps printing on the same streams, and then crashes in native code. */
  static final class Crasher implements ForkMain<Void, Long> {
    @Override
    public void run(Channel<Void, Long> parent) throws IOException {
      String script = "while :; do echo . >&2; sleep 0.05; done";
      parent.send(new ProcessBuilder("sh", "-c", script).inheritIO().start().pid());
      var _ = NativeCalls.function("strlen", 1).applyAsInt(new long[] {8});
    }
  }

  @Test
  void nativeCrashNamesItsSignalAndReportAndTakesItsProgramsAlong(@TempDir Path dir) {
    var labels = new CopyOnWriteArrayList<String>();
    var builder =
        Fork.of(Crasher.class)
            .jvmOptions(Quick.OPTIONS)
            .jvmOptions("-XX:-CreateCoredumpOnCrash")
            .command(java ->
                java.directory(dir).stdout(Sink.lines(line -> {})).stderr(Sink.lines(line -> {})))
            .command(java -> java.listener(event -> labels.add(event.label())));
    try (var fork = builder.start()) {
      long program = fork.receive();
      Path report = dir.resolve("hs_err_pid" + fork.child().pid() + ".log");
      assertThatThrownBy(fork::receive)
          .isInstanceOf(ForkExitException.class)
          .hasMessageContainingAll(
              "Crasher", "crashed: SIGSEGV in [", report.getFileName().toString());
      assertThat(report).exists();
      assertThat(Processes.isAlive(program)).isFalse();
    }
    Await.until("the event", () -> labels.contains("Crasher"));
  }

  /** Has a shutdown hook that talks to its fork, once the test says that both were signalled. */
  static final class Service {
    public static void main(String[] args) throws InterruptedException {
      var fork = Puppet.builder().command(Command::keepDuringShutdown).start();
      Runtime.getRuntime()
          .addShutdownHook(
              new Thread(() -> {
                try (fork) {
                  System.out.println("stopping");
                  System.in.read();
                  System.out.println(ask(fork, ECHO.of("finished")));
                } catch (IOException e) {
                  throw new UncheckedIOException(e);
                }
              }));
      System.out.println(fork.child().pid());
      new CountDownLatch(1).await();
    }
  }

  private static boolean hasThread(long pid, String name) {
    return Stream.of(new File("/proc/" + pid + "/task").list())
        .anyMatch(thread -> Processes.read(pid, "task/" + thread + "/comm").startsWith(name));
  }

  @Test
  void forkOutlastsASigtermThatItsParentGotToo() throws Exception {
    try (var service = Jvm.of(Service.class).start()) {
      long fork = Long.parseLong(service.readLine());
      Await.until("the handler", () -> !hasThread(fork, "safe-exec-sign"));
      ProcessHandle.of(fork).orElseThrow().destroy();
      service.process().toHandle().destroy();
      assertThat(service.readLine()).isEqualTo("stopping");
      Await.until("the signal's end", () -> !hasThread(fork, "SIGTERM"));
      service.process().getOutputStream().close();
      assertThat(service.readLine()).isEqualTo("finished");
    }
  }

  @Test
  void sigtermForTheForkAloneEndsIt() {
    try (var fork = Puppet.builder().command(Command::keepDuringShutdown).start()) {
      Await.until("the handler", () -> !hasThread(fork.child().pid(), "safe-exec-sign"));
      ProcessHandle.of(fork.child().pid()).orElseThrow().destroy();
      assertThatThrownBy(fork::receive).hasMessageContaining("exit code 143");
    }
  }
}
