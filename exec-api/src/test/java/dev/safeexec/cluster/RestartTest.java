package dev.safeexec.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.safeexec.Exec;
import dev.safeexec.command.Signal;
import dev.safeexec.command.Sink;
import dev.safeexec.fork.ForkException;
import dev.safeexec.testing.Await;
import dev.safeexec.testing.LeakChecked;
import dev.safeexec.testing.Processes;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@LeakChecked
class RestartTest {
  private final BlockingQueue<ClusterEvent> events = new LinkedBlockingQueue<>();

  @TempDir Path directory;

  @Test
  void killedWorkerLosesOnlyItsOwnConnectionsAndIsReplaced() throws Exception {
    try (Cluster cluster = Clusters.of(PlainSite.class).onEvent(events::add).start();
        Client doomed = new Client(cluster.address())) {
      long victim = doomed.ask("/", true).answer();
      doomed.ask("/held", true);

      Clusters.kill(victim);
      ClusterEvent.Exited exit = next(ClusterEvent.Exited.class);
      long successor = Client.pidAt(cluster.address());

      assertThatThrownBy(doomed::answer).isInstanceOf(IOException.class);
      assertThat(List.of(exit.pid(), exit.exitCode(), exit.requested()))
          .isEqualTo(List.of(victim, 137, false));
      assertThat(exit.signal().orElse(null))
          .isEqualTo(Exec.engine().name().equals("linux") ? Signal.KILL : null);
      assertThat(next(ClusterEvent.Ready.class).pid()).isEqualTo(successor);
      assertThat(cluster.status()).extracting(WorkerStatus::restarts).containsExactly(1);
    }
  }

  @Test
  @Tag("one-engine")
  void connectionsThatAWorkerNeverAcceptedGoToItsSuccessor() throws Exception {
    Path mood = Files.writeString(directory.resolve("mood"), "deaf");
    List<Client> queued = new ArrayList<>();
    var builder = Clusters.of(PlainSite.class).args(mood.toString()).onEvent(events::add);
    try (Cluster cluster = builder.start()) {
      for (int i = 0; i < 100; i++) {
        queued.add(new Client(cluster.address()).ask("/", false));
      }
      Files.writeString(mood, "");
      Clusters.kill(Clusters.pids(cluster).get(0));
      next(ClusterEvent.Exited.class);

      long successor = next(ClusterEvent.Ready.class).pid();
      for (Client client : queued) {
        assertThat(client.answer()).isEqualTo(successor);
      }
    }
  }

  @Test
  @Tag("one-engine")
  void crashLoopBacksOffSpendsItsBudgetAndIsReported() throws Exception {
    Path mood = Files.writeString(directory.resolve("mood"), "");
    List<Long> launches = new CopyOnWriteArrayList<>();
    try (Cluster cluster =
        Clusters.of(PlainSite.class)
            .args(mood.toString())
            .restartBudget(3, Duration.ofHours(1))
            .command(command -> launches.add(System.nanoTime()) ? command : null)
            .onEvent(events::add)
            .start()) {
      Files.writeString(mood, "throw");
      Clusters.kill(Clusters.pids(cluster).get(0));

      assertThatThrownBy(cluster::await)
          .isInstanceOf(ForkException.class)
          .hasMessageContainingAll("No worker is left", "3 restarts", "no database");
      assertThat(next(ClusterEvent.GaveUp.class).worker()).isEqualTo(1);
      assertThat(launches).hasSize(4);
      assertThat(Duration.ofNanos(launches.get(3) - launches.get(2)))
          .isGreaterThan(Duration.ofMillis(200));
      assertThat(cluster.status()).isEmpty();

      Files.writeString(mood, "");
      cluster.reload();
      assertThat(Clusters.pids(cluster)).containsExactly(Client.pidAt(cluster.address()));
    }
  }

  @Test
  void workerThatIgnoresTheDrainIsStoppedAtTheDeadline() throws Exception {
    Path mood = Files.writeString(directory.resolve("mood"), "deaf");
    Duration deadline = Duration.ofMillis(300);
    Cluster cluster =
        Clusters.of(PlainSite.class)
            .args(mood.toString())
            .drainTimeout(deadline)
            .onEvent(events::add)
            .start();
    long pid = Clusters.pids(cluster).get(0);
    long start = System.nanoTime();

    cluster.close();

    assertThat(Await.since(start)).isGreaterThanOrEqualTo(deadline);
    assertThat(next(ClusterEvent.Exited.class).failure().orElseThrow())
        .hasMessageContaining("raise drainTimeout");
    assertThat(Processes.isAlive(pid)).isFalse();
  }

  @Test
  @Tag("one-engine")
  void workerSignalledDirectlyDrainsToo() throws Exception {
    var builder = Clusters.of(PlainSite.class).keepAliveGrace(Duration.ofMillis(200));
    try (Cluster cluster = builder.restartBudget(0, Await.PATIENCE).onEvent(events::add).start();
        Client client = new Client(cluster.address())) {
      long pid = client.ask("/", true).answer();
      client.ask("/held", true);

      ProcessHandle.of(pid).orElseThrow().destroy();

      assertThat(client.answer()).isEqualTo(pid);
    }
  }

  /** Serves from a thread of its own, which leaks the memory that its argument names. */
  static final class Leaky implements ClusterMain<Void, Void> {
    final List<ByteBuffer> cache = new ArrayList<>();

    @Override
    public void run(Worker<Void, Void> worker) throws Exception {
      var listener = worker.listener();
      boolean direct = worker.args().get(0).equals("direct");
      var server =
          new Thread(() -> {
            try (var client = listener.accept()) {
              while (client.isOpen()) {
                cache.add(
                    direct ? ByteBuffer.allocateDirect(1 << 30) : ByteBuffer.allocate(1 << 20));
              }
            } catch (IOException drained) {
              // Nobody connected.
            }
          });
      server.start();
      worker.ready();
      worker.awaitDrain();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"heap", "direct"})
  @Tag("one-engine")
  void workerWhoseServingThreadRunsOutOfMemoryIsReplaced(String memory) throws Exception {
    var builder = Clusters.of(Leaky.class).args(memory).heap(16 << 20).onEvent(events::add);
    try (Cluster cluster = builder.command(jvm -> jvm.stderr(Sink.discard())).start()) {
      long first = Clusters.pids(cluster).get(0);
      new Client(cluster.address()).close();

      ClusterEvent.Exited exit = next(ClusterEvent.Exited.class);

      assertThat(List.of(exit.pid(), exit.exitCode())).isEqualTo(List.of(first, 3));
      assertThat(next(ClusterEvent.Ready.class).pid()).isNotEqualTo(first);
    }
  }

  @Test
  @Tag("one-engine")
  void oneWorkerCanBeReloadedAndStopNeedsNoDrain() throws Exception {
    Path mood = Files.writeString(directory.resolve("mood"), "");
    var builder = Clusters.of(PlainSite.class).workers(2).args(mood.toString()).onEvent(e -> {});
    try (Cluster cluster = builder.drainTimeout(Duration.ofHours(1)).start()) {
      List<Long> old = Clusters.pids(cluster);
      Files.writeString(mood, "deaf");

      cluster.reload(2);

      List<Long> now = Clusters.pids(cluster);
      assertThat(now).hasSize(2).startsWith(old.get(0)).doesNotContain(old.get(1));
      assertThatThrownBy(() -> cluster.reload(3)).hasMessageContaining("no worker 3");
      cluster.stop();
      assertThat(now).noneMatch(Processes::isAlive);
    }
  }

  private <E extends ClusterEvent> E next(Class<E> type) throws InterruptedException {
    ClusterEvent event = events.take();
    return type.isInstance(event) ? type.cast(event) : next(type);
  }
}
