package dev.safeexec.pool;

import dev.safeexec.internal.ipc.link.SharedArea;

/**
 * Decides, in memory that a pool shares with one worker, whether a task starts there.
 *
 * <p>The pool issues a ticket with each frame. The worker claims it before it starts the task, the
 * pool claims it to take the task back, and exactly one of them succeeds. So the pool knows, even
 * of a worker that was killed, which tasks certainly never started.
 */
final class TaskTickets {
  /** No more may be outstanding. */
  static final int COUNT = 512;

  private final SharedArea slots;

  TaskTickets(SharedArea slots) {
    this.slots = slots;
  }

  /** Tickets are the numbers of the frames, from 1. */
  void issue(long ticket) {
    slots.setLong(offset(ticket), ticket);
  }

  boolean claim(long ticket) {
    return slots.compareAndSetLong(offset(ticket), ticket, 0L);
  }

  private static int offset(long ticket) {
    return (int) (ticket % COUNT) * Long.BYTES;
  }
}
