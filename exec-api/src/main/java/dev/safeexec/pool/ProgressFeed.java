package dev.safeexec.pool;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.safeexec.internal.base.Shortages;
import dev.safeexec.internal.ipc.jvm.Endpoint;
import dev.safeexec.internal.ipc.link.Frame;
import java.util.LinkedList;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Passes one task's progress to its listener, in order and on the pool's callback threads, and
 * publishes the task after the last message. Thread-safe.
 */
final class ProgressFeed<P extends @Nullable Object> implements Runnable {
  private record Message<P extends @Nullable Object>(P value, int length) {}

  private final TaskFuture<?> task;
  private final Consumer<? super P> listener;
  private final TaskQueue queue;

  /** An array deque loses its contents if it cannot grow. */
  @GuardedBy("this")
  @SuppressWarnings("JdkObsolete")
  private final LinkedList<Message<P>> unheard = new LinkedList<>();

  @GuardedBy("this")
  private long unheardBytes;

  @GuardedBy("this")
  private boolean delivering;

  @GuardedBy("this")
  private boolean ended;

  ProgressFeed(TaskFuture<?> task, Consumer<? super P> listener, TaskQueue queue) {
    this.task = task;
    this.listener = listener;
    this.queue = queue;
  }

  /** Whether the listener is so far behind that the worker should be held back. */
  synchronized boolean full() {
    return !queue.limits.admit(unheard.size(), unheardBytes, 1);
  }

  /** Decodes a message and queues it. One that cannot be decoded fails the task. */
  void add(Frame frame, Endpoint worker) {
    try {
      P value = worker.read(task.taskClass.<P>format(WorkerEntry.PROGRESS_TYPE), frame);
      synchronized (this) {
        unheard.add(new Message<>(value, frame.length()));
        unheardBytes += frame.length();
        deliver();
      }
    } catch (RuntimeException | Error lost) {
      task.decide(null, lost);
    }
  }

  /** Has the task, which is decided, published once the listener has had every message. */
  synchronized void end() {
    ended = true;
    deliver();
  }

  @GuardedBy("this")
  private void deliver() {
    if (!delivering) {
      queue.publisher.callbacks.execute(this);
      delivering = true;
    }
  }

  @Override
  public void run() {
    while (true) {
      Message<P> message;
      synchronized (this) {
        message = unheard.poll();
        if (message == null) {
          delivering = false;
          if (!ended) {
            return;
          }
          break;
        }
        unheardBytes -= message.length();
      }
      try {
        if (!task.isDone()) {
          listener.accept(message.value());
        }
      } catch (RuntimeException | Error e) {
        fail(e);
      }
    }
    queue.publisher.publishHandedOver(task);
  }

  private void fail(Throwable thrown) {
    while (true) {
      try {
        task.completeExceptionally(thrown);
        return;
      } catch (OutOfMemoryError shortage) {
        Shortages.pause();
      }
    }
  }
}
