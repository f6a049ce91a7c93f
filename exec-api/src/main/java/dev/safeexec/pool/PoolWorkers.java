package dev.safeexec.pool;

import dev.safeexec.command.ExecException;
import dev.safeexec.internal.base.Times;
import dev.safeexec.internal.ipc.jvm.JvmSettings;
import dev.safeexec.internal.ipc.jvm.JvmSpec;
import dev.safeexec.internal.ipc.link.QueueLimits;
import dev.safeexec.internal.supervise.EventQueue;
import dev.safeexec.internal.supervise.Member;
import dev.safeexec.internal.supervise.MemberListener;
import dev.safeexec.internal.supervise.SharedSinks;
import dev.safeexec.internal.supervise.Supervisor;
import dev.safeexec.internal.supervise.jvm.JvmLauncher;
import dev.safeexec.internal.supervise.jvm.JvmMember;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** A pool's workers: has them supervised, gives each a driver once it is ready, and ends them. */
final class PoolWorkers implements JvmLauncher<PoolWorker>, MemberListener<PoolWorker> {
  /** A timed-out task's future waits for its worker to die. */
  private static final Duration KILL_GRACE = Duration.ofSeconds(1);

  /** Room for a full depth of small tasks, and for as many again that were taken back. */
  private static final int SENT_AHEAD_BYTES = 1 << 20;

  final TaskQueue queue;

  private final PoolSettings settings;
  private final JvmSettings jvm;
  private final SharedSinks sinks;
  private final EventQueue<PoolEvent> events;
  private final Supervisor<PoolWorker> supervisor;
  private final @Nullable PoolSizer sizer;

  /** The first failure of a worker to close its task objects, until a close has thrown it. */
  private final AtomicReference<@Nullable ExecException> unreported = new AtomicReference<>();

  private volatile boolean closing;

  PoolWorkers(PoolSettings settings) {
    this.settings = settings;
    QueueLimits limits = settings.jvm().limits();
    // The user's limits are the task queue's. The link's bound what a worker can make us hold.
    // Workers are spared at shutdown, so that the application's own hooks can drain the pool.
    jvm =
        settings
            .jvm()
            .withLimits(
                new QueueLimits(
                    limits.messageBytes(),
                    TaskTickets.COUNT,
                    limits.messageBytes() + SENT_AHEAD_BYTES))
            .withDefaults(command -> command.killGrace(KILL_GRACE).keepDuringShutdown());
    sinks = new SharedSinks(settings.maxWorkers() > 1);
    events = new EventQueue<>(settings.onEvent());
    queue = new TaskQueue(limits, settings.clock(), this::reviewSize);
    supervisor = new Supervisor<>(this, this, settings.policy(), settings.clock());
    boolean elastic = settings.minWorkers() < settings.maxWorkers();
    sizer = elastic ? new PoolSizer(settings, queue, supervisor) : null;
  }

  /** Starts at least one worker, so that a broken task class is found now. */
  void start() {
    try {
      supervisor.scale(Math.max(1, settings.minWorkers()), 0);
    } catch (RuntimeException | Error e) {
      stop();
      throw e;
    }
  }

  private void reviewSize() {
    if (sizer != null) {
      sizer.reviewSoon();
    }
  }

  @Override
  public PoolWorker launch(int number, int restarts) {
    JvmSpec spec =
        new JvmSpec(name(number) + " of", WorkerEntry.class, settings.taskClasses(), jvm);
    return new PoolWorker(number, restarts, spec, sinks.forMember(), settings);
  }

  @Override
  public void started(PoolWorker worker) {
    events.publish(new PoolEvent.Started(worker.number(), worker.pid()));
  }

  @Override
  public void ready(PoolWorker worker) {
    // A repeated call must not start a second driver.
    if (!worker.hasDriver) {
      new WorkerDriver(queue, worker, settings).start();
      worker.hasDriver = true;
    }
    reviewSize();
    events.publish(new PoolEvent.Ready(worker.number(), worker.pid()));
  }

  @Override
  public void exited(PoolWorker worker) {
    queue.wakeDead();
    ExecException unclosed = worker.failureToClose();
    if (unclosed != null) {
      unreported.compareAndSet(null, unclosed);
      if (!closing && settings.onEvent().isEmpty()) {
        System.err.println(unclosed.getMessage());
      }
    }
    if (!worker.hasDriver) {
      worker.jvm().endpoint().release();
    }
    events.publish(
        new PoolEvent.Exited(
            worker.number(),
            worker.pid(),
            worker.exit().result().exitCode(),
            worker.exit().result().signal(),
            worker.leaving(),
            Optional.ofNullable(unclosed != null ? unclosed : worker.exit().cause())));
  }

  @Override
  public void gaveUp(int number, ExecException failure) {
    events.publish(new PoolEvent.GaveUp(number, failure));
  }

  @Override
  public void slotsChanged(@Nullable ExecException outage) {
    queue.setOutage(outage);
    reviewSize();
  }

  /** Tries again to fill the slots that gave up, if their budgets allow. */
  void revive() {
    supervisor.revive();
  }

  /**
   * Waits this long for the tasks to end, cancels the rest, and ends the workers.
   *
   * @throws ExecException if a worker failed to close its task objects
   */
  void close(long nanos) {
    closing = true;
    long start = System.nanoTime();
    try {
      if (queue.drain(nanos) && queue.publisher.awaitPublished(Times.left(nanos, start))) {
        supervisor.close(Math.max(Times.left(nanos, start), JvmMember.EXIT_NANOS));
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    stop();
    ExecException failure = unreported.getAndSet(null);
    if (failure != null) {
      failure.fillInStackTrace(); // The caller's frames say more than the supervisor's.
      throw failure;
    }
  }

  /** Cancels the tasks, and returns once the workers are dead and the futures complete. */
  void stop() {
    closing = true;
    queue.stop();
    supervisor.close(0);
    if (sizer != null) {
      sizer.close();
    }
    boolean interrupted = Thread.interrupted();
    for (boolean done = false; !done; ) {
      try {
        var _ = queue.drain(Times.NEVER);
        queue.publisher.skipProgress();
        done = queue.publisher.awaitPublished(Times.NEVER);
      } catch (InterruptedException e) {
        interrupted = true;
      }
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
    events.awaitDelivered();
  }

  PoolStats stats() {
    List<Long> pids =
        supervisor.members().stream().filter(Member::serving).map(Member::pid).toList();
    return queue.totals.snapshot(pids, queue.busy(), queue.waiting(), supervisor.restarts());
  }
}
