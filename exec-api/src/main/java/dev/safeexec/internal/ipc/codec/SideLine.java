package dev.safeexec.internal.ipc.codec;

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
final class SideLine {
  static final int MAX_FRAME_BYTES = 16 << 20;

  private final SocketChannel socket;
  private final Selector selector;
  private final Queue<ByteBuffer> outbox = new ConcurrentLinkedQueue<>();
  private volatile boolean closed;

  // Both belong to the line's thread.
  private final ByteBuffer header = ByteBuffer.allocate(Integer.BYTES);
  private @Nullable ByteBuffer body;

  SideLine(SocketChannel socket) throws IOException {
    this.socket = socket;
    socket.configureBlocking(false);
    this.selector = Selector.open();
  }

  void start(String threadName, Consumer<ByteBuffer> onFrame, Runnable onEnd) {
    Threads.create(threadName, () -> serve(onFrame, onEnd)).start();
  }

  void send(ByteBuffer payload) {
    int length = payload.remaining();
    outbox.add(ByteBuffer.allocate(Integer.BYTES + length).putInt(length).put(payload).flip());
    selector.wakeup();
  }

  void close() {
    closed = true;
    selector.wakeup();
  }

  private void serve(Consumer<ByteBuffer> onFrame, Runnable onEnd) {
    try (socket;
        selector) {
      SelectionKey key = socket.register(selector, 0);
      while (!closed) {
        for (ByteBuffer frame = readFrame(); frame != null; frame = readFrame()) {
          onFrame.accept(frame);
        }
        key.interestOps(SelectionKey.OP_READ | (flush() ? 0 : SelectionKey.OP_WRITE));
        selector.select();
        selector.selectedKeys().clear();
      }
    } catch (IOException expected) {
      // The other JVM has gone, which the main channel reports.
    } finally {
      onEnd.run();
    }
  }

  private @Nullable ByteBuffer readFrame() throws IOException {
    if (body == null) {
      if (!fill(header)) {
        return null;
      }
      int length = header.clear().getInt(0);
      if (length < 0 || length > MAX_FRAME_BYTES) {
        throw new IOException("A frame claims " + length + " bytes.");
      }
      body = ByteBuffer.allocate(length);
    }
    ByteBuffer frame = body;
    if (!fill(frame)) {
      return null;
    }
    body = null;
    return frame.flip();
  }

  private boolean fill(ByteBuffer buffer) throws IOException {
    if (socket.read(buffer) < 0) {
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
