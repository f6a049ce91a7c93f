package dev.safeexec.pool;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.safeexec.fork.ForkException;
import dev.safeexec.fork.ForkExitException;
import dev.safeexec.fork.ForkSettings;
import dev.safeexec.fork.ForkTimeoutException;
import dev.safeexec.fork.MessageException;
import dev.safeexec.internal.base.Times;
import dev.safeexec.internal.fork.ForkInternals;
import dev.safeexec.internal.ipc.jvm.JvmSettings;
import dev.safeexec.internal.ipc.jvm.UserClass;
import dev.safeexec.internal.supervise.RestartPolicy;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.RejectedExecutionException;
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
  private final List<UserClass> programs;
  private final Tally tally = new Tally();
  private final Backlog backlog;
  private final Crew crew;

  private WorkerPool(Builder<I, O> builder, JvmSettings settings) {
    programs = List.copyOf(builder.programs);
    backlog = new Backlog(settings.limits(), builder.workers);
    TaskRules rules = new TaskRules(builder.timeoutNanos, builder.recycleAfter);
    crew = new Crew(programs, settings, builder.policy, rules, backlog, tally);
    crew.start(builder.workers);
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
    return submit(0, input, true);
  }

  /** Does the same for any class that the pool was given. */
  public <A extends @Nullable Object, R extends @Nullable Object> CompletableFuture<R> submit(
      Class<? extends Task<A, R>> task, A input) {
    return submit(indexOf(task), input, true);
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
    return crew.stats();
  }

  /**
   * Refuses new tasks, waits without a limit for all that were submitted, and ends the workers. An
   * interrupt turns it into {@link #stop}, and the flag is kept.
   */
  @Override
  public void close() {
    crew.close(Times.NEVER);
  }

  /** Does what {@link #close()} does, but turns into {@link #stop} after this long. */
  public void close(Duration limit) {
    crew.close(Times.nanos(limit));
  }

  /**
   * Refuses new tasks, fails all unfinished ones with {@link CancellationException}, and returns
   * once the workers are dead.
   */
  public void stop() {
    crew.close(0);
  }

  private int indexOf(Class<?> task) {
    for (int i = 0; i < programs.size(); i++) {
      if (programs.get(i).type() == task) {
        return i;
      }
    }
    throw new IllegalArgumentException(
        "This pool does not run " + task.getName() + ". Add it with the builder's with method.");
  }

  private <R extends @Nullable Object> R await(Job<R> job) {
    if (Thread.currentThread().isInterrupted()) {
      job.release();
      throw ForkInternals.interrupted("a worker", new InterruptedException());
    }
    Lane lane = enqueue(job, true);
    if (lane != null) {
      lane.borrow(job);
    } else {
      job.spinIfSoonDone();
    }
    try {
      if (job.isCancelled() && Thread.interrupted()) {
        throw new InterruptedException();
      }
      return job.get();
    } catch (InterruptedException e) {
      job.cancel(true);
      throw ForkInternals.interrupted("task " + job.name(), e);
    } catch (ExecutionException e) {
      if (e.getCause() instanceof ForkException failure) {
        failure.fillInStackTrace(); // The caller's frames say more than the pool's.
        throw failure;
      }
      throw new ForkException("The result of task " + job.name() + " was lost.", e.getCause());
    }
  }

  private <R extends @Nullable Object> Optional<CompletableFuture<R>> trySubmit(
      int index, @Nullable Object input) {
    crew.revive();
    if (!backlog.reserve()) {
      return Optional.empty();
    }
    try {
      return Optional.of(this.<R>submit(index, input, false));
    } finally {
      backlog.unreserve();
    }
  }

  private <R extends @Nullable Object> Job<R> submit(
      int index, @Nullable Object input, boolean wait) {
    Job<R> job = encode(index, input);
    Lane lane = enqueue(job, wait);
    if (lane != null) {
      lane.wake(job);
    }
    return job;
  }

  private <R extends @Nullable Object> Job<R> encode(int index, @Nullable Object input) {
    crew.revive();
    UserClass program = programs.get(index);
    if (program.input().carriesMemory()) {
      backlog.requireOpen(); // Before encoding takes a transferred handle from the caller.
    }
    return new Job<>(index, program, input, backlog, tally);
  }

  private @Nullable Lane enqueue(Job<?> job, boolean wait) {
    try {
      return backlog.add(job, wait);
    } catch (InterruptedException e) {
      job.release();
      throw ForkInternals.interrupted("room in the pool's queue", e);
    } catch (RuntimeException e) {
      job.release();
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

    private final List<UserClass> programs = new ArrayList<>();
    private int workers = Math.max(1, Runtime.getRuntime().availableProcessors() - 1);
    private long timeoutNanos = Times.NEVER;
    private long recycleAfter = Long.MAX_VALUE;
    private RestartPolicy policy = policy(10, Duration.ofMinutes(1));

    private Builder() {}

    /** Adds a task class, to be named when submitting. Its tasks share the workers and queue. */
    @CanIgnoreReturnValue
    public Builder<I, O> with(Class<? extends Task<?, ?>> task) {
      if (programs.stream().noneMatch(program -> program.type() == task)) {
        within("The number of task classes", programs.size() + 1, 1, MAX_TASK_CLASSES);
        programs.add(ForkInternals.userClass(task, Task.class));
      }
      return this;
    }

    /** Sets the number of JVMs. The default is one fewer than the usable cores, and at least 1. */
    @CanIgnoreReturnValue
    public Builder<I, O> workers(int count) {
      workers = (int) within("workers", count, 1, Integer.MAX_VALUE);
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
      within("restartBudget", restarts, 1, Integer.MAX_VALUE);
      policy = policy(restarts, positive("The window of restartBudget", window));
      return this;
    }

    private static RestartPolicy policy(int restarts, Duration window) {
      return new RestartPolicy(restarts, window, Duration.ofMillis(50), Duration.ofSeconds(2));
    }

    /**
     * Starts the workers, and returns once all have created their task objects.
     *
     * @throws dev.safeexec.command.ExecException if one did not; nothing is then left running
     */
    public WorkerPool<I, O> start() {
      return new WorkerPool<>(this, ForkInternals.settings(this));
    }
  }
}
