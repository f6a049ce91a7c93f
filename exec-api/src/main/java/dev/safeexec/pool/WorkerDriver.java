package dev.safeexec.pool;

import dev.safeexec.internal.base.CallbackExecutor;
import dev.safeexec.internal.base.Shortages;
import dev.safeexec.internal.base.Threads;
import dev.safeexec.internal.ipc.link.SpinWait;
import dev.safeexec.internal.supervise.ResourceProbe;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Runs one worker's {@link TaskDispatcher}, normally on a thread of its own.
 *
 * <p>While the worker is idle, that thread sleeps and the driver waits in the {@link TaskQueue}.
 * Whoever takes it from there has the sole use of it, and must do one of three things: {@link
 * #wake} the thread, {@link #dismiss} the worker, or {@link #runOnCaller}.
 */
final class WorkerDriver extends SpinWait {
  final PoolWorker worker;

  private final TaskQueue queue;
  private final TaskDispatcher dispatcher;
  private final CallbackExecutor.Loan loan;
  private final Runnable loop = this::drive;

  private volatile @Nullable Thread thread;
  private volatile boolean woken;

  WorkerDriver(TaskQueue queue, PoolWorker worker, PoolSettings settings) {
    this.queue = queue;
    this.worker = worker;
    this.dispatcher = new TaskDispatcher(queue, worker, settings);
    this.loan = queue.publisher.callbacks.new Loan(() -> startThread(false));
  }

  /** Puts the worker to use. If it throws, nothing has changed. */
  void start() {
    queue.join(this);
    try {
      startThread(true);
    } catch (RuntimeException | Error e) {
      queue.leave(this, dispatcher.ended());
      throw e;
    }
    release();
  }

  private void startThread(boolean asleep) {
    Runnable body =
        () -> {
          if (asleep) {
            sleep();
          }
          Shortages.outlast(loop);
        };
    Thread next = Threads.create("pool-" + worker.pid(), body);
    thread = next;
    next.start();
  }

  /** Returns the driver to the queue if there is nothing to do, and otherwise to its thread. */
  private void release() {
    boolean done = !dispatcher.working() && dispatcher.unpublished().isEmpty();
    if (!done || dispatcher.over() || !queue.rest(this)) {
      wake(null);
    }
  }

  private void drive() {
    while (true) {
      try {
        // Feed the worker first, so that it is busy while callbacks run.
        dispatcher.feed();
        if (!publishAll()) {
          return;
        }
        if (dispatcher.working()) {
          dispatcher.listen();
        } else if (dispatcher.over()) {
          break;
        } else if (queue.rest(this)) {
          sleep();
        }
      } catch (InterruptedException stray) {
        // Nobody has a reason to interrupt this thread.
      } catch (RuntimeException | Error e) {
        recover(e);
      }
    }
    try {
      worker.dismiss();
    } finally {
      queue.leave(this, dispatcher.ended());
    }
  }

  /** Returns false if this thread got stuck in a callback, and another has taken over. */
  private boolean publishAll() {
    for (TaskFuture<?> task; (task = dispatcher.unpublished().peek()) != null; ) {
      if (!queue.publisher.publish(task, loan)) {
        return false;
      }
      dispatcher.unpublished().remove();
    }
    return true;
  }

  /** Waits out a shortage. After anything else, the worker cannot be relied on. */
  private void recover(Throwable thrown) {
    if (ResourceProbe.isShortage(thrown)) {
      Shortages.pause();
    } else {
      dispatcher.abort(thrown);
    }
    queue.settle();
  }

  private void sleep() {
    if (!spin()) {
      while (!woken) {
        LockSupport.park(this);
        Thread.interrupted();
      }
    }
    woken = false;
  }

  @Override
  protected boolean due() {
    return woken;
  }

  /** Passes the driver to its thread, with a task or with none. */
  void wake(@Nullable TaskFuture<?> task) {
    if (task != null) {
      dispatcher.assign(task);
    }
    woken = true;
    LockSupport.unpark(thread);
  }

  /** Has the worker exit, with no replacement. */
  void dismiss() {
    worker.vacateSlot();
    dispatcher.end();
    wake(null);
  }

  /**
   * Runs one task on the thread of a caller who would only wait, which saves waking two threads and
   * makes a short call many times faster. An interrupt cancels the task, and is kept.
   */
  void runOnCaller(TaskFuture<?> task) {
    boolean interrupted = false;
    dispatcher.assign(task);
    try {
      for (dispatcher.sendNew(); dispatcher.working(); ) {
        try {
          dispatcher.listen();
        } catch (InterruptedException e) {
          interrupted = true;
          task.cancel(true);
        }
      }
      // The caller has not been given the future, so this runs no callback.
      var _ = publishAll();
    } catch (RuntimeException | Error e) {
      // The driver's own thread carries on from here, and the caller waits for the future.
      if (!ResourceProbe.isShortage(e)) {
        dispatcher.abort(e);
      }
    } finally {
      release();
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  /** When an idle worker last answered, or became ready. */
  long idleSince() {
    return dispatcher.lastActive();
  }

  /** Any thread may call this. */
  boolean busy() {
    return dispatcher.busy();
  }
}
