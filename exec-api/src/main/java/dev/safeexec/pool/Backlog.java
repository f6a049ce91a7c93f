package dev.safeexec.pool;

import dev.safeexec.command.ExecException;
import dev.safeexec.fork.ForkException;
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
 * Where jobs wait for lanes, and lanes for jobs. While a lane is idle no job waits.
 *
 * <p>A job that a lane holds behind a running one still counts against the limits, so they are
 * exact. Every field is guarded by this.
 */
final class Backlog {
  private final QueueLimits limits;
  private final int workers;

  private final ArrayDeque<Job<?>> queue = new ArrayDeque<>();
  private final List<Lane> lanes = new ArrayList<>();

  /** The lane that worked last comes first, since its caches are warm. */
  private final ArrayDeque<Lane> idle = new ArrayDeque<>();

  private int waiting;
  private int reserved;
  private long waitingBytes;
  private int blockedSubmitters;
  private boolean closed;
  private boolean stopped;
  private @Nullable ExecException lastFailure;

  /** The slots that gave up. Also read without the lock. */
  private volatile int emptySlots;

  Backlog(QueueLimits limits, int workers) {
    this.limits = limits;
    this.workers = workers;
  }

  QueueLimits limits() {
    return limits;
  }

  /**
   * Holds a place for a job that is yet to be encoded, unless the limits have been reached.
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
   * Queues a job, or returns an idle lane, which the caller then holds and must give the job to.
   *
   * @param wait whether to wait for room, or to rely on a place held by {@link #reserve}
   */
  synchronized @Nullable Lane add(Job<?> job, boolean wait) throws InterruptedException {
    requireOpen();
    while (wait && idle.isEmpty() && !limits.admit(waiting, waitingBytes, job.length)) {
      blockedSubmitters++;
      try {
        wait();
      } finally {
        blockedSubmitters--;
      }
      requireOpen();
    }
    Lane lane = idle.poll();
    if (lane == null) {
      count(job);
      queue.add(job);
    }
    signal();
    return lane;
  }

  /**
   * Wakes one blocked submitter if there is room, and it wakes the next; there may be thousands.
   */
  private void signal() {
    if (closed) {
      notifyAll();
    } else if (blockedSubmitters > 0
        && (!idle.isEmpty() || limits.admit(waiting, waitingBytes, 1))) {
      notify();
    }
  }

  synchronized void requireOpen() {
    if (closed) {
      throw new RejectedExecutionException("The pool is closed.");
    }
    if (emptySlots >= workers) {
      throw noWorkers();
    }
  }

  private ForkException noWorkers() {
    String reason = lastFailure == null ? "" : " " + lastFailure.getMessage();
    return new ForkException("The pool has no workers." + reason, lastFailure);
  }

  /** Takes a cancelled job out, if it is still here. */
  synchronized void remove(Job<?> job) {
    if (queue.remove(job)) {
      uncount(job);
      job.release();
    }
  }

  /**
   * Moves jobs to a lane.
   *
   * @param held the lane's jobs, the running one first; it is topped up to {@code depth}
   * @param ended the lane's jobs that have ended since its last call
   */
  synchronized void supply(ArrayDeque<Job<?>> held, List<Job<?>> ended, int depth) {
    ended.forEach(this::uncount);
    // Leave the other lanes their share, or a short burst would run on one worker.
    int share = (queue.size() + lanes.size() - 1) / lanes.size();
    for (; share > 0 && held.size() < depth; share--) {
      if (!held.isEmpty() && !queue.getFirst().small()) {
        break;
      }
      held.add(queue.removeFirst());
    }
    if (!held.isEmpty()) {
      uncount(held.getFirst());
    }
  }

  /** Makes a lane idle, unless there is work for it or its worker has gone. */
  synchronized boolean rest(Lane lane) {
    if (!queue.isEmpty() || lane.workerGone()) {
      return false;
    }
    idle.push(lane);
    signal();
    return true;
  }

  /** Puts jobs that certainly never started back at the front. Returns those it cannot keep. */
  synchronized List<Job<?>> putBack(List<Job<?>> lastFirst) {
    List<Job<?>> refused = new ArrayList<>();
    for (Job<?> job : lastFirst) {
      job.lane = null;
      if (job.decided() || stopped || emptySlots >= workers) {
        uncount(job);
        refused.add(job);
      } else {
        count(job);
        queue.addFirst(job);
      }
    }
    while (!idle.isEmpty() && !queue.isEmpty()) {
      Job<?> job = queue.removeFirst();
      uncount(job);
      idle.pop().wake(job);
    }
    return refused;
  }

  /** Why {@link #putBack} refused a job, or why {@link #stop} or {@link #slotEmptied} took one. */
  synchronized RuntimeException refusal() {
    return stopped ? new CancellationException("The pool was stopped.") : noWorkers();
  }

  private void count(Job<?> job) {
    if (!job.counted) {
      job.counted = true;
      waiting++;
      waitingBytes += job.length;
    }
  }

  private void uncount(Job<?> job) {
    if (job.counted) {
      job.counted = false;
      waiting--;
      waitingBytes -= job.length;
      signal();
    }
  }

  synchronized void join(Lane lane) {
    lanes.add(lane);
  }

  synchronized void leave(Lane lane, List<Job<?>> ended) {
    ended.forEach(this::uncount);
    lanes.remove(lane);
    notifyAll();
  }

  /** Wakes the idle lanes whose workers have gone, so that they end. */
  synchronized void rouseDead() {
    for (Lane lane : List.copyOf(idle)) {
      if (lane.workerGone()) {
        idle.remove(lane);
        lane.wake(null);
      }
    }
  }

  /** Notes that a slot gave up. If it was the last, returns the jobs that can no longer run. */
  synchronized List<Job<?>> slotEmptied(ExecException failure) {
    lastFailure = failure;
    emptySlots = emptySlots + 1;
    return emptySlots >= workers ? takeAll() : List.of();
  }

  synchronized void slotRefilled() {
    emptySlots = emptySlots - 1;
  }

  boolean hasEmptySlots() {
    return emptySlots > 0;
  }

  /** Refuses new jobs, and waits until the others have ended. False if time ran out first. */
  synchronized boolean drain(long nanos) throws InterruptedException {
    closed = true;
    notifyAll();
    long start = System.nanoTime();
    while (!queue.isEmpty() || idle.size() < lanes.size()) {
      long left = Times.left(nanos, start);
      if (left <= 0) {
        return false;
      }
      TimeUnit.NANOSECONDS.timedWait(this, left);
    }
    return true;
  }

  /** Refuses new jobs, and returns those that were waiting. */
  synchronized List<Job<?>> stop() {
    closed = true;
    stopped = true;
    return takeAll();
  }

  synchronized boolean stopped() {
    return stopped;
  }

  private List<Job<?>> takeAll() {
    List<Job<?>> all = List.copyOf(queue);
    all.forEach(this::uncount);
    queue.clear();
    notifyAll();
    return all;
  }

  synchronized int waiting() {
    return waiting;
  }

  synchronized int busy() {
    return (int) lanes.stream().filter(Lane::busy).count();
  }
}
