package dev.safeexec.pool;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.safeexec.command.ExecException;
import dev.safeexec.fork.ForkException;
import dev.safeexec.internal.base.Clock;
import dev.safeexec.internal.base.Times;
import dev.safeexec.internal.ipc.link.QueueLimits;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Where tasks wait for workers, and workers for tasks. While a worker is idle no task waits.
 *
 * <p>A task that was sent ahead still counts against the limits, so they are exact. A method that
 * runs out of heap has lost nothing, and can be called again.
 */
final class TaskQueue {
  final QueueLimits limits;
  final Clock clock;
  final PoolTotals totals = new PoolTotals();
  final TaskPublisher publisher = new TaskPublisher(this::hasBlockedSubmitters);

  private final Runnable onDemand;

  @GuardedBy("this")
  private final TaskList tasks = new TaskList();

  /** The drivers of all workers that have become ready and have not left. */
  @GuardedBy("this")
  private final List<WorkerDriver> drivers = new ArrayList<>();

  /** The longest idle first. The last gets the next task, since its caches are warm. */
  @GuardedBy("this")
  private final ArrayList<WorkerDriver> idle = new ArrayList<>();

  @GuardedBy("this")
  private int waiting;

  @GuardedBy("this")
  private long waitingBytes;

  @GuardedBy("this")
  private int reserved;

  /** Written under the lock. */
  private volatile int blockedSubmitters;

  @GuardedBy("this")
  private boolean closed;

  @GuardedBy("this")
  private boolean stopped;

  /** Set while every worker has spent its restart budget. */
  @GuardedBy("this")
  private @Nullable ExecException outage;

  /**
   * Creates an empty queue.
   *
   * @param onDemand called under the lock when tasks begin to wait for a worker
   */
  TaskQueue(QueueLimits limits, Clock clock, Runnable onDemand) {
    this.limits = limits;
    this.clock = clock;
    this.onDemand = onDemand;
  }

  /**
   * Holds a place for a task that is yet to be encoded, unless the limits have been reached.
   * Encoding may transfer memory, so afterwards is too late to refuse.
   */
  synchronized boolean reserve() {
    requireOpen();
    boolean room = limits.admit(Math.max(0, waiting + reserved - idle.size()), waitingBytes, 1);
    reserved += room ? 1 : 0;
    return room;
  }

  synchronized void unreserve() {
    reserved--;
  }

  /**
   * Queues a task, or returns an idle driver, which the caller must then give the task to.
   *
   * @param wait whether to wait for room, or to rely on a place held by {@link #reserve}
   */
  synchronized @Nullable WorkerDriver add(TaskFuture<?> task, boolean wait)
      throws InterruptedException {
    requireOpen();
    while (wait && idle.isEmpty() && !limits.admit(waiting, waitingBytes, task.length)) {
      blockedSubmitters = blockedSubmitters + 1;
      try {
        wait();
      } finally {
        blockedSubmitters = blockedSubmitters - 1;
      }
      requireOpen();
    }
    WorkerDriver driver = idle.isEmpty() ? null : idle.remove(idle.size() - 1);
    if (driver == null) {
      count(task);
      tasks.addLast(task);
      if (tasks.size() == 1) {
        onDemand.run();
      }
    }
    signal();
    return driver;
  }

  /** Wakes one blocked submitter if there is room. It wakes the next; there may be thousands. */
  @GuardedBy("this")
  private void signal() {
    if (closed) {
      notifyAll();
    } else if (blockedSubmitters > 0
        && (!idle.isEmpty() || limits.admit(waiting, waitingBytes, 1))) {
      notify();
    }
  }

  private boolean hasBlockedSubmitters() {
    return blockedSubmitters > 0;
  }

  synchronized void requireOpen() {
    if (closed) {
      throw new RejectedExecutionException("The pool is closed.");
    }
    if (outage != null) {
      throw refusal();
    }
  }

  /** Why a task will not run, once the pool is {@link #stopped} or has no workers. */
  synchronized RuntimeException refusal() {
    return stopped || outage == null
        ? new CancellationException("The pool was stopped.")
        : new ForkException("The pool has no workers. " + outage.getMessage(), outage);
  }

  /** Takes a cancelled task out, if it is still here. */
  synchronized void remove(TaskFuture<?> task) {
    if (task.listed) {
      take(task);
      task.release();
    }
  }

  @GuardedBy("this")
  private void take(TaskFuture<?> task) {
    tasks.remove(task);
    uncount(task);
  }

  /**
   * Moves tasks to a dispatcher.
   *
   * @param held its tasks, the running one first; it is topped up to {@code depth}
   * @param ended its tasks that have ended since its last call; it is emptied
   */
  synchronized void supply(
      ArrayDeque<TaskFuture<?>> held, ArrayDeque<TaskFuture<?>> ended, int depth) {
    uncountAll(ended);
    // Leave the other workers their share, or a short burst would run on one.
    int share = (tasks.size() + drivers.size() - 1) / drivers.size();
    for (TaskFuture<?> next;
        share-- > 0 && held.size() < depth && (next = tasks.first()) != null; ) {
      if (!held.isEmpty() && (!next.canGoAhead() || held.getLast().sendsProgress())) {
        break;
      }
      tasks.remove(next);
      held.add(next);
    }
    if (!held.isEmpty()) {
      uncount(held.getFirst());
    }
  }

  /** Makes a driver idle, unless there is work for it or its worker has gone. */
  synchronized boolean rest(WorkerDriver driver) {
    if (tasks.size() > 0 || !driver.worker.alive()) {
      return false;
    }
    idle.add(driver);
    signal();
    return true;
  }

  /** Puts a task that certainly never started back at the front. Call {@link #settle} next. */
  synchronized void putBack(TaskFuture<?> task) {
    task.dispatcher = null;
    if (task.decided()) {
      uncount(task);
      task.release();
    } else {
      count(task);
      tasks.addFirst(task);
    }
  }

  /** Gives the waiting tasks to idle workers, or fails them if they can no longer run. */
  synchronized void settle() {
    for (TaskFuture<?> task; (task = tasks.first()) != null; ) {
      if (stopped || outage != null) {
        task.decide(null, refusal());
        publisher.publishLater(task);
        take(task);
      } else if (!idle.isEmpty()) {
        take(task);
        idle.remove(idle.size() - 1).wake(task);
      } else {
        onDemand.run();
        return;
      }
    }
  }

  @GuardedBy("this")
  private void count(TaskFuture<?> task) {
    if (!task.counted) {
      task.counted = true;
      waiting++;
      waitingBytes += task.length;
    }
  }

  @GuardedBy("this")
  private void uncount(TaskFuture<?> task) {
    if (task.counted) {
      task.counted = false;
      waiting--;
      waitingBytes -= task.length;
      signal();
    }
  }

  @GuardedBy("this")
  private void uncountAll(ArrayDeque<TaskFuture<?>> ended) {
    for (TaskFuture<?> task; (task = ended.poll()) != null; ) {
      uncount(task);
    }
  }

  synchronized void join(WorkerDriver driver) {
    idle.ensureCapacity(drivers.size() + 1);
    drivers.add(driver);
  }

  synchronized void leave(WorkerDriver driver, ArrayDeque<TaskFuture<?>> ended) {
    uncountAll(ended);
    drivers.remove(driver);
    notifyAll();
  }

  /** Wakes the idle drivers whose workers have gone, so that they end. */
  synchronized void wakeDead() {
    for (int i = idle.size() - 1; i >= 0; i--) {
      if (!idle.get(i).worker.alive()) {
        idle.remove(i).wake(null);
      }
    }
  }

  /**
   * Dismisses the workers that have been idle for this long, as far as {@code keep} others serve.
   *
   * @return when to call again, or {@link Times#NEVER} if there are no more to spare
   */
  synchronized long dismissIdle(long idleNanos, int keep) {
    for (int spare = serving() - keep; spare > 0; spare--) {
      long left = idleNanos - (idle.isEmpty() ? 0 : clock.nanoTime() - idle.get(0).idleSince());
      if (left > 0) {
        return left;
      }
      idle.remove(0).dismiss();
    }
    return Times.NEVER;
  }

  /** Notes that there are no workers and why, or with null that there are some again. */
  synchronized void setOutage(@Nullable ExecException reason) {
    outage = reason;
    settle();
    notifyAll();
  }

  /** Refuses new tasks, and waits until the others have ended. False if time ran out first. */
  synchronized boolean drain(long nanos) throws InterruptedException {
    closed = true;
    notifyAll();
    long start = System.nanoTime();
    while (tasks.size() > 0 || idle.size() < drivers.size()) {
      long left = Times.left(nanos, start);
      if (left <= 0) {
        return false;
      }
      TimeUnit.NANOSECONDS.timedWait(this, left);
    }
    return true;
  }

  /** Refuses new tasks, and cancels those that were waiting. */
  synchronized void stop() {
    closed = true;
    stopped = true;
    settle();
    notifyAll();
  }

  synchronized boolean stopped() {
    return stopped;
  }

  /** How many tasks have not started, those that were sent ahead included. */
  synchronized int waiting() {
    return waiting;
  }

  /** How many tasks no worker holds. */
  synchronized int unassigned() {
    return tasks.size();
  }

  /** How many workers take tasks. */
  synchronized int serving() {
    return (int) drivers.stream().filter(driver -> driver.worker.serving()).count();
  }

  synchronized int busy() {
    return (int) drivers.stream().filter(WorkerDriver::busy).count();
  }
}
