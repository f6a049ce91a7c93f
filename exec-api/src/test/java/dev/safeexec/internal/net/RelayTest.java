package dev.safeexec.internal.net;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.safeexec.testing.Await;
import dev.safeexec.testing.LeakChecked;
import java.io.Closeable;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketException;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@LeakChecked
@Tag("one-engine")
class RelayTest {
  private static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();

  private final List<Closeable> opened = new ArrayList<>();
  private ListeningSocket listener;
  private Relay relay;

  @BeforeEach
  void listen() throws IOException {
    listener = ListeningSocket.open(new InetSocketAddress(LOOPBACK, 0), false);
    relay = new Relay(listener.channel());
  }

  @AfterEach
  void closeAll() throws IOException {
    relay.close();
    listener.channel().close();
    for (Closeable each : opened) {
      each.close();
    }
  }

  @Test
  void backendsTakeTurns() throws IOException {
    List<ServerSocket> servers = List.of(backend(), backend(), backend());
    for (int i = 0; i < 9; i++) {
      connect().getOutputStream().write(i);

      assertThat(accept(servers.get(i % 3)).getInputStream().read()).isEqualTo(i);
    }
  }

  @Test
  void eitherSideCanEndItsHalfAndStillRead() throws IOException {
    ServerSocket server = backend();
    for (boolean clientFirst : List.of(true, false)) {
      Socket client = connect();
      Socket served = accept(server);
      Socket first = clientFirst ? client : served;
      Socket second = clientFirst ? served : client;

      first.getOutputStream().write("question".getBytes(UTF_8));
      first.shutdownOutput();
      assertThat(second.getInputStream().readAllBytes()).asString(UTF_8).isEqualTo("question");
      second.getOutputStream().write("answer".getBytes(UTF_8));
      second.close();
      assertThat(first.getInputStream().readAllBytes()).asString(UTF_8).isEqualTo("answer");
    }
  }

  @Test
  void slowReaderHoldsItsSenderBackAndNobodyElse() throws IOException {
    ServerSocket server = backend();
    byte[] data = new byte[64 << 20];
    new Random(1).nextBytes(data);
    ByteBuffer unsent = ByteBuffer.wrap(data);
    SocketChannel sender = track(SocketChannel.open(listener.address()));
    Socket slow = accept(server);
    try (Selector selector = Selector.open()) {
      sender.configureBlocking(false).register(selector, SelectionKey.OP_WRITE);
      while (unsent.hasRemaining() && selector.select(key -> {}, 200) > 0) {
        sender.write(unsent.limit(Math.min(data.length, unsent.position() + (1 << 20))));
        unsent.limit(data.length);
      }
    }
    sender.shutdownOutput();
    connect().getOutputStream().write(7);

    assertThat(unsent.position()).isLessThan(data.length);
    assertThat(accept(server).getInputStream().read()).isEqualTo(7);
    assertThat(ByteBuffer.wrap(slow.getInputStream().readAllBytes()).mismatch(unsent.flip()))
        .isEqualTo(-1);
  }

  @Test
  void backendThatRefusesIsPassedOver() throws IOException {
    refusingBackend();
    ServerSocket live = backend();
    for (int i = 0; i < 4; i++) {
      connect().getOutputStream().write(i);

      assertThat(accept(live).getInputStream().read()).isEqualTo(i);
    }
  }

  @Test
  void clientsWaitWhileNoBackendWillHaveThem() throws IOException {
    connect().getOutputStream().write(1);
    refusingBackend();
    connect().getOutputStream().write(1);
    Await.elapse(Duration.ofMillis(60));
    ServerSocket late = backend();

    assertThat(accept(late).getInputStream().read()).isEqualTo(1);
    assertThat(accept(late).getInputStream().read()).isEqualTo(1);
  }

  @Test
  void resetMovesASilentClientAndIsPassedOnToOneThatHasSpoken() throws IOException {
    ServerSocket server = backend();
    Socket client = connect();
    reset(accept(server));
    Socket second = accept(server);
    client.getOutputStream().write(1);
    assertThat(second.getInputStream().read()).isEqualTo(1);

    reset(second);

    assertThatThrownBy(client.getInputStream()::read).isInstanceOf(SocketException.class);
  }

  @Test
  void removedBackendIsIdleOnceItHasEndedItsConnections() throws Exception {
    ServerSocket server = track(new ServerSocket(0, 50, LOOPBACK));
    Backend backend = relay.add((InetSocketAddress) server.getLocalSocketAddress());
    Socket client = connect();
    Socket served = accept(server);

    relay.remove(backend);
    served.getOutputStream().write(5);
    assertThat(client.getInputStream().read()).isEqualTo(5);
    assertThat(backend.idle()).isFalse();
    served.close();

    assertThat(backend.awaitIdle(Await.PATIENCE.toNanos())).isTrue();
  }

  private ServerSocket backend() throws IOException {
    ServerSocket server = track(new ServerSocket(0, 50, LOOPBACK));
    relay.add((InetSocketAddress) server.getLocalSocketAddress());
    return server;
  }

  /** Bound and not listening, so that nobody else can take the port. */
  private void refusingBackend() throws IOException {
    Socket holder = track(new Socket());
    holder.bind(new InetSocketAddress(LOOPBACK, 0));
    relay.add((InetSocketAddress) holder.getLocalSocketAddress());
  }

  private Socket connect() throws IOException {
    return track(new Socket(LOOPBACK, listener.address().getPort()));
  }

  private Socket accept(ServerSocket server) throws IOException {
    return track(server.accept());
  }

  private static void reset(Socket socket) throws IOException {
    socket.setSoLinger(true, 0);
    socket.close();
  }

  private <T extends Closeable> T track(T resource) {
    opened.add(resource);
    return resource;
  }
}
