package dev.safeexec.internal.net;

import static java.nio.channels.SelectionKey.OP_CONNECT;
import static java.nio.channels.SelectionKey.OP_READ;
import static java.nio.channels.SelectionKey.OP_WRITE;

import java.io.IOException;
import java.net.SocketException;
import java.net.StandardSocketOptions;
import java.nio.channels.SelectionKey;
import java.nio.channels.SocketChannel;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A client's socket and the one to its backend. Only its loop's thread uses it. */
final class RelayedConnection {
  private final RelayLoop loop;
  private final SocketChannel client;
  private final SelectionKey clientKey;
  private final OneWayCopy requests = new OneWayCopy();
  private final OneWayCopy responses = new OneWayCopy();
  private final List<Backend> refused = new ArrayList<>(0);

  /** The backend that counts this connection, until it has nothing more to say. */
  private @Nullable Backend backend;

  private @Nullable SocketChannel server;
  private @Nullable SelectionKey serverKey;

  RelayedConnection(RelayLoop loop, SocketChannel client) throws IOException {
    this.loop = loop;
    this.client = client;
    this.clientKey = register(client);
  }

  private SelectionKey register(SocketChannel socket) throws IOException {
    socket.configureBlocking(false);
    try {
      // The two ends have already chosen how to batch their bytes.
      socket.setOption(StandardSocketOptions.TCP_NODELAY, true);
    } catch (SocketException refused) {
      // macOS refuses options for a socket that its peer has shut, whose bytes still matter.
    }
    return socket.register(loop.selector, 0, this);
  }

  /** Connects to the next backend that will have it, or waits for one. */
  void place() {
    while ((backend = loop.relay.admit(refused)) != null) {
      try {
        SocketChannel socket = SocketChannel.open(backend.family);
        server = socket;
        SelectionKey key = register(socket);
        serverKey = key;
        // On loopback the handshake is usually over when connect returns.
        if (socket.connect(backend.address) || socket.finishConnect()) {
          // The request has often come too, and the server then gets both at one wake-up.
          advance(socket, key, true, OP_READ);
        } else {
          key.interestOps(OP_CONNECT);
        }
        return;
      } catch (IOException e) {
        leaveBackend();
      }
    }
    refused.clear();
    loop.retryLater(this);
  }

  private void leaveBackend() {
    if (backend != null) {
      refused.add(backend);
    }
    finishWithBackend();
    close(server, false);
    server = null;
    serverKey = null;
    clientKey.interestOps(0);
  }

  @SuppressWarnings("ReferenceEquality") // The very object is meant.
  void onReady(SelectionKey key) {
    SocketChannel server = this.server;
    SelectionKey serverKey = this.serverKey;
    if (key.isValid() && server != null && serverKey != null) {
      advance(server, serverKey, key == clientKey, key.readyOps());
    }
  }

  private void advance(SocketChannel server, SelectionKey serverKey, boolean ofClient, int ready) {
    try {
      if (server.isConnectionPending() && !server.finishConnect()) {
        return;
      }
      if (isDue(requests, ofClient, ready)) {
        requests.pump(client, server, loop.buffer);
      }
      if (isDue(responses, !ofClient, ready)) {
        responses.pump(server, client, loop.buffer);
      }
    } catch (IOException e) {
      // Only while no byte has passed: a request that may have been read is never sent twice.
      if (!ofClient && !requests.started() && !responses.started()) {
        leaveBackend();
        place();
      } else {
        close(true);
      }
      return;
    }
    if (responses.refused() || (responses.ended() && requests.ended())) {
      close(responses.refused() || requests.refused());
      return;
    }
    if (responses.ended()) {
      finishWithBackend();
      loop.keepHalfClosed(this);
    }
    clientKey.interestOps(interest(requests, responses));
    serverKey.interestOps(interest(responses, requests));
  }

  private static boolean isDue(OneWayCopy flow, boolean ofSource, int ready) {
    return ofSource
        ? (ready & OP_READ) != 0 && flow.wantsToRead()
        : (ready & OP_WRITE) != 0 && flow.wantsToWrite();
  }

  private static int interest(OneWayCopy from, OneWayCopy to) {
    return (from.wantsToRead() ? OP_READ : 0) | (to.wantsToWrite() ? OP_WRITE : 0);
  }

  private void finishWithBackend() {
    if (backend != null) {
      backend.finished();
      backend = null;
    }
  }

  /** Closes both sockets, with a reset if the response was cut short. */
  void abandon() {
    close(!responses.ended());
  }

  /** Closes both sockets with a reset, since bytes may have been lost. */
  void reset() {
    close(true);
  }

  /** A failure is passed on as a reset, so that half a response never looks like a whole one. */
  private void close(boolean reset) {
    close(client, reset);
    close(server, reset);
    finishWithBackend();
    loop.forget(this);
  }

  static void close(@Nullable SocketChannel socket, boolean reset) {
    try (socket) {
      if (socket != null && reset) {
        socket.setOption(StandardSocketOptions.SO_LINGER, 0);
      }
    } catch (IOException expected) {
      // It is closed either way.
    }
  }
}
