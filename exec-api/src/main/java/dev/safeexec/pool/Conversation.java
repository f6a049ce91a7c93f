package dev.safeexec.pool;

import dev.safeexec.command.ExecException;
import dev.safeexec.fork.ForkException;
import dev.safeexec.internal.base.Times;
import dev.safeexec.internal.fork.ForkInternals;
import dev.safeexec.internal.ipc.jvm.ForkedJvm;
import dev.safeexec.internal.ipc.link.Frame;
import dev.safeexec.internal.ipc.link.Link;
import dev.safeexec.internal.ipc.link.SendOutcome;
import dev.safeexec.internal.supervise.Member;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The pool's side of the exchange with one worker, used by whichever thread holds the {@link Lane}.
 *
 * <p>While tasks prove short, several are sent ahead, so that neither side sleeps between them.
 * When one runs long, or the worker has to go, those behind it are taken back by their {@link
 * Tickets}. Sending ahead therefore never strands a task, nor makes it share another's fate.
 */
final class Conversation {
  private static final int MAX_DEPTH = 64;
  private static final long SHORT_NANOS = 250_000;
  private static final long LONG_NANOS = 3_000_000;

  private final Lane lane;
  private final Backlog backlog;
  private final Tally tally;
  private final Member member;
  private final TaskRules rules;
  private final ForkedJvm jvm;
  private final Link link;
  private final Tickets tickets;

  /** The running job, then those sent ahead, then those with no ticket yet. */
  private final ArrayDeque<Job<?>> held = new ArrayDeque<>();

  private final List<Job<?>> ended = new ArrayList<>();
  private final ArrayDeque<Job<?>> decided = new ArrayDeque<>();
  private long lastTicket;
  private long answers;
  private long runningSince;
  private int depth = 1;
  private boolean over;

  private volatile boolean cancellation;
  private volatile boolean busy;

  Conversation(Lane lane, Backlog backlog, Tally tally, Member member, TaskRules rules) {
    this.lane = lane;
    this.backlog = backlog;
    this.tally = tally;
    this.member = member;
    this.rules = rules;
    this.jvm = member.jvm();
    this.link = jvm.link();
    this.tickets = new Tickets(link.sharedArea());
  }

  void assign(Job<?> job) {
    held.add(job);
  }

  /** Takes jobs from the backlog and sends them. */
  void feed() {
    over |= held.isEmpty() && link.gone();
    if (!over) {
      backlog.supply(held, ended, (int) Math.min(depth, rules.recycleAfter() - answers));
      ended.clear();
      send();
    }
  }

  /** Sends the jobs that have no ticket. */
  void send() {
    if (held.isEmpty() || held.getLast().ticket != 0) {
      return;
    }
    if (held.getFirst().ticket == 0) {
      runningSince = System.nanoTime();
      member.excuse();
    }
    for (Iterator<Job<?>> jobs = held.iterator(); jobs.hasNext(); ) {
      Job<?> job = jobs.next();
      if (job.ticket != 0) {
        continue;
      }
      job.lane = lane;
      if (job.decided()) {
        jobs.remove();
        putBack(List.of(job));
      } else if (!send(job)) {
        break;
      }
    }
    busy = working();
  }

  private boolean send(Job<?> job) {
    job.ticket = ++lastTicket;
    tickets.issue(job.ticket);
    try {
      SendOutcome delivery = job.sendTo(jvm, rules.timeoutNanos());
      if (delivery == SendOutcome.TIMED_OUT) {
        stopWorker(held.getFirst().timeout(jvm, rules.timeoutNanos()));
      }
      return delivery == SendOutcome.SENT; // If the worker has gone, listening will find that out.
    } catch (ForkException e) {
      stopWorker(e);
    } catch (InterruptedException e) {
      job.cancel(true);
      stopWorker(ForkInternals.interrupted("task " + job.name(), e));
    }
    return false;
  }

  /** Waits for one event of a {@link #working} worker, and acts on it. False at an interrupt. */
  boolean listen() {
    long limit =
        held.size() > 1 ? Math.min(LONG_NANOS, rules.timeoutNanos()) : rules.timeoutNanos();
    try {
      Frame frame = link.receive(cancellation ? 0 : Times.left(limit, runningSince));
      if (frame == null) {
        review();
      }
      for (; frame != null; frame = working() ? link.receive(0) : null) {
        if (frame == Frame.END) {
          workerDied();
        } else {
          accept(frame);
        }
      }
      return true;
    } catch (InterruptedException e) {
      return false;
    } finally {
      busy = working();
    }
  }

  private void accept(Frame frame) {
    Job<?> job = held.removeFirst();
    long now = System.nanoTime();
    long ran = now - runningSince;
    tally.answered(runningSince - job.submittedAt, ran);
    runningSince = now;
    depth = ran < SHORT_NANOS ? Math.min(2 * depth, MAX_DEPTH) : Math.max(depth / 2, 1);
    if (job.counted) {
      ended.add(job);
    }
    if (job.accept(frame, jvm.endpoint())) {
      decided.add(job);
    }
    if (frame.kind() == WorkerEntry.OUT_OF_MEMORY) {
      takeBack(0);
      over = true;
    } else if (++answers == rules.recycleAfter()) {
      member.expectExit();
      over = true;
    } else if (answers == 1) {
      member.prove();
    }
  }

  /** Acts on a cancellation, or on time having passed. */
  private void review() {
    boolean cancelled = cancellation;
    cancellation = false;
    long ran = System.nanoTime() - runningSince;
    if (cancelled || ran >= Math.min(LONG_NANOS, rules.timeoutNanos())) {
      takeBack(1);
    }
    Job<?> job = held.getFirst();
    if (held.size() > 1 || !link.drained()) {
      // The first job has ended, or the second could not have started. Its answer comes first.
      if (cancelled) {
        cancellation = true;
      }
    } else if (job.decided() && takeBack(0)) {
      // It never started, so the worker lives on.
    } else if (job.decided() || ran >= rules.timeoutNanos()) {
      stopWorker(held.getFirst().timeout(jvm, rules.timeoutNanos()));
    }
  }

  /** Returns unstarted jobs to the backlog, from the last. True if only {@code keep} remain. */
  private boolean takeBack(int keep) {
    List<Job<?>> unstarted = new ArrayList<>();
    while (held.size() > keep
        && (held.getLast().ticket == 0 || tickets.claim(held.getLast().ticket))) {
      held.getLast().ticket = 0;
      unstarted.add(held.removeLast());
    }
    if (!unstarted.isEmpty()) {
      depth = 1;
      putBack(unstarted);
    }
    return held.size() <= keep;
  }

  private void putBack(List<Job<?>> lastFirst) {
    for (Job<?> job : backlog.putBack(lastFirst)) {
      fail(job, backlog.refusal());
    }
  }

  /** Fails the running job, whose future learns of it once the worker is dead. */
  private void stopWorker(ForkException reason) {
    member.expectExit();
    takeBack(1);
    Job<?> job = held.getFirst();
    tickets.claim(job.ticket); // It must not start during the worker's last moments.
    try {
      jvm.stop();
    } catch (ExecException survivors) {
      reason.addSuppressed(survivors);
    }
    fail(held.removeFirst(), reason);
    failHeld();
  }

  /** Ends the worker, because this side has failed and no longer knows where the two stand. */
  void abort(Throwable cause) {
    over = true;
    if (working()) {
      stopWorker(new ForkException("The pool lost track of " + jvm.name() + ": " + cause, cause));
    }
  }

  private void workerDied() {
    // A job that never started goes to another worker, unless it seems to be what kills them.
    if (takeBack(1) && held.getFirst().chances-- > 0) {
      takeBack(0);
    }
    failHeld();
  }

  private void failHeld() {
    over = true;
    for (Job<?> job = held.poll(); job != null; job = held.poll()) {
      fail(job, backlog.stopped() ? backlog.refusal() : jvm.failure(" during task " + job.name()));
    }
  }

  private void fail(Job<?> job, RuntimeException failure) {
    if (job.counted) {
      ended.add(job);
    }
    if (job.decide(null, failure)) {
      decided.add(job);
    }
  }

  /** The next job whose outcome is settled and has yet to be published. */
  @Nullable Job<?> nextDecided() {
    return decided.poll();
  }

  boolean working() {
    return !held.isEmpty();
  }

  /** Whether the worker will be given nothing more. */
  boolean over() {
    return over;
  }

  /** Sees the worker out, once the conversation is {@link #over}. */
  void leave() {
    try {
      jvm.finish(Times.nanos(Crew.WIND_DOWN), false);
      jvm.endpoint().release();
    } finally {
      backlog.leave(lane, ended);
    }
  }

  void noteCancellation() {
    cancellation = true;
    link.wakeReceiver();
  }

  boolean workerGone() {
    return link.gone();
  }

  boolean busy() {
    return busy;
  }
}
