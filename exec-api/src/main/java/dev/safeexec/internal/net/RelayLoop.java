package dev.safeexec.internal.net;

import dev.safeexec.internal.base.Threads;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.CancelledKeyException;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** One thread of a {@link Relay}, with the connections that it accepted. */
final class RelayLoop {
  private static final int BUFFER_BYTES = 128 << 10;
  private static final long RETRY_MILLIS = 20;

  /** As long as Linux keeps a closed socket whose peer never closes. */
  private static final long HALF_CLOSED_MILLIS = 60_000;

  final Relay relay;
  final Selector selector;

  /** Bytes pass through here, and only those that cannot be written at once are kept. */
  final ByteBuffer buffer = ByteBuffer.allocateDirect(BUFFER_BYTES);

  private final ServerSocketChannel listener;
  private final SelectionKey acceptKey;
  private final CompletableFuture<Void> ended = new CompletableFuture<>();
  private volatile boolean closed;

  // The rest belongs to the loop's thread.
  private final List<RelayedConnection> unplaced = new ArrayList<>();

  /** When each connection that its server has ended was last active, the earliest first. */
  private final Map<RelayedConnection, Long> halfClosed = new LinkedHashMap<>();

  private boolean paused;
  private long pausedAt;

  private RelayLoop(Relay relay, ServerSocketChannel listener, Selector selector)
      throws IOException {
    this.relay = relay;
    this.listener = listener;
    this.selector = selector;
    this.acceptKey = listener.register(selector, 0);
  }

  static RelayLoop start(Relay relay, ServerSocketChannel listener) throws IOException {
    Selector selector = Selector.open();
    try {
      RelayLoop loop = new RelayLoop(relay, listener, selector);
      Threads.create("relay", loop::run).start();
      return loop;
    } catch (IOException e) {
      selector.close();
      throw e;
    }
  }

  void wake() {
    selector.wakeup();
  }

  void close() {
    closed = true;
    wake();
    ended.join();
  }

  private void run() {
    try (selector) {
      try {
        while (!closed) {
          watchListener();
          long timeout = paused ? RETRY_MILLIS : halfClosed.isEmpty() ? 0 : HALF_CLOSED_MILLIS / 4;
          selector.select(this::dispatch, timeout);
          resume();
          expire();
        }
      } finally {
        for (SelectionKey key : List.copyOf(selector.keys())) {
          if (key.attachment() instanceof RelayedConnection connection) {
            connection.abandon();
          }
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } finally {
      ended.complete(null);
    }
  }

  private void watchListener() {
    try {
      acceptKey.interestOps(!paused && relay.hasBackend() ? SelectionKey.OP_ACCEPT : 0);
    } catch (CancelledKeyException expected) {
      // The listener is closed, and the open connections are being finished.
    }
  }

  private void dispatch(SelectionKey key) {
    if (key.attachment() instanceof RelayedConnection connection) {
      connection.onReady(key);
      return;
    }
    try {
      SocketChannel client = listener.accept();
      if (client != null) {
        RelayedConnection.open(this, client);
      }
    } catch (IOException outOfDescriptorsOrClosed) {
      pause();
    }
  }

  /** Holds a connection that no backend would take, and accepts no other until one does. */
  void retryLater(RelayedConnection connection) {
    unplaced.add(connection);
    pause();
  }

  private void pause() {
    if (!paused) {
      paused = true;
      pausedAt = System.nanoTime();
    }
  }

  private void resume() {
    if (paused && millisSince(pausedAt) >= RETRY_MILLIS) {
      paused = false;
      List<RelayedConnection> waiting = List.copyOf(unplaced);
      unplaced.clear();
      waiting.forEach(RelayedConnection::place);
    }
  }

  /** Gives the client of a connection that its server has ended more time to end its own half. */
  void keepHalfClosed(RelayedConnection connection) {
    halfClosed.remove(connection);
    halfClosed.put(connection, System.nanoTime());
  }

  void forget(RelayedConnection connection) {
    halfClosed.remove(connection);
  }

  private void expire() {
    while (!halfClosed.isEmpty()) {
      Map.Entry<RelayedConnection, Long> oldest = halfClosed.entrySet().iterator().next();
      if (millisSince(oldest.getValue()) < HALF_CLOSED_MILLIS) {
        return;
      }
      oldest.getKey().abandon();
    }
  }

  private static long millisSince(long nanoTime) {
    return TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - nanoTime);
  }
}
