package dev.safeexec.internal.ipc.codec;

import dev.safeexec.internal.base.Shortages;
import dev.safeexec.internal.base.Threads;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Frames in both directions over a socket that one thread serves. Senders never block and never
 * touch the socket, so neither a full buffer nor their interruption can stop the line.
 */
final class PacketSocket {
  static final int MAX_FRAME_BYTES = 16 << 20;

  private final SocketChannel socket;
  private final Selector selector;
  private final Queue<ByteBuffer> outbox = new ConcurrentLinkedQueue<>();
  private volatile boolean closed;

  // Both belong to the line's thread.
  private final ByteBuffer header = ByteBuffer.allocate(Integer.BYTES);
  private @Nullable ByteBuffer body;

  PacketSocket(SocketChannel socket) throws IOException {
    this.socket = socket;
    socket.configureBlocking(false);
    this.selector = Selector.open();
  }

  void start(String threadName, Consumer<ByteBuffer> onFrame, Runnable onEnd) {
    try {
      Threads.create(threadName, () -> serve(onFrame, onEnd)).start();
    } catch (OutOfMemoryError noThread) {
      closed = true;
      serve(onFrame, onEnd); // Only closes the socket.
      throw noThread;
    }
  }

  /** Puts its length in front of a payload. */
  static ByteBuffer pack(ByteBuffer payload) {
    int length = payload.remaining();
    return ByteBuffer.allocate(Integer.BYTES + length).putInt(length).put(payload).flip();
  }

  /** Queues what {@link #pack} returned. */
  void send(ByteBuffer packet) {
    Shortages.outlast(() -> outbox.add(packet));
    selector.wakeup();
  }

  void close() {
    closed = true;
    selector.wakeup();
  }

  private void serve(Consumer<ByteBuffer> onFrame, Runnable onEnd) {
    try (socket;
        selector) {
      while (!closed) {
        try {
          serveOnce(onFrame);
        } catch (OutOfMemoryError shortage) {
          Shortages.pause();
        }
      }
    } catch (IOException expected) {
      // The other JVM has gone, which the main channel reports.
    } finally {
      onEnd.run();
    }
  }

  /**
   * A frame is forgotten only once it has been handled, so this can be repeated after a failure.
   */
  private void serveOnce(Consumer<ByteBuffer> onFrame) throws IOException {
    for (ByteBuffer frame = readFrame(); frame != null; frame = readFrame()) {
      onFrame.accept(frame);
      body = null;
      header.clear();
    }
    socket.register(selector, SelectionKey.OP_READ | (flush() ? 0 : SelectionKey.OP_WRITE));
    selector.select();
    selector.selectedKeys().clear();
    Thread.interrupted();
  }

  private @Nullable ByteBuffer readFrame() throws IOException {
    if (body == null) {
      if (!fill(header)) {
        return null;
      }
      int length = header.getInt(0);
      if (length < 0 || length > MAX_FRAME_BYTES) {
        throw new IOException("A frame claims " + length + " bytes.");
      }
      body = ByteBuffer.allocate(length);
    }
    ByteBuffer frame = body;
    if (!fill(frame)) {
      return null;
    }
    return frame.duplicate().flip();
  }

  private boolean fill(ByteBuffer buffer) throws IOException {
    if (buffer.hasRemaining() && socket.read(buffer) < 0) {
      throw new EOFException();
    }
    return !buffer.hasRemaining();
  }

  private boolean flush() throws IOException {
    for (ByteBuffer frame = outbox.peek(); frame != null; frame = outbox.peek()) {
      socket.write(frame);
      if (frame.hasRemaining()) {
        return false;
      }
      outbox.remove();
    }
    return true;
  }
}
