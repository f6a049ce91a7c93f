package dev.safeexec.internal.supervise;

import dev.safeexec.internal.base.CallbackExecutor;
import dev.safeexec.internal.base.Threads;
import dev.safeexec.internal.base.Times;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Tells the user's listeners of events, in order and on a thread that no member waits for. So a
 * listener may block, restart or close. Thread-safe.
 *
 * @param <E> the events
 */
public final class EventQueue<E> {
  private static final long CLOSE_NANOS = 5 * Times.SECOND;

  private final List<? extends Consumer<? super E>> listeners;
  private final CallbackExecutor oneThread = new CallbackExecutor(1);

  private volatile @Nullable Thread delivering;

  /** Opens when the latest event has been delivered. Written under this. */
  private volatile CountDownLatch latest = new CountDownLatch(0);

  /** Takes the listeners, each of which gets every event. */
  public EventQueue(List<? extends Consumer<? super E>> listeners) {
    this.listeners = listeners;
  }

  /** Queues an event. If it runs out of heap or threads, it has not. */
  public synchronized void publish(E event) {
    if (!listeners.isEmpty()) {
      CountDownLatch delivered = new CountDownLatch(1);
      oneThread.execute(() -> deliver(event, delivered));
      latest = delivered;
    }
  }

  private void deliver(E event, CountDownLatch delivered) {
    delivering = Thread.currentThread();
    for (int i = 0; i < listeners.size(); i++) {
      try {
        listeners.get(i).accept(event);
      } catch (RuntimeException | Error e) {
        Threads.report(e);
      }
    }
    delivering = null;
    delivered.countDown();
  }

  /** Waits for the events so far as long as a close should. */
  public void awaitDelivered() {
    awaitDelivered(CLOSE_NANOS);
  }

  /** Waits for the events so far, unless a listener is the caller. An interrupt is kept. */
  public void awaitDelivered(long nanos) {
    try {
      if (!Thread.currentThread().equals(delivering)) {
        var _ = latest.await(nanos, TimeUnit.NANOSECONDS);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
