package dev.safeexec.pool;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.safeexec.fork.ForkException;
import dev.safeexec.fork.ForkExitException;
import dev.safeexec.fork.ForkSettings;
import dev.safeexec.fork.ForkTimeoutException;
import dev.safeexec.fork.MessageException;
import dev.safeexec.internal.base.Clock;
import dev.safeexec.internal.base.Times;
import dev.safeexec.internal.fork.ForkInternals;
import dev.safeexec.internal.ipc.jvm.UserClass;
import dev.safeexec.internal.supervise.RestartPolicy;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Warm JVMs that run tasks, one each at a time. It is thread-safe.
 *
 * <pre>{@code
 * try (WorkerPool<Path, String> pool = WorkerPool.of(Hash.class).workers(4).start()) {
 *   String one = pool.call(file);
 *   CompletableFuture<String> later = pool.submit(file);
 * }
 * }</pre>
 *
 * <p>Every task ends in one way: with its result; with {@link TaskFailedException} if it threw;
 * with {@link ForkExitException} if its worker died; with {@link ForkTimeoutException}; or
 * cancelled. None of these affects another task, and a task that may have started is never run
 * again. Workers die with this JVM, and never keep it alive.
 *
 * @param <I> the input of the pool's first task class
 * @param <O> its result
 */
public final class WorkerPool<I extends @Nullable Object, O extends @Nullable Object>
    implements AutoCloseable {
  private final List<UserClass> taskClasses;
  private final PoolWorkers workers;
  private final TaskQueue queue;

  private WorkerPool(PoolSettings settings) {
    taskClasses = settings.taskClasses();
    workers = new PoolWorkers(settings);
    queue = workers.queue;
    workers.start();
  }

  /**
   * Describes a pool that runs this class.
   *
   * @throws IllegalArgumentException if the class cannot be created, or if its input or result type
   *     is not supported; the text names the field
   */
  public static <I extends @Nullable Object, O extends @Nullable Object> Builder<I, O> of(
      Class<? extends Task<I, O>> task) {
    return new Builder<I, O>().with(task);
  }

  /**
   * Runs a task and waits for it, and throws what its future would fail with. An interrupt cancels
   * the task, and is a {@link ForkException} with the thread's flag still set.
   */
  @CanIgnoreReturnValue
  public O call(I input) {
    return await(this.<O>encode(0, input));
  }

  /** Does the same for any class that the pool was given. */
  @CanIgnoreReturnValue
  public <A extends @Nullable Object, R extends @Nullable Object> R call(
      Class<? extends Task<A, R>> task, A input) {
    return await(this.<R>encode(indexOf(task), input));
  }

  /**
   * Does the same, and passes the task's progress on as {@link #submit(Class, Object, Consumer)}.
   */
  @CanIgnoreReturnValue
  public <A extends @Nullable Object, R extends @Nullable Object, P extends @Nullable Object>
      R call(Class<? extends ProgressTask<A, R, P>> task, A input, Consumer<? super P> onProgress) {
    return await(this.<R, P>encode(task, input, onProgress));
  }

  /**
   * Queues a task with a copy of its input, and waits only while the queue is full.
   *
   * <p>Cancelling the future, or completing it in any way, cancels the task: one that is waiting
   * never starts, and one that is running has its worker stopped and replaced. Callbacks may block
   * and may use the pool.
   *
   * @throws MessageException if the input is too large or too deep
   * @throws RejectedExecutionException if the pool is closed
   * @throws ForkException if no worker can be started any more, or the wait was interrupted
   */
  public CompletableFuture<O> submit(I input) {
    return dispatch(this.<O>encode(0, input), true);
  }

  /** Does the same for any class that the pool was given. */
  public <A extends @Nullable Object, R extends @Nullable Object> CompletableFuture<R> submit(
      Class<? extends Task<A, R>> task, A input) {
    return dispatch(this.<R>encode(indexOf(task), input), true);
  }

  /**
   * Does the same, and passes the task's progress to a listener.
   *
   * <p>The listener gets the messages one at a time and in order, on a thread of the pool's, and
   * all of them before the future completes, unless the task is cancelled or times out. One that
   * falls a queue's length behind holds the task back. An exception from it cancels the task, and
   * fails the future.
   */
  public <A extends @Nullable Object, R extends @Nullable Object, P extends @Nullable Object>
      CompletableFuture<R> submit(
          Class<? extends ProgressTask<A, R, P>> task, A input, Consumer<? super P> onProgress) {
    return dispatch(this.<R, P>encode(task, input, onProgress), true);
  }

  /** Queues a task as {@link #submit} does, but returns nothing at once if the queue is full. */
  public Optional<CompletableFuture<O>> trySubmit(I input) {
    return trySubmit(0, input);
  }

  /** Does the same for any class that the pool was given. */
  public <A extends @Nullable Object, R extends @Nullable Object>
      Optional<CompletableFuture<R>> trySubmit(Class<? extends Task<A, R>> task, A input) {
    return trySubmit(indexOf(task), input);
  }

  /** Returns the pool's present state and its totals. */
  public PoolStats stats() {
    return workers.stats();
  }

  /**
   * Refuses new tasks, waits without a limit for all that were submitted, has the workers close
   * their task objects, and ends them. An interrupt turns it into {@link #stop}, and the flag is
   * kept.
   *
   * @throws ForkException if a task object's {@code close} threw or was cut short, now or when an
   *     earlier worker left; the workers are dead all the same
   */
  @Override
  public void close() {
    workers.close(Times.NEVER);
  }

  /**
   * Does what {@link #close()} does, but turns into {@link #stop} after this long. If the tasks end
   * in time, the task objects have at least 5 s to close.
   */
  public void close(Duration limit) {
    workers.close(Times.nanos(limit));
  }

  /**
   * Refuses new tasks, fails all unfinished ones with {@link CancellationException}, and returns
   * once the workers are dead. Task objects are not closed.
   */
  public void stop() {
    workers.stop();
  }

  /** How many tasks are with a worker that is still busy with an earlier one. */
  int sentAhead() {
    synchronized (queue) {
      return queue.waiting() - queue.unassigned();
    }
  }

  private int indexOf(Class<?> task) {
    for (int i = 0; i < taskClasses.size(); i++) {
      if (taskClasses.get(i).type() == task) {
        return i;
      }
    }
    throw new IllegalArgumentException(
        "This pool does not run " + task.getName() + ". Add it with the builder's with method.");
  }

  private <R extends @Nullable Object> R await(TaskFuture<R> task) {
    if (Thread.currentThread().isInterrupted()) {
      task.release();
      throw ForkInternals.interrupted("a worker", new InterruptedException());
    }
    WorkerDriver driver = enqueue(task, true);
    if (driver != null) {
      driver.runOnCaller(task);
    }
    try {
      if (task.isCancelled() && Thread.interrupted()) {
        throw new InterruptedException();
      }
      return task.get();
    } catch (InterruptedException e) {
      task.cancel(true);
      throw ForkInternals.interrupted("task " + task.name(), e);
    } catch (ExecutionException e) {
      if (e.getCause() instanceof ForkException failure) {
        failure.fillInStackTrace(); // The caller's frames say more than the pool's.
        throw failure;
      }
      throw new ForkException(
          "The result of task " + task.name() + " was lost: " + e.getCause(), e.getCause());
    }
  }

  private <R extends @Nullable Object> Optional<CompletableFuture<R>> trySubmit(
      int index, @Nullable Object input) {
    workers.revive();
    if (!queue.reserve()) {
      return Optional.empty();
    }
    try {
      return Optional.of(dispatch(this.<R>encode(index, input), false));
    } finally {
      queue.unreserve();
    }
  }

  private <R extends @Nullable Object> TaskFuture<R> dispatch(TaskFuture<R> task, boolean wait) {
    task.exposed = true;
    WorkerDriver driver = enqueue(task, wait);
    if (driver != null) {
      driver.wake(task);
    }
    return task;
  }

  private <R extends @Nullable Object, P extends @Nullable Object> TaskFuture<R> encode(
      Class<?> type, @Nullable Object input, Consumer<? super P> onProgress) {
    Objects.requireNonNull(onProgress, "onProgress");
    TaskFuture<R> task = encode(indexOf(type), input);
    task.progress = new ProgressFeed<P>(task, onProgress, queue);
    return task;
  }

  private <R extends @Nullable Object> TaskFuture<R> encode(int index, @Nullable Object input) {
    workers.revive();
    UserClass type = taskClasses.get(index);
    if (type.input().carriesMemory()) {
      queue.requireOpen(); // Before encoding takes a transferred handle from the caller.
    }
    return new TaskFuture<>(index, type, input, queue);
  }

  private @Nullable WorkerDriver enqueue(TaskFuture<?> task, boolean wait) {
    try {
      return queue.add(task, wait);
    } catch (InterruptedException e) {
      task.release();
      throw ForkInternals.interrupted("room in the pool's queue", e);
    } catch (RuntimeException e) {
      task.release();
      throw e;
    }
  }

  /**
   * The settings of a pool.
   *
   * @param <I> the input of the pool's first task class
   * @param <O> its result
   */
  public static final class Builder<I extends @Nullable Object, O extends @Nullable Object>
      extends ForkSettings<Builder<I, O>> {
    private static final int MAX_TASK_CLASSES = 255;

    private final List<UserClass> taskClasses = new ArrayList<>();
    private final List<Consumer<? super PoolEvent>> onEvent = new ArrayList<>();
    private int minWorkers = Math.max(1, Runtime.getRuntime().availableProcessors() - 1);
    private int maxWorkers = minWorkers;
    private long idleNanos = Times.nanos(Duration.ofMinutes(1));
    private long timeoutNanos = Times.NEVER;
    private long recycleAfter = Long.MAX_VALUE;
    private RestartPolicy policy =
        RestartPolicy.backingOff(Duration.ofMillis(50), Duration.ofSeconds(2));

    private Builder() {}

    /** Adds a task class, to be named when submitting. Its tasks share the workers and queue. */
    @CanIgnoreReturnValue
    public Builder<I, O> with(Class<? extends Task<?, ?>> task) {
      if (taskClasses.stream().noneMatch(known -> known.type() == task)) {
        within("The number of task classes", taskClasses.size() + 1, 1, MAX_TASK_CLASSES);
        Class<?> role = ProgressTask.class.isAssignableFrom(task) ? ProgressTask.class : Task.class;
        taskClasses.add(ForkInternals.userClass(task, role));
      }
      return this;
    }

    /** Sets the number of JVMs. The default is one fewer than the usable cores, and at least 1. */
    @CanIgnoreReturnValue
    public Builder<I, O> workers(int count) {
      return workers((int) within("workers", count, 1, Integer.MAX_VALUE), count);
    }

    /**
     * Makes the pool elastic. It adds workers up to {@code max} while tasks wait, and those above
     * {@code min} exit after {@link #idleTimeout}. Even with a minimum of 0 it starts with one.
     */
    @CanIgnoreReturnValue
    public Builder<I, O> workers(int min, int max) {
      within("The minimum of workers", min, 0, Integer.MAX_VALUE);
      maxWorkers = (int) within("The maximum of workers", max, Math.max(1, min), Integer.MAX_VALUE);
      minWorkers = min;
      return this;
    }

    /** Sets how long a worker above the minimum stays without a task. The default is 1 minute. */
    @CanIgnoreReturnValue
    public Builder<I, O> idleTimeout(Duration timeout) {
      idleNanos = Times.nanos(positive("idleTimeout", timeout));
      return this;
    }

    /**
     * Sets how long one task may run, counted from when a worker gets it. That worker is then
     * stopped and replaced. There is no limit by default.
     */
    @CanIgnoreReturnValue
    public Builder<I, O> taskTimeout(Duration timeout) {
      timeoutNanos = Times.nanos(positive("taskTimeout", timeout));
      return this;
    }

    /** Replaces each worker after this many tasks, which bounds a leak. By default none is. */
    @CanIgnoreReturnValue
    public Builder<I, O> recycleAfter(long tasks) {
      recycleAfter = within("recycleAfter", tasks, 1, Long.MAX_VALUE);
      return this;
    }

    /**
     * Sets how often within a sliding window each worker is restarted after dying without having
     * been given a task. The default is 10 times a minute, and an answered task resets the count.
     * Past that, its place stays empty until a task is submitted after the window has moved on;
     * with every place empty, tasks fail at once.
     */
    @CanIgnoreReturnValue
    public Builder<I, O> restartBudget(int restarts, Duration window) {
      policy = policy.withBudget(restarts, window);
      return this;
    }

    /**
     * Adds a listener. Events come in order on one thread, which nothing but {@link
     * WorkerPool#close} and {@link WorkerPool#stop} waits for. An exception from a listener goes to
     * that thread's uncaught exception handler.
     */
    @CanIgnoreReturnValue
    public Builder<I, O> onEvent(Consumer<? super PoolEvent> listener) {
      onEvent.add(Objects.requireNonNull(listener));
      return this;
    }

    /**
     * Starts the workers, and returns once all have created their task objects.
     *
     * @throws dev.safeexec.command.ExecException if one did not; nothing is then left running
     */
    public WorkerPool<I, O> start() {
      return start(Clock.system());
    }

    WorkerPool<I, O> start(Clock clock) {
      return new WorkerPool<>(
          new PoolSettings(
              List.copyOf(taskClasses),
              ForkInternals.settings(this),
              minWorkers,
              maxWorkers,
              idleNanos,
              timeoutNanos,
              recycleAfter,
              policy,
              List.copyOf(onEvent),
              clock));
    }
  }
}
