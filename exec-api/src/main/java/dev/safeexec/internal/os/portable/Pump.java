package dev.safeexec.internal.os.portable;

import dev.safeexec.internal.os.ReadEnd;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** Turns a blocking process stream into a non-blocking one, with a thread and one buffer. */
final class Pump implements ReadEnd, Runnable {
  private static final int FIRST_SIZE = 8 * 1024;
  private static final int BUSY_SIZE = 64 * 1024;

  private final InputStream in;
  private final Runnable afterEnd;

  // Guarded by this. The pump's thread alone touches the buffer while nothing is pending.
  private byte[] buffer = new byte[FIRST_SIZE];
  private int pending;
  private @Nullable IOException failure;
  private @Nullable Runnable ready;
  private boolean closed;

  Pump(InputStream in, Runnable afterEnd) {
    this.in = in;
    this.afterEnd = afterEnd;
  }

  @Override
  public void run() {
    // When the child exits, the JDK closes the pipe under this monitor, whoever still writes to it.
    synchronized (in) {
      try (in) {
        int count;
        do {
          count = in.read(buffer);
        } while (count >= 0 && offer(count));
      } catch (IOException e) {
        synchronized (this) {
          failure = e;
        }
      }
    }
    offer(-1);
    afterEnd.run();
  }

  /** Waits until the bytes, or the end, have been taken. Returns false once closed. */
  private boolean offer(int count) {
    synchronized (this) {
      pending = count;
    }
    for (Runnable watcher = awaitWatcher(); watcher != null; watcher = awaitWatcher()) {
      watcher.run();
    }
    synchronized (this) {
      if (count == buffer.length && count < BUSY_SIZE) {
        buffer = new byte[BUSY_SIZE];
      }
      return !closed;
    }
  }

  private synchronized @Nullable Runnable awaitWatcher() {
    while (pending != 0 && !closed) {
      Runnable watcher = ready;
      if (watcher != null) {
        ready = null;
        return watcher;
      }
      try {
        wait();
      } catch (InterruptedException e) {
        // Only the child's own streams end a pump; giving up here would lose output.
      }
    }
    return null;
  }

  @Override
  public synchronized int read(int wanted, Receiver receiver) throws IOException {
    int count = pending;
    if (count < 0 && failure != null) {
      throw failure;
    }
    if (count > 0) {
      pending = 0;
      notifyAll();
      receiver.receive(ByteBuffer.wrap(buffer, 0, count));
    }
    return count;
  }

  @Override
  public synchronized void watch(Runnable ready) {
    this.ready = ready;
    notifyAll();
  }

  /** Nothing frees a thread inside {@code read}, so it closes the stream when it next wakes. */
  @Override
  public synchronized void close() {
    closed = true;
    ready = null;
    notifyAll();
  }
}
