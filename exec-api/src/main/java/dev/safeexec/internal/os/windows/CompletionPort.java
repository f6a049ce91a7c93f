package dev.safeexec.internal.os.windows;

import dev.safeexec.internal.base.Shortages;
import dev.safeexec.internal.base.Threads;
import dev.safeexec.internal.base.Times;
import dev.safeexec.internal.os.LaunchException;
import dev.safeexec.internal.os.windows.win32.Kernel32;
import dev.safeexec.internal.os.windows.win32.NativeMemory;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The I/O completion port that all pipes and jobs report to, and the one thread that reads it. The
 * thread runs for as long as anything is registered, so that a launch is the only step that can
 * fail for want of it.
 */
final class CompletionPort implements Runnable {
  /** What is registered. Both calls come on the port's thread, and again if memory runs out. */
  interface Listener {
    /** Takes a packet: a finished operation and its size, or a job's message and a pid. */
    void received(int value, long detail);

    /** Is called a few times a second, for what Windows does not promise to report. */
    default void check() {}
  }

  private static final int CHECK_MILLIS = 250;

  // Where GetQueuedCompletionStatus puts its results.
  private static final int KEY = 0;
  private static final int DETAIL = 8;
  private static final int VALUE = 16;

  private final long handle;
  private final long unwatchedEvent;
  private final NativeMemory packet = new NativeMemory(VALUE + Integer.BYTES);
  private final Map<Long, Listener> listeners = new ConcurrentHashMap<>();

  // Guarded by this. A key is never used twice, so a late packet finds no listener.
  private long lastKey;
  private boolean running;

  /** Confined to the port's thread. */
  private long checkedAt = System.nanoTime();

  CompletionPort() throws LaunchException {
    handle = WindowsCodes.orLaunchFailure(Kernel32.CreateIoCompletionPort.call(-1, 0, 0, 1));
    unwatchedEvent = WindowsCodes.orLaunchFailure(Kernel32.CreateEventW.call(0, 1, 0, 0));
  }

  long handle() {
    return handle;
  }

  /** Returns an {@code hEvent} whose low bit keeps an operation's packet out of the port. */
  long eventForNoPacket() {
    return unwatchedEvent | 1;
  }

  /** Returns the key of the packets that the listener gets, until {@link #unregister}. */
  synchronized long register(Listener listener) {
    if (!running) {
      Threads.create("io", this).start();
      running = true;
    }
    listeners.put(++lastKey, listener);
    return lastKey;
  }

  void unregister(long key) {
    listeners.remove(key);
  }

  /** Queues a packet of zeros. */
  void post(long key) throws IOException {
    WindowsCodes.check(
        Kernel32.PostQueuedCompletionStatus.call(handle, 0, key, 0), "PostQueuedCompletionStatus");
  }

  /** Runs a watcher, if there is one, on the port's thread. */
  static void notify(@Nullable Runnable watcher) {
    if (watcher != null) {
      Shortages.outlast(watcher);
    }
  }

  @Override
  public void run() {
    ByteBuffer received = packet.bytes();
    while (true) {
      try {
        // A packet stays in the buffer until it has been delivered, so that a shortage loses none.
        if (received.getLong(KEY) == 0) {
          long at = packet.address();
          long result =
              Kernel32.GetQueuedCompletionStatus.call(
                  handle, at + VALUE, at + KEY, at + DETAIL, CHECK_MILLIS);
          if (result < 0 && received.getLong(DETAIL) == 0) {
            received.putLong(KEY, 0);
            if (retire()) {
              return;
            }
          }
        }
        Listener listener = listeners.get(received.getLong(KEY));
        if (listener != null) {
          listener.received(received.getInt(VALUE), received.getLong(DETAIL));
        }
        received.putLong(KEY, 0);
        checkIfDue();
      } catch (OutOfMemoryError shortage) {
        Shortages.pause();
      } catch (RuntimeException | Error failure) {
        received.putLong(KEY, 0);
        Threads.report(failure);
      }
    }
  }

  private synchronized boolean retire() {
    running = !listeners.isEmpty();
    return !running;
  }

  private void checkIfDue() {
    long now = System.nanoTime();
    if (now - checkedAt >= CHECK_MILLIS * Times.MILLISECOND) {
      checkedAt = now;
      for (Listener listener : listeners.values()) {
        listener.check();
      }
    }
  }
}
