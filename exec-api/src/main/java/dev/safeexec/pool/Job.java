package dev.safeexec.pool;

import dev.safeexec.fork.ForkTimeoutException;
import dev.safeexec.internal.base.Alarm;
import dev.safeexec.internal.base.MessageText;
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
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/**
 * One submitted task, which is also its future. Whoever completes the future from outside, by
 * {@code cancel}, {@code orTimeout} or otherwise, cancels the task.
 *
 * <p>Its plain fields belong to whoever holds it: the backlog under its lock, or one lane.
 */
final class Job<O extends @Nullable Object> extends CompletableFuture<O> {
  private static final byte[] NOTHING = new byte[0];

  /** Larger inputs are sent only to a worker that is waiting for them. */
  private static final int SMALL_BYTES = 2048;

  final int index;
  final UserClass program;
  final int length;
  final long submittedAt = System.nanoTime();

  private final Backlog backlog;
  private final Tally tally;
  private final AtomicBoolean decided = new AtomicBoolean();

  private byte[] input;
  private @Nullable Attachments parcel;
  long ticket;

  /** Whether it takes up room in the backlog. */
  boolean counted;

  /** How many more workers may die with it next in line, but not started, before it fails. */
  int chances = 3;

  volatile @Nullable Lane lane;

  private @Nullable O result;
  private @Nullable Throwable failure;

  @SuppressWarnings("NullAway") // Every wire takes null.
  Job(int index, UserClass program, @Nullable Object value, Backlog backlog, Tally tally) {
    this.index = index;
    this.program = program;
    this.backlog = backlog;
    this.tally = tally;
    Encoder encoder = new Encoder(backlog.limits().messageBytes());
    parcel = program.input().write(value, encoder);
    length = encoder.size();
    input = length > SMALL_BYTES ? encoder.toByteArray() : encoder.array();
  }

  String name() {
    return program.type().getSimpleName();
  }

  /** Whether it may be sent to a worker that is still busy, and so may have to be taken back. */
  boolean small() {
    return length <= SMALL_BYTES && parcel == null;
  }

  /** Sends the input, after its shared memory if it has any, within a time limit. */
  SendOutcome sendTo(ForkedJvm worker, long nanos) throws InterruptedException {
    if (parcel != null) {
      // Only the death of a frozen worker ends the wait for its receipt.
      Alarm alarm = Threads.schedule(worker::kill, nanos);
      try {
        if (!worker.endpoint().deliver(parcel)) {
          return SendOutcome.CLOSED;
        }
      } finally {
        alarm.close();
      }
      parcel = null;
      chances = 0; // Its memory is now with this worker, and cannot go to another.
    }
    return worker.link().send(index, input, length, nanos);
  }

  ForkTimeoutException timeout(ForkedJvm worker, long nanos) {
    return new ForkTimeoutException(
        "Task %s ran for more than %s, so %s was stopped. Raise taskTimeout if it needs longer."
            .formatted(name(), MessageText.time(nanos), worker.name()));
  }

  /** Whether its outcome is settled, though the future may not say so yet. */
  boolean decided() {
    return decided.get();
  }

  /** Settles the outcome from the worker's answer, as {@link #decide} does. */
  boolean accept(Frame answer, Endpoint worker) {
    if (answer.kind() != WorkerEntry.RETURNED) {
      ExceptionReport thrown = ExceptionReport.fromBytes(answer.bytes());
      return decide(null, new TaskFailedException(name(), ForkInternals.remote(thrown)));
    }
    if (decided()) {
      worker.discard(program.output(), answer);
      release();
      return false;
    }
    try {
      return decide(worker.read(program.<O>output(), answer), null);
    } catch (RuntimeException | Error e) {
      return decide(null, e);
    }
  }

  /** Settles the outcome, unless that is done. The caller must then {@link #publish} it. */
  boolean decide(@Nullable O value, @Nullable Throwable thrown) {
    release();
    LongAdder total =
        thrown == null
            ? tally.completed
            : thrown instanceof ForkTimeoutException
                ? tally.timedOut
                : thrown instanceof CancellationException ? tally.cancelled : tally.failed;
    if (!decided.compareAndSet(false, true)) {
      return false;
    }
    total.increment();
    result = value;
    failure = thrown;
    return true;
  }

  /** Spares a caller a sleep, and a lane the waking of it, while answers come that quickly. */
  @SuppressWarnings("ThreadPriorityCheck") // Only speed depends on the yield.
  void spinIfSoonDone() {
    if (tally.brisk() && !Threads.onVirtualThread()) {
      while (!isDone() && System.nanoTime() - submittedAt < Tally.BRISK_NANOS) {
        Thread.yield();
      }
    }
  }

  /** Completes the future, which runs the caller's callbacks. */
  @SuppressWarnings("NullAway") // The result is null only if the task returned null.
  void publish() {
    if (failure == null) {
      super.complete(result);
    } else {
      super.completeExceptionally(failure);
    }
  }

  /** Lets go of the input, since the caller may keep the future for long. */
  void release() {
    input = NOTHING;
    lane = null;
    if (parcel != null) {
      parcel.drop();
      parcel = null;
    }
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
      tally.cancelled.increment();
      // A lane that takes the job sets this field and then checks for a decision, so one of us sees
      // the other.
      Lane holder = lane;
      if (holder != null) {
        holder.noteCancellation();
      }
      backlog.remove(this);
    }
  }
}
