package dev.safeexec.internal.ipc.link;

import dev.safeexec.internal.base.Shortages;
import dev.safeexec.internal.base.Times;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedSelectorException;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import org.jspecify.annotations.Nullable;

/**
 * A socket that carries no data, only wake-ups and the news that the other process has gone. It is
 * non-blocking because an interrupt would close a blocking channel.
 *
 * <p>A sandboxed fork has only one socket, which two of these then share. Each writes a byte of its
 * own, and whichever listener reads the other's byte passes the wake-up on.
 */
final class WakeupSocket {
  private final SocketChannel socket;
  private final Selector selector;
  private final byte ownByte;
  private final ByteBuffer toSend = ByteBuffer.allocateDirect(1); // Guarded by this.
  private final ByteBuffer heard = ByteBuffer.allocateDirect(256); // One listener at a time.
  private volatile @Nullable WakeupSocket sharer;

  WakeupSocket(SocketChannel socket, char ownByte) throws IOException {
    this.socket = socket;
    this.ownByte = (byte) ownByte;
    toSend.put(0, this.ownByte);
    socket.configureBlocking(false);
    selector = Selector.open();
    try {
      socket.register(selector, SelectionKey.OP_READ);
    } catch (IOException | Error e) {
      selector.close();
      throw e;
    }
  }

  /** Says that another object listens on the same socket. */
  void shareWith(WakeupSocket other) {
    sharer = other;
    other.sharer = this;
  }

  /** Wakes the listener in the other process. */
  synchronized void wakeOtherSide() {
    while (true) {
      try {
        socket.write(toSend.clear());
        return;
      } catch (IOException gone) {
        return; // The listener on this side learns of it from the end of the stream.
      } catch (OutOfMemoryError shortage) {
        Shortages.pause();
      }
    }
  }

  /** Wakes the listener in this process, now or when it next listens. */
  void wakeListener() {
    selector.wakeup();
  }

  /**
   * Waits for a wake-up from either process, an interrupt or the timeout.
   *
   * @return false if the other process has gone, or this socket is closed
   */
  boolean listen(long nanos) {
    try {
      if (nanos > 0) {
        selector.select(nanos == Times.NEVER ? 0 : nanos / Times.MILLISECOND + 1);
        selector.selectedKeys().clear();
      }
      int count = socket.read(heard.clear());
      WakeupSocket other = sharer;
      for (int i = 0; other != null && i < count; i++) {
        if (heard.get(i) != ownByte) {
          other.wakeListener();
          break;
        }
      }
      return count >= 0;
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
