package dev.safeexec.pool;

import static dev.safeexec.internal.base.Times.MILLISECOND;

import dev.safeexec.command.ExecException;
import dev.safeexec.fork.ForkException;
import dev.safeexec.fork.ForkTimeoutException;
import dev.safeexec.internal.base.MessageText;
import dev.safeexec.internal.base.Times;
import dev.safeexec.internal.ipc.jvm.ForkedJvm;
import dev.safeexec.internal.ipc.link.Frame;
import dev.safeexec.internal.ipc.link.Link;
import dev.safeexec.internal.ipc.link.SendOutcome;
import java.util.ArrayDeque;
import java.util.Iterator;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Sends one worker its tasks and reads its answers, as the package's Javadoc tells. It is used by
 * one thread at a time, which the {@link WorkerDriver} chooses.
 *
 * <p>{@link #feed} and {@link #listen} may be called again after they ran out of heap. For that,
 * each step allocates what it needs before it changes anything.
 */
final class TaskDispatcher {
  static final int MAX_DEPTH = 64;
  private static final long SHORT_NANOS = 250_000;
  private static final long LONG_NANOS = 3 * MILLISECOND;

  private final TaskQueue queue;
  private final PoolWorker worker;
  private final PoolSettings settings;
  private final ForkedJvm jvm;
  private final Link link;
  private final TaskTickets tickets;
  private final TaskTimer timer;

  // These three never have to grow.
  /** The running task, then those sent ahead, then those with no ticket yet. */
  private final ArrayDeque<TaskFuture<?>> held = new ArrayDeque<>(2 * MAX_DEPTH);

  /** Tasks that have ended, and still count against the queue's limits. */
  private final ArrayDeque<TaskFuture<?>> ended = new ArrayDeque<>(2 * MAX_DEPTH);

  private final ArrayDeque<TaskFuture<?>> unpublished = new ArrayDeque<>(2 * MAX_DEPTH);

  private long lastTicket;
  private long answers;
  private long runningSince;
  private int depth = 1;
  private boolean over;

  /** A frame that has been received and not yet dealt with. */
  private @Nullable Frame received;

  /** Set once the worker has to be stopped: why its running task fails. */
  private @Nullable Throwable stopReason;

  private volatile boolean cancellation;
  private volatile boolean busy;

  TaskDispatcher(TaskQueue queue, PoolWorker worker, PoolSettings settings) {
    this.queue = queue;
    this.worker = worker;
    this.settings = settings;
    this.jvm = worker.jvm();
    this.link = jvm.link();
    this.tickets = new TaskTickets(link.sharedArea());
    this.timer = new TaskTimer(settings.timeoutNanos());
    this.runningSince = queue.clock.nanoTime();
  }

  void assign(TaskFuture<?> task) {
    held.add(task);
  }

  /** Takes tasks from the queue and sends them. */
  void feed() {
    over |= held.isEmpty() && link.gone();
    if (!over) {
      queue.supply(held, ended, (int) Math.min(depth, settings.recycleAfter() - answers));
      sendNew();
    }
  }

  /** Sends the tasks that have no ticket. */
  void sendNew() {
    if (over || held.isEmpty() || held.getLast().ticket != 0) {
      return;
    }
    for (Iterator<TaskFuture<?>> tasks = held.iterator(); tasks.hasNext(); ) {
      TaskFuture<?> task = tasks.next();
      if (task.ticket != 0) {
        continue;
      }
      task.dispatcher = this;
      if (task.decided()) {
        tasks.remove();
        queue.putBack(task);
      } else if (!send(task)) {
        break;
      }
    }
    busy = working();
  }

  private boolean send(TaskFuture<?> task) {
    long limit = settings.timeoutNanos();
    task.ticket = ++lastTicket;
    worker.excuse();
    try {
      tickets.issue(task.ticket);
      SendOutcome outcome;
      long start;
      do {
        start = limit == Times.NEVER ? 0 : System.nanoTime();
        outcome = task.sendTo(jvm, limit);
        // A limit that was missed by far ran out while this JVM was paused.
      } while (outcome == SendOutcome.TIMED_OUT
          && -Times.left(limit, start) > TaskTimer.PAUSE_NANOS);
      if (outcome == SendOutcome.TIMED_OUT) {
        abort(timedOut());
      } else if (task == held.getFirst()) {
        startTimer(queue.clock.nanoTime());
      }
      return outcome == SendOutcome.SENT; // If the worker has gone, listening will find that out.
    } catch (InterruptedException e) {
      abort(e);
      Thread.currentThread().interrupt();
    } catch (RuntimeException | Error e) {
      abort(e); // Even for a shortage, since it is unknown how much was sent.
    }
    return false;
  }

  private void startTimer(long now) {
    runningSince = now;
    timer.start(now);
  }

  /** Waits for one event of a {@link #working} worker, and acts on it. */
  void listen() throws InterruptedException {
    try {
      if (stopReason == null) {
        receive();
      }
      if (stopReason != null) {
        stopWorker(stopReason);
      }
    } finally {
      busy = working();
    }
  }

  private void receive() throws InterruptedException {
    ProgressFeed<?> progress = held.getFirst().progress;
    if (received == null && progress != null && progress.full() && !link.gone()) {
      TimeUnit.MILLISECONDS.sleep(1);
    } else if (received == null) {
      long wait =
          held.size() > 1 ? LONG_NANOS - (queue.clock.nanoTime() - runningSince) : Times.NEVER;
      received = link.receive(cancellation ? 0 : Math.min(wait, timer.nextLook()));
    }
    boolean answered = false;
    while (received != null) {
      boolean isProgress = received.kind() == WorkerEntry.PROGRESS;
      handle(received);
      received = null;
      answered = !isProgress;
      if (answered && working() && held.getFirst().ticket != 0 && stopReason == null) {
        received = link.receive(0);
      }
    }
    if (!answered) {
      review();
    }
  }

  private void handle(Frame frame) {
    TaskFuture<?> task = held.getFirst();
    if (frame == Frame.END) {
      workerDied();
    } else if (frame.kind() <= WorkerEntry.OUT_OF_MEMORY) {
      accept(task, frame);
    } else if (frame.kind() != WorkerEntry.PROGRESS || !task.sendsProgress()) {
      abort(new IllegalStateException("it sent a frame of the unexpected kind " + frame.kind()));
    } else if (task.progress == null || task.decided()) {
      jvm.endpoint().discard(task.taskClass.format(WorkerEntry.PROGRESS_TYPE), frame);
    } else {
      task.progress.add(frame, jvm.endpoint());
    }
  }

  private void accept(TaskFuture<?> task, Frame answer) {
    long now = queue.clock.nanoTime();
    long ran = now - runningSince;
    queue.totals.answered(runningSince - task.submittedAt, ran);
    task.accept(answer, jvm.endpoint());
    endFirst();
    received = null;
    startTimer(now);
    depth = ran < SHORT_NANOS ? Math.min(2 * depth, MAX_DEPTH) : Math.max(depth / 2, 1);
    if (answer.kind() == WorkerEntry.OUT_OF_MEMORY) {
      over = true;
      takeBack(0);
    } else if (++answers == settings.recycleAfter()) {
      worker.expectExit();
      over = true;
    } else if (answers == 1) {
      worker.prove();
    }
  }

  /** Acts on a cancellation, or on time having passed. */
  private void review() throws InterruptedException {
    long now = queue.clock.nanoTime();
    boolean late = timer.expired(now);
    boolean cancelled = cancellation;
    cancellation = false;
    if ((late || cancelled || now - runningSince >= LONG_NANOS) && !takeBack(1)) {
      // The second task has started, so the first one's answer must be here. Look again after it.
      if (cancelled) {
        cancellation = true;
      }
      received = link.receive(0);
      if (received == null) {
        abort(new IllegalStateException("it began a task before it had answered the last"));
      }
    } else if (held.getFirst().decided() && takeBack(0)) {
      // It never started, so the worker lives on.
    } else if (late || held.getFirst().decided()) {
      abort(timedOut());
    }
  }

  private ForkTimeoutException timedOut() {
    return new ForkTimeoutException(
        "Task %s ran for more than %s, so %s was stopped. Raise taskTimeout if it needs longer."
            .formatted(
                held.getFirst().name(), MessageText.time(settings.timeoutNanos()), jvm.name()));
  }

  /** Returns unstarted tasks to the queue, from the last. True if only {@code keep} remain. */
  private boolean takeBack(int keep) {
    int before = held.size();
    while (held.size() > keep
        && (held.getLast().ticket == 0 || tickets.claim(held.getLast().ticket))) {
      held.getLast().ticket = 0;
      queue.putBack(held.removeLast());
    }
    if (held.size() < before) {
      depth = 1;
      queue.settle();
    }
    return held.size() <= keep;
  }

  /** Has the next {@link #listen} stop the worker, and fail its running task. It never throws. */
  void abort(Throwable reason) {
    over = true;
    if (stopReason == null) {
      stopReason = reason;
    }
  }

  /** Fails the running task, whose future learns of it once the worker is dead. */
  private void stopWorker(Throwable reason) {
    if (!working()) {
      return;
    }
    TaskFuture<?> task = held.getFirst();
    ExecException failure;
    if (reason instanceof ExecException worded) {
      failure = worded;
    } else if (reason instanceof InterruptedException) {
      task.cancel(true);
      failure = new ForkException("Task " + task.name() + " was interrupted.", reason);
    } else {
      failure = new ForkException("The pool lost track of " + jvm.name() + ": " + reason, reason);
    }
    worker.expectExit();
    takeBack(1);
    var _ = tickets.claim(task.ticket); // It must not start during the worker's last moments.
    try {
      jvm.stop();
    } catch (ExecException survivors) {
      failure.addSuppressed(survivors);
    }
    while (working()) {
      held.getFirst().decide(null, failure);
      endFirst();
    }
  }

  private void workerDied() {
    over = true;
    // A task that never started goes to another worker, unless it seems to be what kills them.
    if (takeBack(1) && held.getFirst().chances-- > 0) {
      takeBack(0);
    }
    while (working()) {
      TaskFuture<?> task = held.getFirst();
      task.decide(
          null, queue.stopped() ? queue.refusal() : jvm.failure(" during task " + task.name()));
      endFirst();
    }
  }

  private void endFirst() {
    TaskFuture<?> task = held.removeFirst();
    if (task.counted) {
      ended.add(task);
    }
    unpublished.add(task);
  }

  /** The tasks that are decided and have yet to be published. */
  ArrayDeque<TaskFuture<?>> unpublished() {
    return unpublished;
  }

  /** The tasks that have ended since the last {@link #feed}. */
  ArrayDeque<TaskFuture<?>> ended() {
    return ended;
  }

  /** When it last sent a task to run, or got an answer. */
  long lastActive() {
    return runningSince;
  }

  boolean working() {
    return !held.isEmpty();
  }

  /** Whether the worker will be given nothing more. */
  boolean over() {
    return over;
  }

  /** Gives an idle worker nothing more. */
  void end() {
    over = true;
  }

  /** Any thread may call this. */
  void noteCancellation() {
    cancellation = true;
    link.wakeReceiver();
  }

  /** Any thread may call this. */
  boolean busy() {
    return busy;
  }
}
