package dev.safeexec.internal.supervise;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.safeexec.command.ExecException;
import dev.safeexec.fork.ForkException;
import dev.safeexec.fork.ForkSettings;
import dev.safeexec.fork.Quick;
import dev.safeexec.internal.base.Times;
import dev.safeexec.internal.fork.ForkInternals;
import dev.safeexec.internal.ipc.jvm.Endpoint;
import dev.safeexec.internal.ipc.jvm.EntryPoint;
import dev.safeexec.internal.ipc.jvm.ForkedJvm;
import dev.safeexec.internal.ipc.jvm.JvmSpec;
import dev.safeexec.internal.ipc.jvm.UserClass;
import dev.safeexec.internal.ipc.link.Flag;
import dev.safeexec.testing.Await;
import dev.safeexec.testing.LeakChecked;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@LeakChecked
@Tag("one-engine")
class SupervisorTest implements Listener {
  private static final Duration LONG = Duration.ofSeconds(30);

  private final List<String> events = new CopyOnWriteArrayList<>();
  private volatile String mode = "good";
  private final Supervisor supervisor =
      new Supervisor(
          number -> new Settings().plan(mode),
          new RestartPolicy(2, Duration.ofHours(1), Duration.ofMillis(300), Duration.ofHours(1)),
          this);

  static final class Behaviour implements EntryPoint {
    @Override
    public void run(Endpoint parent, List<UserClass> programs) throws InterruptedException {
      String mode = parent.args().get(0);
      if (mode.equals("broken")) {
        throw new IllegalStateException("broken build");
      }
      if (!mode.equals("mute")) {
        parent.link().raise(Flag.READY);
      }
      parent.link().awaitRaised(mode.equals("deaf") ? Flag.READY : Flag.DRAIN, Times.NEVER);
    }
  }

  static final class Settings extends ForkSettings<Settings> {
    JvmSpec plan(String mode) {
      args(mode).jvmOptions(Quick.OPTIONS);
      List<UserClass> programs =
          List.of(ForkInternals.userClass(Behaviour.class, EntryPoint.class));
      return new JvmSpec("Worker", Behaviour.class, programs, ForkInternals.settings(this));
    }
  }

  @Override
  public void started(Member member) {
    events.add("started " + member.number());
  }

  @Override
  public void ready(Member member) {
    events.add("ready " + member.number());
  }

  @Override
  public void exited(Member member, ForkedJvm.Exit exit) {
    events.add("exited " + member.number() + " with " + exit.result().exitCode());
  }

  @Override
  public void gaveUp(int number, ExecException failure) {
    events.add("gave up: " + failure.getMessage());
  }

  @AfterEach
  void close() {
    supervisor.close(Duration.ZERO);
  }

  private List<Long> pids() {
    return supervisor.members().stream().map(member -> member.jvm().child().pid()).toList();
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
  void failedSuccessorLeavesTheOldOne() {
    supervisor.scale(1, LONG);
    List<Long> old = pids();
    mode = "broken";
    assertThatThrownBy(() -> supervisor.replaceAll(LONG)).hasMessageContaining("broken build");
    assertThat(pids()).isEqualTo(old);
  }

  @Test
  void restartsBackOffAndEndWithTheBudget() {
    supervisor.scale(1, LONG);
    mode = "broken";
    events.clear();
    long start = System.nanoTime();
    ProcessHandle.of(pids().get(0)).orElseThrow().destroyForcibly();
    Await.until("giving up", () -> events.toString().contains("gave up"));
    assertThat(Await.since(start)).isGreaterThan(Duration.ofMillis(300));
    assertThat(events).filteredOn("started 1"::equals).hasSize(2);
    assertThat(events.get(events.size() - 1)).contains("2 restarts", "broken build");

    mode = "good";
    supervisor.scale(1, LONG);
    assertThat(supervisor.members()).singleElement().matches(Member::serving);
    assertThat(supervisor.restarts()).isEqualTo(2);
  }

  @Test
  void jvmThatIgnoresTheDrainIsStoppedAtTheDeadline() {
    mode = "deaf";
    supervisor.scale(1, LONG);
    long start = System.nanoTime();
    supervisor.close(Duration.ofMillis(200));
    assertThat(Await.since(start)).isGreaterThan(Duration.ofMillis(200));
    assertThat(events).endsWith("exited 1 with 143");
  }

  @Test
  void closeEndsAStartThatIsUnderWay() {
    mode = "mute";
    var start = CompletableFuture.runAsync(() -> supervisor.scale(1, LONG));
    Await.until("the launch", () -> events.contains("started 1"));
    supervisor.close(LONG);
    assertThatThrownBy(start::join).hasCauseInstanceOf(ForkException.class);
    assertThat(supervisor.members()).isEmpty();
  }
}
