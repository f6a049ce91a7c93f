package dev.safeexec.pool;

import dev.safeexec.internal.base.Threads;
import dev.safeexec.internal.ipc.link.SpinWait;
import dev.safeexec.internal.supervise.Member;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * The right to talk to one worker, and the thread that normally has it.
 *
 * <p>An idle lane belongs to the backlog, and whoever takes it from there holds it: either to pass
 * it to the thread with {@link #wake}, or, for a caller that would only wait, to {@link #borrow} it
 * and save two hand-offs.
 */
final class Lane extends SpinWait {
  private final Backlog backlog;
  private final Conversation conversation;
  private final Callbacks callbacks = new Callbacks(() -> startThread(this::drive));
  private final String name;

  private volatile @Nullable Thread thread;
  private volatile boolean woken;

  Lane(Backlog backlog, Tally tally, Member member, TaskRules rules) {
    this.backlog = backlog;
    this.conversation = new Conversation(this, backlog, tally, member, rules);
    this.name = "pool-" + member.jvm().child().pid();
  }

  void start() {
    backlog.join(this);
    startThread(
        () -> {
          sleep();
          drive();
        });
    giveUp();
  }

  private void startThread(Runnable work) {
    Thread next = Threads.create(name, work);
    thread = next;
    next.start();
  }

  /** Passes the lane to the backlog if there is nothing to do, and otherwise to its thread. */
  private void giveUp() {
    if (conversation.working() || conversation.over() || !backlog.rest(this)) {
      wake(null);
    }
  }

  private void drive() {
    while (true) {
      // Feed the worker first, so that it is busy while callbacks run.
      guarded(conversation::feed);
      for (Job<?> job = conversation.nextDecided(); job != null; job = conversation.nextDecided()) {
        if (!callbacks.publish(job)) {
          return;
        }
      }
      if (conversation.working()) {
        guarded(conversation::listen);
      } else if (conversation.over()) {
        conversation.leave();
        return;
      } else if (backlog.rest(this)) {
        sleep();
      }
    }
  }

  /** If this JVM runs out of memory, say, futures must still complete. */
  private void guarded(Runnable step) {
    try {
      step.run();
    } catch (RuntimeException | Error e) {
      conversation.abort(e);
    }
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

  /** Passes the lane to its thread, with a job or with none. */
  void wake(@Nullable Job<?> job) {
    if (job != null) {
      conversation.assign(job);
    }
    woken = true;
    LockSupport.unpark(thread);
  }

  /**
   * Runs one job on the calling thread, and gives the lane up. The job is then done, unless its
   * worker proved dead and it went back to the backlog. An interrupt cancels it, and is kept.
   */
  void borrow(Job<?> job) {
    boolean interrupted = false;
    conversation.assign(job);
    try {
      for (conversation.send(); conversation.working(); ) {
        if (!conversation.listen()) {
          interrupted = true;
          job.cancel(true);
        }
      }
      for (Job<?> own = conversation.nextDecided(); own != null; own = conversation.nextDecided()) {
        own.publish();
      }
    } finally {
      giveUp();
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  /** Any thread may call this. */
  void noteCancellation() {
    conversation.noteCancellation();
  }

  /** Any thread may call this. */
  boolean workerGone() {
    return conversation.workerGone();
  }

  /** Any thread may call this. */
  boolean busy() {
    return conversation.busy();
  }
}
