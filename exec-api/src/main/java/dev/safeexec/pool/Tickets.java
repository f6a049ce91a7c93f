package dev.safeexec.pool;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/**
 * Decides, in memory that a pool shares with one worker, whether a task starts there.
 *
 * <p>The pool issues a ticket with each frame. The worker claims it before it starts the task, the
 * pool claims it to take the task back, and exactly one of them succeeds. So the pool knows, even
 * of a worker that was killed, which tasks certainly never started.
 */
final class Tickets {
  /** No more may be outstanding. */
  static final int COUNT = 512;

  private static final VarHandle SLOT =
      MethodHandles.byteBufferViewVarHandle(long[].class, ByteOrder.nativeOrder());

  private final ByteBuffer slots;

  Tickets(ByteBuffer slots) {
    this.slots = slots;
  }

  /** Tickets are the numbers of the frames, from 1. */
  void issue(long ticket) {
    SLOT.setRelease(slots, offset(ticket), ticket);
  }

  boolean claim(long ticket) {
    return SLOT.compareAndSet(slots, offset(ticket), ticket, 0L);
  }

  private static int offset(long ticket) {
    return (int) (ticket % COUNT) * Long.BYTES;
  }
}
