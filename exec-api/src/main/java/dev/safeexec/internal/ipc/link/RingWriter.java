package dev.safeexec.internal.ipc.link;

import dev.safeexec.internal.base.Times;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * The sending end of a ring. A frame is in the other process's reach once it is sent, so nothing
 * needs flushing and even a SIGKILL straight afterwards does not lose it.
 */
final class RingWriter extends SpinWait {
  /** How long both sides must stand still, each sending to a full queue, to count as deadlocked. */
  private static final long DEADLOCK_NANOS = 2_000_000_000L;

  private final Ring ring;
  private final Ring opposite;
  private final ReceiverWatch receivers;
  private final QueueLimits limits;
  private final WakeupSocket data;
  private final WakeupSocket control;
  private final boolean breaksDeadlocks;

  private final ReentrantLock lock = new ReentrantLock();

  // Guarded by lock. The reader's cells are copied, and read again only when the copies say "full".
  private int written;
  private int sentBytes;
  private int read;
  private int takenMessages;
  private int takenBytes;
  private boolean needsQueue;
  private int needed;
  private int sentMessages;

  private volatile @Nullable Thread sleeper;
  private volatile boolean closed;

  // Both guarded by this.
  private int sentInAll;
  private int unreceived = Integer.MAX_VALUE;

  RingWriter(
      Ring ring,
      Ring opposite,
      ReceiverWatch receivers,
      QueueLimits limits,
      WakeupSocket data,
      WakeupSocket control,
      boolean breaksDeadlocks) {
    this.ring = ring;
    this.opposite = opposite;
    this.receivers = receivers;
    this.limits = limits;
    this.data = data;
    this.control = control;
    this.breaksDeadlocks = breaksDeadlocks;
  }

  SendOutcome send(int kind, byte[] frame, int length, long nanos) throws InterruptedException {
    long start = nanos == Times.NEVER ? 0 : System.nanoTime();
    if (!lock.tryLock() && !lock.tryLock(nanos, TimeUnit.NANOSECONDS)) {
      return SendOutcome.TIMED_OUT;
    }
    try {
      boolean queued = kind != Frame.FATAL_EXCEPTION;
      SendOutcome room = queued ? await(true, length, nanos, start) : SendOutcome.SENT;
      int offset = 0;
      while (room == SendOutcome.SENT) {
        int chunk = Math.min(length - offset, Ring.MAX_CHUNK);
        room = await(false, Ring.footprint(chunk), nanos, start);
        if (room != SendOutcome.SENT) {
          break;
        }
        ring.putChunk(written, offset == 0 ? kind : Ring.CONTINUED, frame, length, offset, chunk);
        written += Ring.footprint(chunk);
        ring.set(Ring.WRITTEN, written);
        if (ring.claimSleeper(Ring.READER_ASLEEP)) {
          data.wakeOtherSide();
        }
        offset += chunk;
        if (offset == length) {
          sentMessages += queued ? 1 : 0;
          sentBytes += queued ? length : 0;
          break;
        }
      }
      return room;
    } finally {
      lock.unlock();
    }
  }

  /** Waits for room for this many bytes, in the queue or in the ring. SENT stands for "go on". */
  private SendOutcome await(boolean inQueue, int bytes, long nanos, long start)
      throws InterruptedException {
    needsQueue = inQueue;
    needed = bytes;
    if (!fits() && !due() && !spin()) {
      sleeper = Thread.currentThread();
      try {
        return sleep(nanos, start);
      } finally {
        sleeper = null;
        ring.set(Ring.WRITER_ASLEEP, 0);
        ring.set(Ring.WRITER_QUEUED, Ring.NOT_WAITING);
      }
    }
    return closed ? SendOutcome.CLOSED : SendOutcome.SENT;
  }

  private SendOutcome sleep(long nanos, long start) throws InterruptedException {
    long stillSince = System.nanoTime();
    long bothStuckSince = stillSince;
    int seenProgress = progressOpposite();
    while (true) {
      ring.announceSleep(Ring.WRITER_ASLEEP);
      if (due()) {
        return closed ? SendOutcome.CLOSED : SendOutcome.SENT;
      }
      long left = Times.left(nanos, start);
      if (left <= 0) {
        return SendOutcome.TIMED_OUT;
      }
      if (Thread.interrupted()) {
        throw new InterruptedException();
      }
      if (needsQueue) {
        if (seenProgress != progressOpposite()) {
          seenProgress = progressOpposite();
          stillSince = System.nanoTime();
          bothStuckSince = stillSince;
        }
        long still = System.nanoTime() - stillSince;
        boolean stuck = receivers.nobodyWillReceive(still);
        ring.set(Ring.WRITER_QUEUED, stuck ? Ring.STUCK : Ring.WAITING);
        if (!stuck || opposite.get(Ring.WRITER_QUEUED) != Ring.STUCK) {
          bothStuckSince = System.nanoTime();
        } else if (breaksDeadlocks && System.nanoTime() - bothStuckSince >= DEADLOCK_NANOS) {
          return SendOutcome.DEADLOCKED;
        }
      } else {
        control.wakeOtherSide(); // Asks the other side's thread to empty the ring.
      }
      LockSupport.parkNanos(this, Math.min(left, DEADLOCK_NANOS / 4));
    }
  }

  /** A number that changes whenever the other direction moves. */
  private int progressOpposite() {
    return opposite.get(Ring.WRITTEN) + opposite.get(Ring.TAKEN_MESSAGES);
  }

  @Override
  protected boolean due() {
    read = ring.get(Ring.READ);
    takenMessages = ring.get(Ring.TAKEN_MESSAGES);
    takenBytes = ring.get(Ring.TAKEN_BYTES);
    return closed || fits();
  }

  private boolean fits() {
    return needsQueue
        ? limits.admit(sentMessages - takenMessages, sentBytes - takenBytes, needed)
        : Ring.CAPACITY - (written - read) >= needed;
  }

  /** Makes a waiting sender look again. */
  void wake() {
    LockSupport.unpark(sleeper);
  }

  /** Refuses further frames, and returns once no send is under way. */
  void close() {
    closed = true;
    wake();
    lock.lock();
    try {
      synchronized (this) {
        sentInAll = sentMessages;
      }
    } finally {
      lock.unlock();
    }
  }

  /** How many frames the other side has not taken. It only falls. Call it after {@link #close}. */
  synchronized int unreceived() {
    unreceived = Math.min(unreceived, Math.max(0, sentInAll - ring.get(Ring.TAKEN_MESSAGES)));
    return unreceived;
  }
}
