package dev.safeexec.internal.os.portable;

import dev.safeexec.internal.base.Threads;
import dev.safeexec.internal.os.WriteEnd;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Turns a process's blocking stdin into a non-blocking one. It holds a thread only to write. */
final class Feeder implements WriteEnd, Runnable {
  private static final int MOST_PENDING = 128 * 1024;

  private final OutputStream out;

  // Guarded by this. Callers fill one buffer while the thread writes the other.
  private byte[] filling = new byte[0];
  private byte[] writing = new byte[0];
  private int pending;
  private boolean running;
  private boolean broken;
  private boolean closed;
  private @Nullable Runnable ready;

  Feeder(OutputStream out) {
    this.out = out;
  }

  @Override
  public synchronized int write(byte[] bytes, int offset, int length) {
    if (broken) {
      return -1;
    }
    int count = Math.min(length, MOST_PENDING - pending);
    if (pending + count > filling.length) {
      filling = Arrays.copyOf(filling, Math.min(MOST_PENDING, 2 * (pending + count)));
    }
    System.arraycopy(bytes, offset, filling, pending, count);
    pending += count;
    if (!running) {
      Threads.execute(this);
      running = true;
    }
    return count;
  }

  @Override
  public void run() {
    while (true) {
      byte[] bytes;
      int count;
      Runnable watcher;
      synchronized (this) {
        count = broken ? 0 : pending;
        pending = 0;
        bytes = filling;
        filling = writing;
        writing = bytes;
        watcher = ready;
        ready = null;
        if (count == 0 && watcher == null) {
          running = false;
          closeIfDue();
          return;
        }
      }
      if (watcher != null) {
        watcher.run();
      }
      send(bytes, count);
    }
  }

  private void send(byte[] bytes, int count) {
    try {
      out.write(bytes, 0, count);
      out.flush();
    } catch (IOException nobodyReads) {
      synchronized (this) {
        broken = true;
      }
    }
  }

  @Override
  public synchronized void watch(Runnable ready) {
    this.ready = ready;
    if (!running) {
      Threads.execute(this);
      running = true;
    }
  }

  @Override
  public synchronized void close() {
    closed = true;
    ready = null;
    closeIfDue();
  }

  /** Closing would block behind a write that is under way. */
  private void closeIfDue() {
    if (closed && !running) {
      try {
        out.close();
      } catch (IOException nobodyReads) {
        broken = true;
      }
    }
  }
}
