package dev.safeexec.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.safeexec.testing.Await;
import dev.safeexec.testing.Jvm;
import dev.safeexec.testing.LeakChecked;
import dev.safeexec.testing.Processes;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;

/** The primary runs in a JVM of its own, which the tests end. */
@LeakChecked
class PrimaryExitTest {
  /** Prints its port, and waits. */
  static final class Main {
    public static void main(String[] args) throws InterruptedException {
      Class<? extends ClusterMain<Void, Void>> site =
          args[0].equals("stubborn") ? Stubborn.class : Talkative.class;
      try (Cluster cluster = Clusters.of(site).keepAliveGrace(Duration.ofMillis(200)).start()) {
        System.out.println(cluster.address().getPort());
        cluster.await();
      }
    }
  }

  /** Writes after its listener has been closed. */
  static final class Talkative implements ClusterMain<Void, Void> {
    @Override
    public void run(Worker<Void, Void> worker) throws Exception {
      new PlainSite().run(worker);
      System.out.print("one\n\nunfinished");
      System.out.flush();
      System.err.println("goodbye");
    }
  }

  /** Never drains, and has a shutdown hook that never ends. */
  static final class Stubborn implements ClusterMain<Void, Void> {
    @Override
    public void run(Worker<Void, Void> worker) throws Exception {
      Runtime.getRuntime().addShutdownHook(new Thread(() -> Await.elapse(Duration.ofHours(1))));
      worker.listener();
      worker.ready();
      new CountDownLatch(1).await();
    }
  }

  @Test
  void sigtermDrainsAndRelaysTheLastLinesWithTheirNumber() throws Exception {
    try (Jvm.Running primary = Jvm.of(Main.class).start("talkative");
        Client client = new Client(loopback(primary.readLine()))) {
      long worker = client.ask("/", true).answer();
      client.ask("/held", true);

      primary.process().toHandle().destroy();

      assertThat(client.answer()).isEqualTo(worker);
      assertThat(primary.stdout().lines()).containsExactly("[1] one", "[1] ", "[1] unfinished");
      assertThat(primary.process().waitFor()).isEqualTo(143);
      assertThat(primary.stderr()).isEqualTo("[1] goodbye\n");
      assertThat(Processes.isAlive(worker)).isFalse();
    }
  }

  @Test
  void sigkillLeavesNoWorker() throws Exception {
    try (Jvm.Running primary = Jvm.of(Main.class).start("stubborn")) {
      primary.readLine();
      List<Long> workers = primary.process().descendants().map(ProcessHandle::pid).toList();
      assertThat(workers).isNotEmpty();

      primary.process().destroyForcibly();

      Await.empty(
          "workers outlived their primary",
          Await.PATIENCE,
          () -> workers.stream().filter(Processes::isAlive).toList());
    }
  }

  private static InetSocketAddress loopback(String port) {
    return new InetSocketAddress(InetAddress.getLoopbackAddress(), Integer.parseInt(port));
  }
}
