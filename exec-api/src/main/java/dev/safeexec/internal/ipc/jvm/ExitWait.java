package dev.safeexec.internal.ipc.jvm;

import static dev.safeexec.internal.base.Times.MILLISECOND;

import dev.safeexec.internal.base.Times;
import dev.safeexec.internal.ipc.link.Flag;
import dev.safeexec.internal.ipc.link.Frame;
import dev.safeexec.internal.ipc.link.Link;

/**
 * One wait for a JVM to work through its messages and exit. The JVM may be sending meanwhile, with
 * nobody receiving. Its messages are then kept outside the queue, up to as many bytes again as the
 * queue holds; past that, the wait either gives up or drops them. Not thread-safe.
 */
public final class ExitWait {
  private static final long TICK_NANOS = 20 * MILLISECOND;

  /** The time that a thread which is about to receive has to turn up. */
  private static final long GRACE_NANOS = 500 * MILLISECOND;

  private final long nanos;
  private final boolean extend;
  private final boolean mayDrop;
  private long dropped;

  /** How the wait ended. */
  public enum Outcome {
    /** The JVM has gone. */
    EXITED,
    /** The time ran out. */
    TIMED_OUT,
    /** The thread was interrupted. */
    INTERRUPTED,
    /** The JVM waits to send, and nobody will receive. */
    HELD_UP
  }

  /**
   * Describes a wait.
   *
   * @param extend whether the time starts afresh whenever the JVM takes a message
   * @param mayDrop whether to drop messages rather than end as {@link Outcome#HELD_UP}
   */
  public ExitWait(long nanos, boolean extend, boolean mayDrop) {
    this.nanos = nanos;
    this.extend = extend;
    this.mayDrop = mayDrop;
  }

  /** Returns how many of the JVM's messages were dropped. */
  public long dropped() {
    return dropped;
  }

  Outcome await(Link link) {
    link.raise(Flag.FINISHED);
    long start = System.nanoTime();
    long stillSince = start;
    int unreceived = link.unreceived();
    int received = link.receiveCount();
    try {
      for (long tick = MILLISECOND; !link.awaitGone(Math.min(Times.left(nanos, start), tick)); ) {
        if (extend && unreceived != link.unreceived()) {
          unreceived = link.unreceived();
          start = System.nanoTime();
        }
        if (Times.left(nanos, start) <= 0) {
          return Outcome.TIMED_OUT;
        }
        boolean madeRoom = link.setAside();
        tick = madeRoom ? MILLISECOND : Math.min(2 * tick, TICK_NANOS);
        if (madeRoom || received != link.receiveCount() || !link.otherSideWaitsForRoom()) {
          received = link.receiveCount();
          stillSince = System.nanoTime();
        }
        long still = System.nanoTime() - stillSince;
        if (dropped > 0 || (still >= GRACE_NANOS && link.nobodyWillReceive(still))) {
          if (!mayDrop) {
            return Outcome.HELD_UP;
          }
          dropForATick(link);
        }
      }
      return Outcome.EXITED;
    } catch (InterruptedException e) {
      return Outcome.INTERRUPTED;
    }
  }

  private void dropForATick(Link link) throws InterruptedException {
    long start = System.nanoTime();
    for (long left = TICK_NANOS; left > 0; left = Times.left(TICK_NANOS, start)) {
      Frame frame = link.receive(left);
      if (frame == null || frame == Frame.END) {
        return;
      }
      dropped++;
    }
  }
}
