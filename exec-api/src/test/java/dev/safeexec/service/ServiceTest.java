package dev.safeexec.service;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.safeexec.command.Command;
import dev.safeexec.command.Sink;
import dev.safeexec.command.StartException;
import dev.safeexec.command.Stop;
import dev.safeexec.testing.Await;
import dev.safeexec.testing.Background;
import dev.safeexec.testing.Jvm;
import dev.safeexec.testing.LeakChecked;
import dev.safeexec.testing.ManualClock;
import dev.safeexec.testing.Processes;
import dev.safeexec.testing.Sleepers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@LeakChecked
class ServiceTest {
  private static final String STAY = "; exec sleep 120";

  private final BlockingQueue<ServiceEvent> events = new LinkedBlockingQueue<>();
  private final ManualClock clock = new ManualClock();

  @TempDir Path dir;

  private Service.Builder service(Command command) {
    return Service.of(command.directory(dir)).readyOnLine("ready"::equals).onEvent(events::add);
  }

  private <E extends ServiceEvent> E next(Class<E> type) throws InterruptedException {
    ServiceEvent event = events.take();
    return type.isInstance(event) ? type.cast(event) : next(type);
  }

  private static void kill(long pid) {
    ProcessHandle.of(pid).orElseThrow().destroyForcibly();
  }

  @Test
  void killedProgramIsReplacedOnceAllThatItStartedIsDead(Sleepers sleepers) throws Exception {
    Command command = Command.shell("sleep $1 & echo ready; wait", sleepers.seconds());
    try (Service service = service(command).start()) {
      long first = next(ServiceEvent.Ready.class).pid();
      sleepers.awaitAsleep(1);
      List<Long> tree = sleepers.alive();

      kill(service.pid());

      ServiceEvent.Exited exit = next(ServiceEvent.Exited.class);
      assertThat(tree).noneMatch(Processes::isAlive);
      assertThat(List.of(exit.pid(), exit.exitCode(), exit.requested()))
          .isEqualTo(List.of(first, 137, false));
      assertThat(service.awaitReady(Await.PATIENCE)).isEqualTo(service.pid()).isNotEqualTo(first);
      assertThat(service.restarts()).isOne();
    }
    sleepers.assertGone();
  }

  @Test
  void sinksGetTheStartUpLogAndAFileKeepsEveryLaunch() throws IOException {
    List<String> lines = new CopyOnWriteArrayList<>();
    Path log = Files.writeString(dir.resolve("log"), "stale\n");
    Command command =
        Command.shell("echo loading; printf 'ready\\r\\n' >&2" + STAY)
            .stdout(Sink.file(log))
            .stderr(Sink.lines(lines::add));
    try (Service service = service(command).start()) {
      assertThat(lines).containsExactly("ready");
      service.restart();
      assertThat(lines).containsExactly("ready", "ready");
      assertThat(service.restarts()).isZero();
    }
    assertThat(log).hasContent("loading\nloading\n");
  }

  @Test
  void noAmountOrKindOfOutputStopsIt() {
    String noise = "head -c 3000000 /dev/zero; printf '\\377\\376\\n'; ";
    Command command = Command.shell(noise + "echo ready; " + noise + "touch done" + STAY);
    try (Service service = service(command.maxBuffer(1000).stdout(Sink.capture())).start()) {
      Await.until("the rest of the output", () -> Files.exists(dir.resolve("done")));
      assertThat(service.isReady()).isTrue();
      assertThat(service.restarts()).isZero();
    }
  }

  @Test
  void failedStartQuotesBothStreamsWithoutSecrets() {
    Command command =
        Command.shell("echo \"bad key $KEY\"; echo giving up >&2; exit 4")
            .secretEnv("KEY", "hunter2");
    assertThatThrownBy(service(command.label("vault"))::start)
        .isInstanceOf(ServiceException.class)
        .hasMessageContainingAll(
            "Service vault", "exit code 4 before it was ready", "bad key ***", "giving up")
        .hasMessageNotContaining("hunter2");
  }

  @Test
  void programThatMakesADaemonIsToldToStayInTheForeground(Sleepers sleepers) {
    Command command = Command.shell("sleep $1 & sleep 0.1", sleepers.seconds());
    assertThatThrownBy(service(command)::start).hasMessageContaining("foreground");
    sleepers.assertGone();
  }

  @Test
  @Tag("one-engine")
  void missingProgramAndImpossibleSettingsAreRefused() {
    assertThatThrownBy(service(Command.of("no-such-program"))::start)
        .isInstanceOf(StartException.class);
    assertThatIllegalArgumentException().isThrownBy(() -> Service.of(Command.of("a").detached()));
    assertThatIllegalArgumentException().isThrownBy(() -> service(Command.of("a")).readyOnPort(0));
  }

  @Test
  @Tag("one-engine")
  void startTimeoutHoldsAlthoughTheCheckHangsAndSaysWhatItThrew() throws Exception {
    var calls = new AtomicInteger();
    var hanging = new CountDownLatch(1);
    var builder =
        service(Command.shell("echo ready" + STAY))
            .startTimeout(Duration.ofHours(1))
            .readyWhen(() -> {
              if (calls.incrementAndGet() == 1) {
                throw new IOException("still loading");
              }
              hanging.countDown();
              return new CountDownLatch(1).await(1, TimeUnit.HOURS);
            });
    var start = Background.supply(() -> builder.start(clock));
    hanging.await();
    clock.advance(Duration.ofHours(1));
    assertThatThrownBy(start::join)
        .cause()
        .hasMessageContainingAll("not ready within 3600 s", "still loading", "startTimeout");
    assertThat(Processes.isAlive(next(ServiceEvent.Started.class).pid())).isFalse();
  }

  @Test
  @Tag("one-engine")
  void interruptedStartLeavesNothingAndKeepsTheFlag(Sleepers sleepers) {
    Thread caller = Thread.currentThread();
    var builder = Service.of(Command.of("sleep", sleepers.seconds())).readyWhen(() -> false);
    assertThatThrownBy(
            builder.onEvent(event -> {
              if (event instanceof ServiceEvent.Started) {
                caller.interrupt();
              }
            })
                ::start)
        .hasCauseInstanceOf(InterruptedException.class);
    assertThat(Thread.interrupted()).isTrue();
    sleepers.assertGone();
  }

  @Test
  @Tag("one-engine")
  void onlyThreeFailedChecksInARowRestartIt() throws Exception {
    var verdicts = new LinkedBlockingQueue<>(List.of(false, false, true, false, false, false));
    var builder =
        service(Command.shell("echo ready" + STAY))
            .livenessCheck(() -> verdicts.isEmpty() || verdicts.remove(), Duration.ofMillis(1));
    try (Service service = builder.start()) {
      ServiceEvent.Exited exit = next(ServiceEvent.Exited.class);
      assertThat(verdicts).isEmpty();
      assertThat(exit.requested()).isFalse();
      assertThat(exit.failure().orElseThrow()).hasMessageContaining("liveness check 3 times");
      assertThat(service.awaitReady(Await.PATIENCE)).isNotEqualTo(exit.pid());
    }
  }

  @Test
  @Tag("one-engine")
  void crashLoopBacksOffGivesUpAndComesBackAtARestart() throws Exception {
    Command command = Command.shell("test -e broken && echo no disk && exit 2; echo ready" + STAY);
    try (Service service = service(command).restartBudget(2, Duration.ofHours(1)).start(clock)) {
      Files.createFile(dir.resolve("broken"));
      kill(service.pid());

      assertThatThrownBy(service::await).hasMessageContainingAll("2 restarts", "no disk");
      assertThat(next(ServiceEvent.GaveUp.class).cause()).hasMessageContaining("exit code 2");
      assertThatThrownBy(() -> service.awaitReady(Duration.ofHours(1)))
          .hasMessageContaining("no disk");

      Files.delete(dir.resolve("broken"));
      service.restart();
      assertThat(service.isReady()).isTrue();
    }
  }

  @Test
  @Tag("one-engine")
  void failedRestartThrowsAndGoesOnTrying() throws Exception {
    Command command = Command.shell("rm once 2>/dev/null && exit 2; echo ready" + STAY);
    try (Service service = service(command).start()) {
      Files.createFile(dir.resolve("once"));
      assertThatThrownBy(service::restart).hasMessageContaining("exit code 2");
      assertThat(Processes.isAlive(service.awaitReady(Await.PATIENCE))).isTrue();
    }
  }

  @Test
  void closeStopsItInTheCommandsOwnWayAndIsFinal() throws Exception {
    Command command =
        Command.shell("echo ready; read word; echo $word > said").stopBy(Stop.input("bye\n"));
    Service service = service(command.killGrace(Await.PATIENCE)).start();
    service.close();
    assertThat(dir.resolve("said")).hasContent("bye");
    ServiceEvent.Exited exit = next(ServiceEvent.Exited.class);
    assertThat(exit.requested()).isTrue();
    assertThat(exit.failure()).isEmpty();
    service.await();
    assertThatThrownBy(service::restart).hasMessageContaining("closed");
    assertThatThrownBy(() -> service.awaitReady(Await.PATIENCE)).hasMessageContaining("closed");
    service.close();
  }

  @Test
  void programThatHadToBeKilledAtTheCloseIsReported() throws Exception {
    Command command =
        Command.shell("trap '' TERM; echo ready" + STAY).killGrace(Duration.ofMillis(50));
    service(command).start().close();
    assertThat(next(ServiceEvent.Exited.class).failure().orElseThrow())
        .hasMessageContaining("raise killGrace");
  }

  @Test
  @Tag("one-engine")
  void listenerMayCloseIt() throws Exception {
    var handle = new CompletableFuture<Service>();
    var builder =
        service(Command.shell("echo ready" + STAY))
            .onEvent(event -> {
              if (event instanceof ServiceEvent.Exited) {
                handle.join().close();
              }
            });
    handle.complete(builder.start());
    kill(handle.join().pid());
    handle.join().await();
    assertThat(handle.join().isReady()).isFalse();
  }

  /** Has a shutdown hook that needs its service, and never closes it. */
  static final class Owner {
    public static void main(String[] args) throws IOException {
      Runnable[] hook = new Runnable[1];
      Runtime.getRuntime().addShutdownHook(new Thread(() -> hook[0].run()));
      Command command =
          Command.shell("trap 'echo stopped; exit' TERM; echo ready; sleep $1 & wait", args[0]);
      Service service =
          Service.of(command.stdout(Sink.inherit())).readyOnLine("ready"::equals).start();
      hook[0] =
          () -> {
            Await.elapse(Duration.ofMillis(200));
            System.out.println("in the hook: " + service.isReady());
          };
      System.in.read();
    }
  }

  @Test
  @Tag("one-engine")
  void outlastsTheApplicationsHooksAndIsThenStoppedForGood(Sleepers sleepers) throws Exception {
    assertThat(Jvm.of(Owner.class).run(sleepers.seconds()))
        .containsExactly("ready", "in the hook: true", "stopped");
  }
}
