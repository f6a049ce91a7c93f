package dev.safeexec.internal.ipc.link;

import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * The sending end of a ring. A frame is in the other process's reach once it is sent, so nothing
 * needs flushing and even a SIGKILL straight afterwards does not lose it.
 */
final class Outbound extends Waiter {
  /** How long both sides must stand still, each sending to a full queue, to count as deadlocked. */
  private static final long DEADLOCK_NANOS = 2_000_000_000L;

  private final Ring ring;
  private final Ring opposite;
  private final Inbound inbound;
  private final Limits limits;
  private final Bell data;
  private final Bell control;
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
  private volatile int sentInAll;

  Outbound(
      Ring ring,
      Ring opposite,
      Inbound inbound,
      Limits limits,
      Bell data,
      Bell control,
      boolean breaksDeadlocks) {
    this.ring = ring;
    this.opposite = opposite;
    this.inbound = inbound;
    this.limits = limits;
    this.data = data;
    this.control = control;
    this.breaksDeadlocks = breaksDeadlocks;
  }

  Delivery send(int kind, byte[] frame, int length, long nanos) throws InterruptedException {
    long start = nanos == Link.FOREVER ? 0 : System.nanoTime();
    if (!lock.tryLock() && !lock.tryLock(nanos, TimeUnit.NANOSECONDS)) {
      return Delivery.TIMED_OUT;
    }
    try {
      boolean queued = kind != Frame.LAST_WORDS;
      Delivery room = queued ? await(true, length, nanos, start) : Delivery.SENT;
      int offset = 0;
      while (room == Delivery.SENT) {
        int chunk = Math.min(length - offset, Ring.MAX_CHUNK);
        room = await(false, Ring.footprint(chunk), nanos, start);
        if (room != Delivery.SENT) {
          break;
        }
        ring.putChunk(written, offset == 0 ? kind : Ring.CONTINUED, frame, length, offset, chunk);
        written += Ring.footprint(chunk);
        ring.set(Ring.WRITTEN, written);
        if (ring.claimSleeper(Ring.READER_ASLEEP)) {
          data.ring();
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
  private Delivery await(boolean inQueue, int bytes, long nanos, long start)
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
    return closed ? Delivery.CLOSED : Delivery.SENT;
  }

  private Delivery sleep(long nanos, long start) throws InterruptedException {
    long stillSince = System.nanoTime();
    int seenOpposite = opposite.get(Ring.WRITTEN);
    while (true) {
      ring.announceSleep(Ring.WRITER_ASLEEP);
      if (due()) {
        return closed ? Delivery.CLOSED : Delivery.SENT;
      }
      long left = Link.left(nanos, start);
      if (left <= 0) {
        return Delivery.TIMED_OUT;
      }
      if (Thread.interrupted()) {
        throw new InterruptedException();
      }
      if (needsQueue) {
        boolean stuck = !inbound.readByAnother();
        ring.set(Ring.WRITER_QUEUED, stuck ? Ring.STUCK : Ring.WAITING);
        boolean moved = seenOpposite != opposite.get(Ring.WRITTEN);
        if (moved || !stuck || opposite.get(Ring.WRITER_QUEUED) != Ring.STUCK) {
          seenOpposite = opposite.get(Ring.WRITTEN);
          stillSince = System.nanoTime();
        } else if (breaksDeadlocks && System.nanoTime() - stillSince >= DEADLOCK_NANOS) {
          return Delivery.DEADLOCKED;
        }
      } else {
        control.ring(); // Asks the other side's thread to empty the ring.
      }
      LockSupport.parkNanos(this, Math.min(left, DEADLOCK_NANOS / 4));
    }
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
      sentInAll = sentMessages;
    } finally {
      lock.unlock();
    }
  }

  /** How many frames the other side has not taken. Call it after {@link #close}. */
  int unreceived() {
    return sentInAll - ring.get(Ring.TAKEN_MESSAGES);
  }
}
