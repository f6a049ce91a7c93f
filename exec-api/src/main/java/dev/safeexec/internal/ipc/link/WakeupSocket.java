package dev.safeexec.internal.ipc.link;

import dev.safeexec.internal.base.Times;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedSelectorException;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;

/**
 * A socket that carries no data, only wake-ups and the news that the other process has gone.
 *
 * <p>It is non-blocking because an interrupt would close a blocking channel.
 */
final class WakeupSocket {
  private final SocketChannel socket;
  private final Selector selector;
  private final ByteBuffer tone = ByteBuffer.allocateDirect(1); // Guarded by this.
  private final ByteBuffer heard = ByteBuffer.allocateDirect(256); // One listener at a time.

  WakeupSocket(SocketChannel socket) throws IOException {
    this.socket = socket;
    socket.configureBlocking(false);
    selector = Selector.open();
    socket.register(selector, SelectionKey.OP_READ);
  }

  /** Wakes the listener in the other process. */
  synchronized void ring() {
    try {
      socket.write(tone.clear());
    } catch (IOException gone) {
      // The listener on this side learns of it from the end of the stream.
    }
  }

  /** Wakes the listener in this process, now or when it next listens. */
  void wakeListener() {
    selector.wakeup();
  }

  /**
   * Waits for a ring, a wake-up, an interrupt or the timeout.
   *
   * @return false if the other process has gone, or this bell is closed
   */
  boolean listen(long nanos) {
    try {
      if (nanos > 0) {
        selector.select(nanos == Times.NEVER ? 0 : nanos / 1_000_000 + 1);
        selector.selectedKeys().clear();
      }
      return socket.read(heard.clear()) >= 0;
    } catch (IOException | ClosedSelectorException gone) {
      return false;
    }
  }

  void close() {
    try (socket) {
      selector.close();
    } catch (IOException ignored) {
      // Nothing was buffered, so nothing is lost.
    }
  }
}
