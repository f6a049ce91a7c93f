package dev.safeexec.pool;

import dev.safeexec.internal.base.CallbackExecutor;
import dev.safeexec.internal.base.Shortages;
import dev.safeexec.internal.base.Times;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;

/**
 * Completes a pool's futures so that no callback can hold up a worker, and so that blocked
 * callbacks take a bounded number of threads. Thread-safe.
 */
@SuppressWarnings("CollectionUndefinedEquality") // Futures are compared by identity.
final class TaskPublisher {
  private static final int CALLBACK_THREADS = 32;

  /** How long a close waits for callbacks, one of which may be its caller. */
  private static final long CALLBACK_GRACE_NANOS = 100 * Times.MILLISECOND;

  final CallbackExecutor callbacks;

  /** Decided tasks that a callback thread has yet to publish, or is publishing. */
  private final Set<TaskFuture<?>> handedOver = ConcurrentHashMap.newKeySet();

  /** Takes the test of whether any thread waits for room, which the workers will make. */
  TaskPublisher(BooleanSupplier queueIsFull) {
    callbacks = new CallbackExecutor(CALLBACK_THREADS, queueIsFull);
  }

  /**
   * Publishes a decided task for a driver, if possible on its own thread. It is safe to repeat.
   *
   * @return false if the thread got stuck in a callback, and another is now the driver
   */
  boolean publish(TaskFuture<?> task, CallbackExecutor.Loan driver) {
    if (task.progress != null && task.endedByWorker()) {
      handedOver.add(task);
      task.progress.end();
    } else if (!task.exposed) {
      task.publication.run();
    } else if (callbacks.hasStuckLoan() && task.hasCallbacks()) {
      publishLater(task);
    } else {
      return driver.run(task.publication);
    }
    return true;
  }

  /** Has a callback thread publish a decided task. */
  void publishLater(TaskFuture<?> task) {
    handedOver.add(task);
    callbacks.execute(() -> publishHandedOver(task));
  }

  void publishHandedOver(TaskFuture<?> task) {
    Shortages.outlast(task.publication);
    handedOver.remove(task);
  }

  /** Lets no future wait any longer for its progress listener. */
  void skipProgress() {
    handedOver.stream().filter(task -> task.progress != null).forEach(this::publishLater);
  }

  /** Waits until every decided task's future is complete. False if time ran out first. */
  boolean awaitPublished(long nanos) throws InterruptedException {
    long start = System.nanoTime();
    while (!handedOver.stream().allMatch(TaskFuture::isDone)) {
      if (Times.left(nanos, start) <= 0) {
        return false;
      }
      Thread.sleep(1);
    }
    start = System.nanoTime();
    while (!handedOver.isEmpty() && Times.left(CALLBACK_GRACE_NANOS, start) > 0) {
      Thread.sleep(1);
    }
    return true;
  }
}
