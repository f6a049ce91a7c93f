package dev.safeexec.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.safeexec.testing.Await;
import dev.safeexec.testing.Background;
import dev.safeexec.testing.LeakChecked;
import dev.safeexec.testing.Waits;
import java.io.IOException;
import java.net.Socket;
import java.nio.channels.ClosedChannelException;
import java.time.Duration;
import java.util.concurrent.Phaser;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Set {@code -Dsafeexec.soak.seconds=120} for the long form. */
@LeakChecked
@Tag("one-engine")
class LongConnectionTest {
  private static final Duration SILENCE =
      Duration.ofSeconds(Long.getLong("safeexec.soak.seconds", 0));
  private static final Duration DRAIN = Duration.ofMillis(1500);

  /** Echoes, as a WebSocket server might, and waits for its clients before it exits. */
  static final class Echo implements ClusterMain<Void, Void> {
    @Override
    public void run(Worker<Void, Void> worker) throws Exception {
      var listener = worker.listener();
      Phaser clients = new Phaser(1);
      worker.ready();
      try {
        while (true) {
          Socket client = listener.accept().socket();
          clients.register();
          new Thread(() -> echo(client, clients)).start();
        }
      } catch (ClosedChannelException draining) {
        clients.arriveAndAwaitAdvance();
      }
    }

    private static void echo(Socket client, Phaser clients) {
      try (client) {
        client.getInputStream().transferTo(client.getOutputStream());
      } catch (IOException gone) {
        // The client has left.
      }
      clients.arriveAndDeregister();
    }
  }

  private static boolean echoes(Socket socket) {
    try {
      socket.getOutputStream().write(42);
      return socket.getInputStream().read() == 42;
    } catch (IOException ended) {
      return false;
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  @Waits
  @Timeout(600)
  void survivesSilenceAndAReloadUntilTheDrainTimeout(boolean relay) throws IOException {
    var builder = Clusters.of(Echo.class).drainTimeout(DRAIN).keepAliveGrace(Duration.ofMillis(50));
    try (Cluster cluster = (relay ? builder.relay() : builder).onEvent(event -> {}).start();
        Socket socket = new Socket(cluster.address().getAddress(), cluster.address().getPort())) {
      assertThat(echoes(socket)).isTrue();
      Await.elapse(SILENCE);
      assertThat(echoes(socket)).isTrue();

      long start = System.nanoTime();
      var reload = Background.run(cluster::reload);
      Await.until("the connection's end", () -> !echoes(socket));

      assertThat(Await.since(start)).isGreaterThan(DRAIN);
      reload.join();
    }
  }
}
