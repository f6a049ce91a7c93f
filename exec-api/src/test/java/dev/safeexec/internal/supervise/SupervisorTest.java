package dev.safeexec.internal.supervise;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.safeexec.command.ExecException;
import dev.safeexec.fork.ForkException;
import dev.safeexec.internal.base.Times;
import dev.safeexec.testing.Await;
import dev.safeexec.testing.Background;
import dev.safeexec.testing.LeakChecked;
import dev.safeexec.testing.ManualClock;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Its members are plain processes of the JDK, to show that the supervisor needs nothing more. */
@LeakChecked
@Tag("one-engine")
class SupervisorTest
    implements Launcher<SupervisorTest.Script>, MemberListener<SupervisorTest.Script> {
  private static final long LONG = Times.NEVER;
  private static final String GOOD = "echo; read drain; exit 0";
  private static final String BROKEN = "exit 1";
  private static final String MUTE = "read drain";
  private static final String DEAF = "echo; exec sleep 120";
  private static final Duration FIRST_DELAY = Duration.ofMinutes(1);

  private final List<String> events = new CopyOnWriteArrayList<>();
  private final ManualClock clock = new ManualClock();
  private final Supervisor<Script> supervisor =
      new Supervisor<>(
          this,
          this,
          new RestartPolicy(2, Duration.ofHours(1), FIRST_DELAY, Duration.ofHours(1)),
          clock);

  /** The steps that will run out of heap the next time that they are taken. */
  private final Set<String> shortages = ConcurrentHashMap.newKeySet();

  private volatile String script = GOOD;

  /** Ready once it has printed, and drained by the end of its input. */
  final class Script extends Member {
    private final Process process;

    Script(int number, int restarts) throws IOException {
      super(number, restarts);
      process = new ProcessBuilder("sh", "-c", script).start();
    }

    @Override
    protected void awaitReady() {
      runOut("awaitReady");
      try {
        while (process.getInputStream().available() == 0) {
          if (process.waitFor(1, TimeUnit.MILLISECONDS)) {
            throw new ForkException("broken build");
          }
        }
      } catch (IOException | InterruptedException e) {
        throw new ForkException("not ready", e);
      }
    }

    @Override
    protected void awaitEnd() throws InterruptedException {
      runOut("awaitEnd");
      process.waitFor();
    }

    @Override
    protected void drain(long nanos) throws InterruptedException {
      runOut("drain");
      try {
        process.getOutputStream().close();
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
      process.waitFor(Math.min(nanos, Times.NEVER / 2), TimeUnit.NANOSECONDS);
    }

    @Override
    protected void stop() {
      runOut("stop");
      process.destroy();
      process.onExit().join();
    }

    @Override
    protected ExecException causeOfDeath() {
      return new ForkException("exit code " + process.exitValue());
    }

    @Override
    public long pid() {
      return process.pid();
    }

    @Override
    public boolean alive() {
      return process.isAlive();
    }
  }

  private void runOut(String step) {
    if (shortages.remove(step)) {
      throw new OutOfMemoryError(step);
    }
  }

  @Override
  public Script launch(int number, int restarts) {
    runOut("launch");
    try {
      return new Script(number, restarts);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public String name(int number) {
    return "Script " + number;
  }

  @Override
  public ExecException failure(String message, Throwable cause) {
    return new ForkException(message, cause);
  }

  @Override
  public void started(Script member) {
    runOut("started");
    events.add("started " + member.number());
  }

  @Override
  public void ready(Script member) {
    runOut("ready");
    events.add("ready " + member.number());
  }

  @Override
  public void exited(Script member) {
    runOut("exited");
    events.add("exited " + member.number() + " with " + member.process.exitValue());
  }

  @Override
  public void gaveUp(int number, ExecException failure) {
    events.add("gave up: " + failure.getMessage());
  }

  @AfterEach
  void close() {
    supervisor.close(0);
  }

  private List<Long> pids() {
    return supervisor.members().stream().map(Member::pid).toList();
  }

  private void killFirst() {
    events.clear();
    ProcessHandle.of(pids().get(0)).orElseThrow().destroyForcibly();
  }

  @Test
  void scalingKeepsTheLowSlotsAndDrainsTheHighOnes() {
    supervisor.scale(1, LONG);
    long first = pids().get(0);
    supervisor.scale(2, LONG);
    supervisor.scale(1, LONG);
    assertThat(pids()).containsExactly(first);
    assertThat(events)
        .containsExactly("started 1", "ready 1", "started 2", "ready 2", "exited 2 with 0");
  }

  @Test
  void successorIsReadyBeforeTheOldOneGoes() {
    supervisor.scale(2, LONG);
    List<Long> old = pids();
    events.clear();
    supervisor.replaceAll(LONG);
    assertThat(pids()).hasSize(2).doesNotContainAnyElementsOf(old);
    assertThat(events)
        .containsExactly(
            "started 1", "ready 1", "exited 1 with 0", "started 2", "ready 2", "exited 2 with 0");
  }

  @Test
  void restartEndsTheOldOneFirst() {
    supervisor.scale(1, LONG);
    events.clear();
    supervisor.restart(1, LONG);
    assertThat(events).containsExactly("exited 1 with 0", "started 1", "ready 1");
  }

  @Test
  void failedSuccessorLeavesTheOldOne() {
    supervisor.scale(1, LONG);
    List<Long> old = pids();
    script = BROKEN;
    assertThatThrownBy(() -> supervisor.replaceAll(LONG)).hasMessageContaining("broken build");
    assertThat(pids()).isEqualTo(old);
  }

  @Test
  void restartsBackOffAndEndWithTheBudget() {
    supervisor.scale(1, LONG);
    script = BROKEN;
    killFirst();
    Await.until("the back-off", () -> supervisor.restarts() == 2);
    assertThat(events).containsExactly("exited 1 with 137", "started 1", "exited 1 with 1");
    clock.advance(FIRST_DELAY);
    Await.until("giving up", supervisor::anyGaveUp);
    assertThat(events).filteredOn("started 1"::equals).hasSize(2);
    assertThat(events.get(events.size() - 1)).contains("2 restarts", "broken build");

    script = GOOD;
    supervisor.scale(1, LONG);
    assertThat(supervisor.members()).singleElement().matches(Member::serving);
    assertThat(supervisor.restarts()).isEqualTo(2);
  }

  @Test
  void vacatedSlotIsNotRefilledAndItsNumberIsUsedAgain() {
    supervisor.scale(2, LONG);
    supervisor.members().get(0).vacateSlot();
    killFirst();
    Await.until("one slot", () -> supervisor.numbers().equals(List.of(2)));
    supervisor.addSlot();
    Await.until("the new member", () -> events.contains("ready 1"));
    assertThat(supervisor.restarts()).isZero();
  }

  @Test
  void shortageAtEveryStepLosesNoEventAndSpendsNoBudget() {
    supervisor.scale(1, LONG);
    shortages.addAll(
        List.of("stop", "exited", "launch", "started", "awaitReady", "ready", "awaitEnd", "drain"));
    killFirst();
    Await.until("the successor", () -> events.contains("ready 1"));
    supervisor.close(LONG);
    assertThat(events)
        .containsExactly("exited 1 with 137", "started 1", "ready 1", "exited 1 with 0");
    assertThat(shortages).isEmpty();
    assertThat(supervisor.restarts()).isOne();
  }

  @Test
  void shortageAtTheFirstStartIsThrownToItsCaller() {
    shortages.add("started");
    assertThatThrownBy(() -> supervisor.scale(1, LONG)).hasCauseInstanceOf(OutOfMemoryError.class);
    assertThat(supervisor.members()).isEmpty();
  }

  @Test
  void memberThatIgnoresTheDrainIsStoppedAtTheDeadline() {
    script = DEAF;
    supervisor.scale(1, LONG);
    long start = System.nanoTime();
    supervisor.close(200 * Times.MILLISECOND);
    assertThat(Await.since(start)).isGreaterThan(Duration.ofMillis(200));
    assertThat(events).endsWith("exited 1 with 143");
  }

  @Test
  void laterCloseWithLessTimeCutsTheDrainShort() {
    script = DEAF;
    supervisor.scale(1, LONG);
    var patient = Background.run(() -> supervisor.close(LONG));
    Await.until("the drain", () -> supervisor.members().get(0).leaving());
    supervisor.close(Times.MILLISECOND);
    patient.join();
    assertThat(events).endsWith("exited 1 with 143");
  }

  @Test
  void closeEndsAStartThatIsUnderWay() {
    script = MUTE;
    var start = Background.run(() -> supervisor.scale(1, LONG));
    Await.until("the launch", () -> events.contains("started 1"));
    supervisor.close(LONG);
    assertThatThrownBy(start::join).hasCauseInstanceOf(ForkException.class);
    assertThat(supervisor.members()).isEmpty();
  }
}
