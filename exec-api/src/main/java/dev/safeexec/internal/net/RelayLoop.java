package dev.safeexec.internal.net;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.safeexec.internal.base.Shortages;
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
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One thread of a {@link Relay}, with the connections that it accepted. Only {@link #close} ends
 * it, whatever is thrown.
 */
final class RelayLoop {
  private static final int BUFFER_BYTES = 128 << 10;
  private static final int HEADROOM_BYTES = 4 << 10;
  private static final long RETRY_MILLIS = 20;

  /** As long as Linux keeps a closed socket whose peer never closes. */
  private static final long HALF_CLOSED_MILLIS = 60_000;

  final Relay relay;
  final Selector selector;

  /** Bytes pass through here, and only those that cannot be written at once are kept. */
  final ByteBuffer buffer = ByteBuffer.allocateDirect(BUFFER_BYTES);

  private final ServerSocketChannel listener;
  private final SelectionKey acceptKey;
  private final Consumer<SelectionKey> dispatcher = this::dispatch;
  private final Thread thread;
  private volatile boolean closed;

  /** Volatile, or the compiler would leave out the allocation. */
  @SuppressWarnings("unused")
  private volatile byte @Nullable [] headroom;

  // The rest belongs to the loop's thread.
  private final List<RelayedConnection> unplaced = new ArrayList<>();

  /** When each connection that its server has ended was last active, the earliest first. */
  private final Map<RelayedConnection, Long> halfClosed = new LinkedHashMap<>();

  /** Set during each round, so that the next can tell that this one threw, and at what. */
  private boolean roundUnfinished;

  private @Nullable RelayedConnection serving;
  private @Nullable SocketChannel accepted;

  private boolean paused;
  private long pausedAt;

  private RelayLoop(Relay relay, ServerSocketChannel listener, Selector selector)
      throws IOException {
    this.relay = relay;
    this.listener = listener;
    this.selector = selector;
    this.acceptKey = listener.register(selector, 0);
    Runnable run = this::run;
    this.thread = Threads.create("relay", () -> Shortages.outlast(run));
  }

  static RelayLoop start(Relay relay, ServerSocketChannel listener) throws IOException {
    Selector selector = Selector.open();
    try {
      RelayLoop loop = new RelayLoop(relay, listener, selector);
      loop.thread.start();
      return loop;
    } catch (IOException | OutOfMemoryError e) {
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
    Uninterruptibles.joinUninterruptibly(thread);
  }

  /** It is called again if it runs out of heap. */
  private void run() {
    while (!closed) {
      try {
        if (roundUnfinished) {
          repair();
        }
        roundUnfinished = true;
        watchListener();
        long timeout = paused ? RETRY_MILLIS : halfClosed.isEmpty() ? 0 : HALF_CLOSED_MILLIS / 4;
        Thread.interrupted(); // With the flag set, select would never wait.
        selector.select(dispatcher, timeout);
        resume();
        expire();
        roundUnfinished = false;
      } catch (OutOfMemoryError shortage) {
        Shortages.pause();
      } catch (IOException | RuntimeException | Error e) {
        Threads.report(e);
        Shortages.pause();
      }
    }
    for (SelectionKey key : List.copyOf(selector.keys())) {
      if (key.attachment() instanceof RelayedConnection connection) {
        connection.abandon();
      }
    }
    try {
      selector.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Cleans up after a round that threw. It costs the one connection that was being served. */
  @SuppressWarnings("ReferenceEquality") // The very object is meant.
  private void repair() {
    if (serving != null) {
      serving.reset();
      serving = null;
    }
    if (accepted != null) {
      RelayedConnection.close(accepted, true);
      accepted = null;
    }
    // The selector forgets a change of interest if it runs out of heap while applying it.
    for (SelectionKey key : selector.keys()) {
      if (key.isValid() && key != acceptKey) {
        int interest = key.interestOps();
        try {
          key.interestOps(0);
        } finally {
          key.interestOps(interest);
        }
      }
    }
    pause();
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
      serving = connection;
      connection.onReady(key);
    } else {
      accept();
    }
    serving = null;
  }

  private void accept() {
    // The JDK loses a socket if the heap runs out inside accept. Better to leave the client queued.
    headroom = new byte[HEADROOM_BYTES];
    headroom = null;
    try {
      accepted = listener.accept();
    } catch (IOException outOfDescriptorsOrClosed) {
      pause();
    }
    if (accepted != null) {
      try {
        serving = new RelayedConnection(this, accepted);
        serving.place();
      } catch (IOException alreadyReset) {
        RelayedConnection.close(accepted, true);
      }
      accepted = null;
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
      for (int left = unplaced.size(); left > 0; left--) {
        serving = unplaced.remove(0);
        serving.place();
        serving = null;
      }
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
