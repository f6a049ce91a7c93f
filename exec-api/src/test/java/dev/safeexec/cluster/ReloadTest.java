package dev.safeexec.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.safeexec.fork.ForkException;
import dev.safeexec.fork.ForkTimeoutException;
import dev.safeexec.testing.Await;
import dev.safeexec.testing.LeakChecked;
import dev.safeexec.testing.Processes;
import dev.safeexec.testing.Waits;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.spi.ToolProvider;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Workers inherit the listener on the linux engine, and are relayed to on the portable one. */
@LeakChecked
class ReloadTest {
  static final int RELOADS = Integer.getInteger("safeexec.test.reloads", 1);

  @TempDir Path directory;

  @Test
  @Timeout(600)
  void rollingReloadsOfSeveralWorkersLoseNoRequest() {
    reloadUnderLoad(Clusters.of(PlainSite.class).workers(2), RELOADS + 1);
  }

  static void reloadUnderLoad(Cluster.Builder<?, ?> builder, int reloads) {
    // A loaded test machine can stall a client for longer than the default grace.
    try (Cluster cluster = builder.keepAliveGrace(Duration.ofSeconds(10)).start();
        Load load = new Load(cluster.address())) {
      for (int i = 0; i < reloads; i++) {
        List<Long> old = Clusters.pids(cluster);
        Await.until("an answer", () -> old.stream().anyMatch(load.pids::contains));

        cluster.reload();

        assertThat(old).noneMatch(Processes::isAlive).hasSameSizeAs(Clusters.pids(cluster));
      }
      Await.until("an answer", () -> Clusters.pids(cluster).stream().anyMatch(load.pids::contains));
      load.close();
      assertThat(load.lost).as("lost beside %s answers", load.answered).isEmpty();
    }
  }

  @Test
  @Waits
  void requestUnderWayIsAnsweredByTheOldWorker() throws Exception {
    try (Cluster cluster =
            Clusters.of(PlainSite.class).keepAliveGrace(Duration.ofMillis(50)).start();
        Client client = new Client(cluster.address())) {
      long old = client.ask("/", true).answer();
      client.ask("/held", true);

      cluster.reload();

      assertThat(client.answer()).isEqualTo(old);
      assertThat(Client.pidAt(cluster.address())).isNotEqualTo(old);
    }
  }

  @Test
  @Waits
  void workersThatFailToStartLeaveTheOldOnesServing() throws Exception {
    Path mood = Files.writeString(directory.resolve("mood"), "");
    try (Cluster cluster =
        Clusters.of(PlainSite.class).workers(2).args(mood.toString()).onEvent(e -> {}).start()) {
      List<Long> old = Clusters.pids(cluster);

      Files.writeString(mood, "throw");
      assertThatThrownBy(cluster::reload)
          .isInstanceOf(ForkException.class)
          .hasMessageContainingAll("Worker 1", "before it was ready", "no database");
      Files.writeString(mood, "exit");
      assertThatThrownBy(() -> cluster.scale(3)).hasMessageContaining("exit code 3");

      assertThat(Clusters.pids(cluster)).isEqualTo(old).contains(Client.pidAt(cluster.address()));
    }
  }

  @Test
  @Waits
  @Tag("one-engine")
  void workerThatNeverListensIsNotSwappedIn() throws Exception {
    Path mood = Files.writeString(directory.resolve("mood"), "");
    var builder = Clusters.of(PlainSite.class).args(mood.toString());
    try (Cluster cluster = builder.startTimeout(Duration.ofSeconds(6)).onEvent(e -> {}).start()) {
      long old = Client.pidAt(cluster.address());
      Files.writeString(mood, "hang");

      assertThatThrownBy(cluster::reload).isInstanceOf(ForkTimeoutException.class);

      assertThat(Clusters.pids(cluster)).containsExactly(old);
      assertThat(Client.pidAt(cluster.address())).isEqualTo(old);
    }
  }

  /** Reports the version that it finds on its class path. */
  static final class Versioned implements ClusterMain<Void, String> {
    @Override
    public void run(Worker<Void, String> worker) throws Exception {
      worker.send((String) Class.forName("Release").getField("NAME").get(null));
      worker.listener();
      worker.ready();
      worker.awaitDrain();
    }
  }

  @Test
  @Waits
  @Tag("one-engine")
  void reloadRunsTheCodeThatIsNowOnTheClassPath() throws Exception {
    BlockingQueue<String> versions = new LinkedBlockingQueue<>();
    Path current = Files.createSymbolicLink(directory.resolve("current"), release("one"));
    var builder = Clusters.of(Versioned.class).addClassPath(current);
    try (Cluster cluster = builder.onMessage((from, name) -> versions.add(name)).start()) {
      assertThat(versions.take()).isEqualTo("one");
      Files.delete(current);
      Files.createSymbolicLink(current, release("two"));

      cluster.reload();

      assertThat(versions.take()).isEqualTo("two");
    }
  }

  private Path release(String name) throws IOException {
    Path source = Files.createDirectory(directory.resolve(name)).resolve("Release.java");
    Files.writeString(
        source, "public class Release { public static String NAME = \"" + name + "\"; }");
    ToolProvider javac = ToolProvider.findFirst("javac").orElseThrow();
    assertThat(javac.run(System.out, System.err, "-proc:none", source.toString())).isZero();
    return source.getParent();
  }
}
