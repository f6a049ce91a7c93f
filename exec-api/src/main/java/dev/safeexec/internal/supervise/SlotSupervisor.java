package dev.safeexec.internal.supervise;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.safeexec.command.ExecException;
import dev.safeexec.internal.base.Alarm;
import dev.safeexec.internal.base.MessageText;
import dev.safeexec.internal.base.Shortages;
import dev.safeexec.internal.base.Threads;
import dev.safeexec.internal.base.Times;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * The thread that keeps one slot filled, with one member after another, until it is retired.
 *
 * <p>It is a state machine so that no shortage of heap or threads can end it: the step that ran out
 * is simply taken again.
 */
final class SlotSupervisor<M extends Member> {
  private enum Step {
    LAUNCH,
    TELL_STARTED,
    AWAIT_READY,
    TELL_READY,
    SERVE,
    DRAIN,
    STOP,
    TELL_EXITED,
    DECIDE,
    BACK_OFF,
    GIVE_UP,
    LEAVE,
    DONE
  }

  final int number;
  final RestartHistory history;

  private final Supervisor<M> owner;
  private final Thread thread;

  /** Whether the slot goes on trying if its first member never gets ready. */
  private final boolean persistent;

  /** Opens once the first member is ready or has failed. */
  private final CountDownLatch firstOutcome = new CountDownLatch(1);

  @GuardedBy("this")
  private boolean retired;

  @GuardedBy("this")
  private long retiredAt;

  @GuardedBy("this")
  private long drainNanos;

  /** The thread is interrupted only inside a wait, never inside a listener. */
  @GuardedBy("this")
  private boolean waiting;

  // Written by the thread alone.
  private volatile @Nullable M member;
  private final AtomicInteger restarts;
  private volatile boolean everReady;
  private volatile @Nullable ExecException firstFailure;

  // Used by the thread alone. All but the step are about the latest member.
  private Step step = Step.LAUNCH;
  private @Nullable M latest;
  private @Nullable Throwable failure;
  private boolean shortage;
  private long readyAt;
  private long restartAt;

  SlotSupervisor(
      Supervisor<M> owner, int number, int restarts, RestartHistory history, boolean persistent) {
    this.owner = owner;
    this.number = number;
    this.restarts = new AtomicInteger(restarts);
    this.history = history;
    this.persistent = persistent;
    Runnable steps = this::takeSteps;
    this.thread = Threads.create("supervisor-" + number, () -> Shortages.outlast(steps));
  }

  void start() {
    thread.start();
  }

  private void takeSteps() {
    while (step != Step.DONE) {
      try {
        step = take(step);
      } catch (InterruptedException retirement) {
        step = step == Step.SERVE ? Step.DRAIN : step == Step.DRAIN ? Step.STOP : Step.LEAVE;
      } catch (RuntimeException | Error e) {
        step = recover(e);
      } finally {
        endWait();
      }
    }
  }

  /** Takes one step, and returns the next. */
  private Step take(Step now) throws InterruptedException {
    return switch (now) {
      case LAUNCH -> launch();
      case TELL_STARTED -> {
        owner.listener.started(current());
        yield Step.AWAIT_READY;
      }
      case AWAIT_READY -> {
        beginWait();
        current().awaitReady();
        readyAt = owner.clock.nanoTime();
        current().ready = true;
        yield Step.TELL_READY;
      }
      case TELL_READY -> {
        owner.listener.ready(current());
        everReady = true;
        firstOutcome.countDown();
        yield Step.SERVE;
      }
      case SERVE -> {
        beginWait();
        current().awaitEnd();
        yield Step.STOP;
      }
      case DRAIN -> {
        if (current().alive()) {
          current().leaving = true;
        }
        current().drain(beginDrain());
        yield Step.STOP;
      }
      case STOP -> {
        current().stop();
        yield Step.TELL_EXITED;
      }
      case TELL_EXITED -> {
        member = null;
        owner.listener.exited(current());
        yield Step.DECIDE;
      }
      case DECIDE -> decide();
      case BACK_OFF -> backOff();
      case GIVE_UP -> giveUp();
      case LEAVE, DONE -> {
        firstOutcome.countDown();
        if (latest != null) {
          latest.wasLastOfItsSlot();
        }
        owner.ended(this, latest != null && latest.vacating);
        yield Step.DONE;
      }
    };
  }

  /** Chooses the step after one that threw. It must not allocate. */
  private Step recover(Throwable thrown) {
    boolean starting = step.compareTo(Step.SERVE) < 0;
    // A caller who waits for the first member is told of a shortage, and not kept waiting.
    if (ResourceProbe.isShortage(thrown) && !(starting && !persistent && !everReady)) {
      Shortages.pause();
      return step;
    }
    if (starting) {
      failure = thrown;
      shortage = ResourceProbe.lacksResources();
      if (latest == null) {
        return Step.DECIDE;
      }
      latest.leaving = isRetired();
      return Step.STOP;
    }
    Threads.report(thrown);
    return switch (step) {
      case SERVE, DRAIN -> Step.STOP;
      case STOP -> Step.TELL_EXITED;
      case TELL_EXITED -> Step.DECIDE;
      case LEAVE -> Step.DONE;
      default -> Step.LEAVE;
    };
  }

  private M current() {
    return requireNonNull(latest);
  }

  private Step launch() {
    latest = null;
    failure = null;
    shortage = false;
    if (isRetired()) {
      return Step.LEAVE;
    }
    beginWait();
    latest = owner.launcher.launch(number, restarts());
    member = latest;
    return Step.TELL_STARTED;
  }

  /** Chooses what follows a member that has ended, or a launch that failed. */
  private Step decide() {
    if (isRetired() || (latest != null && latest.vacating)) {
      return Step.LEAVE;
    }
    if (!everReady && firstFailure == null) {
      firstFailure = causeOfDeath();
      firstOutcome.countDown();
    }
    if (!everReady && !persistent) {
      return Step.LEAVE;
    }
    if (latest != null && latest.proven) {
      history.forgive();
    }
    if (latest != null && latest.leaving) {
      return Step.LAUNCH;
    }
    long now = owner.clock.nanoTime();
    boolean free = shortage || (latest != null && latest.excused);
    if (!free && !history.spend(now)) {
      return Step.GIVE_UP;
    }
    restarts.incrementAndGet();
    restartAt = now + history.delay(latest != null && latest.ready ? now - readyAt : 0);
    return Step.BACK_OFF;
  }

  private ExecException causeOfDeath() {
    if (failure == null) {
      return current().causeOfDeath();
    }
    return failure instanceof ExecException known
        ? known
        : owner.launcher.failure(name() + " cannot be started: " + failure, failure);
  }

  private Step backOff() throws InterruptedException {
    if (restartAt - owner.clock.nanoTime() > 0) {
      CountDownLatch due = new CountDownLatch(1);
      try (Alarm alarm = owner.clock.newAlarm(due::countDown)) {
        alarm.ringWithin(restartAt - owner.clock.nanoTime());
        beginWait();
        due.await();
      }
      return Step.BACK_OFF;
    }
    return Step.LAUNCH;
  }

  private Step giveUp() {
    ExecException last = causeOfDeath();
    String message =
        "%s is no longer restarted, having used its %d restarts within %s. Last time: %s"
            .formatted(
                name(),
                owner.policy.budget(),
                MessageText.time(Times.nanos(owner.policy.window())),
                last.getMessage());
    owner.gaveUp(this, owner.launcher.failure(message, last));
    return Step.LEAVE;
  }

  private String name() {
    return owner.launcher.name(number);
  }

  /** Lets {@link #retire} interrupt the thread until the end of this step. */
  private synchronized void beginWait() {
    waiting = true;
    if (retired) {
      thread.interrupt();
    }
  }

  /** Does the same for the drain itself, and returns what is left of its time. */
  private synchronized long beginDrain() {
    waiting = true;
    return Times.left(drainNanos, retiredAt);
  }

  private synchronized void endWait() {
    waiting = false;
    Thread.interrupted();
  }

  private synchronized boolean isRetired() {
    return retired;
  }

  /**
   * Asks the member to drain, and has it stopped if it is still there after {@code nanos}. It does
   * not wait. A later call counts only with a time of zero, which cuts the drain short.
   */
  synchronized void retire(long nanos) {
    if (!retired || nanos <= 0) {
      retired = true;
      retiredAt = System.nanoTime();
      drainNanos = nanos;
      if (waiting) {
        thread.interrupt();
      }
    }
  }

  /** Waits for the first member to become ready, and throws what kept it from that. */
  void awaitFirst() {
    try {
      firstOutcome.await();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw owner.launcher.failure(name() + " was not ready when the wait was interrupted.", e);
    }
    ExecException failed = firstFailure;
    if (failed != null) {
      throw failed;
    }
    if (!everReady) {
      throw owner.launcher.failure(name() + " was closed before it was ready.", null);
    }
  }

  /** Waits for the thread to end, unless the caller is that thread. False if time ran out. */
  boolean join(long nanos) throws InterruptedException {
    if (thread.equals(Thread.currentThread())) {
      return true;
    }
    TimeUnit.NANOSECONDS.timedJoin(thread, nanos);
    return !thread.isAlive();
  }

  @Nullable M member() {
    return member;
  }

  int restarts() {
    return restarts.get();
  }
}
