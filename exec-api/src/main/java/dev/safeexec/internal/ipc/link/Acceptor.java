package dev.safeexec.internal.ipc.link;

import dev.safeexec.internal.base.Times;
import java.io.Closeable;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.StandardProtocolFamily;
import java.net.StandardSocketOptions;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Accepts a fork's sockets. Each begins with a greeting: the secret, and one byte that says which
 * of the fork's sockets it is. A stranger who sends something else, or nothing, holds nobody up.
 */
final class Acceptor implements Closeable {
  /** How many connections may be open before they have greeted. The oldest gives way. */
  private static final int MAX_PENDING = 64;

  private final ServerSocketChannel server;
  private final Selector selector;
  private final byte[] secret;
  private final Map<SocketChannel, ByteBuffer> pending = new LinkedHashMap<>();
  private final Map<Integer, SocketChannel> greeted = new HashMap<>();
  private volatile boolean abandoned;

  private Acceptor(ServerSocketChannel server, Selector selector, byte[] secret) {
    this.server = server;
    this.selector = selector;
    this.secret = secret;
  }

  /**
   * Listens on a Unix socket, or on the loopback if {@code path} is null.
   *
   * @throws UnsupportedOperationException if the system has no Unix sockets
   */
  static Acceptor open(@Nullable Path path, byte[] secret) throws IOException {
    ServerSocketChannel server =
        path == null
            ? ServerSocketChannel.open()
            : ServerSocketChannel.open(StandardProtocolFamily.UNIX);
    try {
      server.bind(
          path == null
              ? new InetSocketAddress(InetAddress.getLoopbackAddress(), 0)
              : UnixDomainSocketAddress.of(path));
      server.configureBlocking(false);
      Selector selector = Selector.open();
      server.register(selector, SelectionKey.OP_ACCEPT);
      return new Acceptor(server, selector, secret);
    } catch (IOException | RuntimeException | Error e) {
      server.close();
      throw e;
    }
  }

  /** Returns the address on the loopback. */
  InetSocketAddress address() throws IOException {
    return (InetSocketAddress) server.getLocalAddress();
  }

  /**
   * Waits for sockets 0 to {@code count - 1}. They are closed with this, until {@link #handOver}.
   *
   * @return null on a timeout or after {@link #abandon}
   */
  @Nullable List<SocketChannel> accept(int count, long nanos)
      throws IOException, InterruptedException {
    long start = System.nanoTime();
    while (true) {
      // Read first: a fork that connected and then exited may have left messages.
      boolean last = abandoned || Times.left(nanos, start) <= 0;
      admitNewcomers();
      readGreetings(count);
      if (greeted.size() == count) {
        List<SocketChannel> sockets = new ArrayList<>();
        while (sockets.size() < count) {
          sockets.add(greeted.get(sockets.size()));
        }
        return sockets;
      }
      if (Thread.interrupted()) {
        throw new InterruptedException();
      }
      if (last) {
        return null;
      }
      selector.select(Math.max(0, Times.left(nanos, start)) / Times.MILLISECOND + 1);
      selector.selectedKeys().clear();
    }
  }

  private void admitNewcomers() throws IOException {
    SocketChannel socket;
    for (int i = 0; i < MAX_PENDING / 2 && (socket = server.accept()) != null; i++) {
      pending.put(socket, ByteBuffer.allocate(secret.length + 1));
      socket.configureBlocking(false).register(selector, SelectionKey.OP_READ);
      if (socket.supportedOptions().contains(StandardSocketOptions.TCP_NODELAY)) {
        socket.setOption(StandardSocketOptions.TCP_NODELAY, true);
      }
      if (pending.size() > MAX_PENDING) {
        dismiss(pending.keySet().iterator().next());
      }
    }
  }

  private void readGreetings(int count) throws IOException {
    for (SocketChannel socket : List.copyOf(pending.keySet())) {
      ByteBuffer greeting = Objects.requireNonNull(pending.get(socket));
      if (!read(socket, greeting)) {
        dismiss(socket);
      } else if (!greeting.hasRemaining()) {
        int index = Byte.toUnsignedInt(greeting.get(secret.length));
        byte[] given = new byte[secret.length];
        greeting.get(0, given);
        if (MessageDigest.isEqual(secret, given)
            && index < count
            && greeted.putIfAbsent(index, socket) == null) {
          pending.remove(socket);
          socket.keyFor(selector).cancel();
        } else {
          dismiss(socket);
        }
      }
    }
  }

  private static boolean read(SocketChannel socket, ByteBuffer into) {
    try {
      return socket.read(into) >= 0;
    } catch (IOException reset) {
      return false;
    }
  }

  private void dismiss(SocketChannel socket) throws IOException {
    pending.remove(socket);
    socket.close();
  }

  /** Makes the accepted sockets the caller's. */
  void handOver() {
    greeted.clear();
  }

  /** Ends the wait in {@link #accept}, from any thread. */
  void abandon() {
    abandoned = true;
    selector.wakeup();
  }

  @Override
  public void close() throws IOException {
    try (server;
        selector) {
      for (SocketChannel socket : pending.keySet()) {
        socket.close();
      }
      for (SocketChannel socket : greeted.values()) {
        socket.close();
      }
    }
  }
}
