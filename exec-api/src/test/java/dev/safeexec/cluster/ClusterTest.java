package dev.safeexec.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.safeexec.Exec;
import dev.safeexec.fork.ChannelClosedException;
import dev.safeexec.fork.ForkException;
import dev.safeexec.fork.SharedMemory;
import dev.safeexec.testing.LeakChecked;
import dev.safeexec.testing.Processes;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@LeakChecked
class ClusterTest {
  private final List<ClusterEvent> events = new CopyOnWriteArrayList<>();

  @Test
  void portInUseFailsBeforeAnyWorkerStarts() throws Exception {
    try (ServerSocket taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      List<Object> launches = new ArrayList<>();
      var builder =
          Clusters.on(PlainSite.class, (InetSocketAddress) taken.getLocalSocketAddress())
              .command(command -> launches.add(command) ? command : null);

      assertThatThrownBy(builder::start)
          .isInstanceOf(ForkException.class)
          .hasMessageContainingAll("port " + taken.getLocalPort(), "already in use");
      assertThat(launches).isEmpty();
    }
  }

  @Test
  @Tag("one-engine")
  void badSettingsAreRefusedAtOnce() {
    var builder = Cluster.of(PlainSite.class);

    assertThatIllegalStateException().isThrownBy(builder::start).withMessageContaining("listen(");
    assertThatIllegalArgumentException().isThrownBy(() -> builder.workers(0));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> builder.listen(InetSocketAddress.createUnresolved("a.example", 80)))
        .withMessageContaining("not resolved");
    builder.listen(new InetSocketAddress(InetAddress.getLoopbackAddress(), 8080));
    assertThatIllegalStateException()
        .isThrownBy(
            () -> builder.listen(new InetSocketAddress(InetAddress.getLoopbackAddress(), 8443)))
        .withMessageContainingAll("8080", "second cluster");
  }

  @Test
  @Tag("one-engine")
  void scalingAddsAndRemovesTheHighestNumbers() throws Exception {
    Cluster cluster = Clusters.of(PlainSite.class).relay().onEvent(events::add).start();
    long first;
    try (cluster) {
      first = Client.pidAt(cluster.address());

      cluster.scale(2);
      List<Long> both = Clusters.pids(cluster);
      assertThat(List.of(Client.pidAt(cluster.address()), Client.pidAt(cluster.address())))
          .containsExactlyInAnyOrderElementsOf(both);
      cluster.scale(1);

      assertThat(Processes.isAlive(both.get(1))).isFalse();
      WorkerStatus status = cluster.status().get(0);
      assertThat(cluster.status()).extracting(WorkerStatus::pid).containsExactly(first);
      assertThat(status.state()).isEqualTo(WorkerStatus.State.READY);
      assertThat(status.uptime()).isPositive();
      assertThat(status.residentBytes().orElseThrow()).isBetween(10L << 20, 1L << 30);
    }
    assertThat(events)
        .extracting(event -> event.getClass().getSimpleName() + event.worker())
        .containsExactly("Started1", "Ready1", "Started2", "Ready2", "Exited2", "Exited1");
    assertThatThrownBy(cluster::reload).hasMessageContaining("closed");
    // The port is free again.
    new ServerSocket(cluster.address().getPort(), 1, cluster.address().getAddress()).close();
  }

  sealed interface Order {}

  record Counter(SharedMemory memory) implements Order {}

  record Add(long amount) implements Order {}

  /** Asks for the counter before it is ready, and says goodbye as it leaves. */
  static final class Counting implements ClusterMain<Order, String> {
    @Override
    public void run(Worker<Order, String> worker) throws Exception {
      worker.send("hello");
      SharedMemory counter = ((Counter) worker.receive()).memory();
      worker.onDrain(() -> worker.send("bye from " + worker.number()));
      worker.listener();
      worker.ready();
      worker.messages().forEach(order -> counter.addLong(0, ((Add) order).amount()));
      worker.awaitDrain();
    }
  }

  @Test
  void messagesFlowBothWaysFromBeforeReadyUntilTheExit() {
    List<String> heard = new CopyOnWriteArrayList<>();
    try (SharedMemory counter = SharedMemory.allocate(8)) {
      try (TypedCluster<Order> cluster =
          Clusters.of(Counting.class)
              .workers(2)
              .onMessage((from, text) -> {
                heard.add(text);
                if (text.equals("hello")) {
                  from.reply(new Counter(counter));
                }
              })
              .start()) {
        assertThat(cluster.broadcast(new Add(100))).isEqualTo(2);
        cluster.send(2, new Add(1));
        assertThatThrownBy(() -> cluster.send(3, new Add(1)))
            .isInstanceOf(ChannelClosedException.class);
      }

      assertThat(counter.getLong(0)).isEqualTo(201);
      assertThat(heard).containsExactlyInAnyOrder("hello", "hello", "bye from 1", "bye from 2");
    }
  }

  /** Reports where its listener and stdin lead, and what each misuse throws. */
  static final class Curious implements ClusterMain<Void, String> {
    @Override
    public void run(Worker<Void, String> worker) throws Exception {
      worker.send(Files.readSymbolicLink(Path.of("/proc/self/fd/0")).toString());
      worker.send(refusal(worker::ready));
      InetSocketAddress own = (InetSocketAddress) worker.listener().getLocalAddress();
      worker.send(refusal(() -> worker.ready(own)));
      worker.send(Integer.toString(own.getPort()));
      worker.ready();
      worker.awaitDrain();
    }

    private static String refusal(Runnable misuse) {
      try {
        misuse.run();
        return "accepted";
      } catch (IllegalStateException e) {
        return e.getMessage();
      }
    }
  }

  @Test
  void listenerIsTheClustersOwnOnLinuxAndNeverLeftOnStdin() throws Exception {
    BlockingQueue<String> said = new LinkedBlockingQueue<>();
    try (Cluster cluster = Clusters.of(Curious.class).onMessage((w, m) -> said.add(m)).start()) {
      assertThat(said.take()).doesNotStartWith("socket:");
      assertThat(said.take()).contains("serves nothing");
      assertThat(said.take()).contains("Not both");
      assertThat(Integer.parseInt(said.take()) == cluster.address().getPort())
          .isEqualTo(Exec.engine().name().equals("linux"));
    }
  }

  static final class Unheard implements ClusterMain<Void, String> {
    @Override
    public void run(Worker<Void, String> worker) {
      worker.send("lost?");
    }
  }

  @Test
  @Tag("one-engine")
  void messageThatNobodyWouldReceiveIsRefusedAndFailsTheStart() {
    assertThatThrownBy(Clusters.of(Unheard.class).onEvent(events::add)::start)
        .isInstanceOf(ForkException.class)
        .hasMessageContaining("Set onMessage");
    assertThat(events).last().isInstanceOf(ClusterEvent.Exited.class);
  }
}
