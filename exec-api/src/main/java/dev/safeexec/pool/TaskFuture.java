package dev.safeexec.pool;

import dev.safeexec.fork.ForkExitException;
import dev.safeexec.internal.base.Alarm;
import dev.safeexec.internal.base.Threads;
import dev.safeexec.internal.fork.ForkInternals;
import dev.safeexec.internal.ipc.codec.Attachments;
import dev.safeexec.internal.ipc.codec.Encoder;
import dev.safeexec.internal.ipc.jvm.Endpoint;
import dev.safeexec.internal.ipc.jvm.ForkedJvm;
import dev.safeexec.internal.ipc.jvm.UserClass;
import dev.safeexec.internal.ipc.link.ExceptionReport;
import dev.safeexec.internal.ipc.link.Frame;
import dev.safeexec.internal.ipc.link.SendOutcome;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * One submitted task, which is also its future. Whoever completes the future from outside, by
 * {@code cancel}, {@code orTimeout} or otherwise, cancels the task.
 *
 * <p>It ends in two steps. To <i>decide</i> it fixes the outcome, and is safe under a lock. To
 * <i>publish</i> it completes the future, which runs the caller's callbacks.
 *
 * <p>Its plain fields belong to whoever holds it: the queue under its lock, or one dispatcher.
 */
final class TaskFuture<O extends @Nullable Object> extends CompletableFuture<O> {
  private static final byte[] NOTHING = new byte[0];

  /** Larger inputs are sent only to a worker that is waiting for them. */
  private static final int SMALL_BYTES = 2048;

  final UserClass taskClass;
  final int length;
  final long submittedAt;

  /** Publishes it. It exists from the start, since the heap may be full at the end. */
  final Runnable publication = this::publish;

  private final int classIndex;
  private final TaskQueue queue;
  private final AtomicBoolean decided = new AtomicBoolean();

  private byte[] input;
  private @Nullable Attachments memory;

  /** Where its progress goes, if anyone listens. Set before it is queued. */
  @Nullable ProgressFeed<?> progress;

  /** Whether the caller has the future, and so may attach callbacks. Set before it is queued. */
  boolean exposed;

  /** Its ticket with the worker that it was sent to, or 0. */
  long ticket;

  /** Whether it takes up room in the queue. */
  boolean counted;

  /** How many more workers may die with it next in line, but not started, before it fails. */
  int chances = 3;

  // Its place in a TaskList.
  boolean listed;
  @Nullable TaskFuture<?> previous;
  @Nullable TaskFuture<?> next;

  /** Who to tell of a cancellation. */
  volatile @Nullable TaskDispatcher dispatcher;

  private volatile boolean awaited;

  private boolean publishable;
  private @Nullable O result;
  private @Nullable Throwable failure;

  @SuppressWarnings("NullAway") // Every format takes null.
  TaskFuture(int classIndex, UserClass taskClass, @Nullable Object value, TaskQueue queue) {
    this.classIndex = classIndex;
    this.taskClass = taskClass;
    this.queue = queue;
    submittedAt = queue.clock.nanoTime();
    Encoder encoder = new Encoder(queue.limits.messageBytes());
    memory = taskClass.input().write(value, encoder);
    length = encoder.size();
    input = length > SMALL_BYTES ? encoder.toByteArray() : encoder.array();
  }

  String name() {
    return taskClass.type().getSimpleName();
  }

  /** Whether it may be sent to a worker that is still busy, and so may have to be taken back. */
  boolean canGoAhead() {
    return length <= SMALL_BYTES && memory == null;
  }

  /** Whether its class sends progress, heard or not. */
  boolean sendsProgress() {
    return ProgressTask.class.isAssignableFrom(taskClass.type());
  }

  /** Sends the input, after its shared memory if it has any, within a time limit. */
  SendOutcome sendTo(ForkedJvm worker, long nanos) throws InterruptedException {
    if (memory != null) {
      // Only the death of a frozen worker ends the wait for its receipt.
      Alarm alarm = Threads.schedule(worker::kill, nanos);
      try {
        if (!worker.endpoint().deliver(memory)) {
          return SendOutcome.CLOSED;
        }
      } finally {
        alarm.close();
      }
      memory = null;
      chances = 0; // Its memory is now with this worker, and cannot go to another.
    }
    return worker.link().send(classIndex, input, length, nanos);
  }

  /** Whether its outcome is fixed, though the future may not say so yet. */
  boolean decided() {
    return decided.get();
  }

  /** Decides it from the worker's answer. */
  void accept(Frame answer, Endpoint worker) {
    if (answer.kind() != WorkerEntry.RETURNED) {
      ExceptionReport thrown = ExceptionReport.fromBytes(answer.bytes());
      decide(null, new TaskFailedException(name(), ForkInternals.remote(thrown)));
    } else if (decided()) {
      worker.discard(taskClass.output(), answer);
      release();
    } else {
      try {
        decide(worker.read(taskClass.<O>output(), answer), null);
      } catch (RuntimeException | Error unreadable) {
        decide(null, unreadable);
      }
    }
  }

  /** Fixes the outcome, unless that is done. The caller must then see that it is published. */
  void decide(@Nullable O value, @Nullable Throwable thrown) {
    release();
    AtomicLong total = queue.totals.totalFor(thrown);
    if (decided.compareAndSet(false, true)) {
      total.incrementAndGet();
      result = value;
      failure = thrown;
      publishable = true;
    }
  }

  /** Whether it was decided by its worker's answer or death, which follow all of its progress. */
  boolean endedByWorker() {
    return publishable
        && (failure == null
            || failure instanceof TaskFailedException
            || failure instanceof ForkExitException);
  }

  /** Completes the future, unless the caller got there first. It is safe to repeat. */
  @SuppressWarnings("NullAway") // The result is null only if the task returned null.
  private void publish() {
    if (publishable && failure == null) {
      super.complete(result);
    } else if (publishable) {
      super.completeExceptionally(failure);
    }
  }

  /**
   * Spinning spares a caller a sleep, and a driver the waking of it, while answers come that
   * quickly.
   */
  @SuppressWarnings("ThreadPriorityCheck") // Only speed depends on the yield.
  private void beginWait() {
    if (isDone()) {
      return;
    }
    awaited = true;
    if (queue.totals.answersAreQuick() && !Threads.onVirtualThread()) {
      long start = System.nanoTime();
      while (!isDone() && System.nanoTime() - start < PoolTotals.QUICK_NANOS) {
        Thread.yield();
      }
    }
  }

  /** Lets go of the input, since the caller may keep the future for long. */
  void release() {
    input = NOTHING;
    dispatcher = null;
    if (memory != null) {
      memory.drop();
      memory = null;
    }
  }

  /** Whether publishing it would run more than the waking of one thread that waits for it. */
  boolean hasCallbacks() {
    return getNumberOfDependents() > (awaited ? 1 : 0);
  }

  @Override
  public O join() {
    beginWait();
    return super.join();
  }

  @Override
  public O get() throws InterruptedException, ExecutionException {
    beginWait();
    return super.get();
  }

  @Override
  public O get(long timeout, TimeUnit unit)
      throws InterruptedException, ExecutionException, TimeoutException {
    awaited = true;
    return super.get(timeout, unit);
  }

  @Override
  public boolean cancel(boolean mayInterruptIfRunning) {
    abandon();
    return super.cancel(mayInterruptIfRunning);
  }

  @Override
  public boolean complete(O value) {
    abandon();
    return super.complete(value);
  }

  @Override
  public boolean completeExceptionally(Throwable thrown) {
    abandon();
    return super.completeExceptionally(thrown);
  }

  private void abandon() {
    if (decided.compareAndSet(false, true)) {
      queue.totals.cancelled.incrementAndGet();
      // A dispatcher that takes the task sets this field and then checks for a decision, so one of
      // us sees the other.
      TaskDispatcher holder = dispatcher;
      if (holder != null) {
        holder.noteCancellation();
      }
      queue.remove(this);
    }
  }
}
