package dev.safeexec.internal.ipc.link;

import dev.safeexec.internal.base.Times;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * The receiving end of a ring. Receivers copy frames out of it themselves. Only when the ring fills
 * before the queue does are frames moved to the heap, by the link's thread.
 */
final class RingReader extends SpinWait {
  /** About what a frame takes on the heap besides its content. */
  private static final int FRAME_OVERHEAD = 48;

  private final Ring ring;
  private final QueueLimits limits;
  private final WakeupSocket data;
  private final WakeupSocket control;

  /** The flag that ends the frames, or 0 on the side of the parent, which waits for a death. */
  private final int finishedBit;

  /** Held by the one receiver that is waiting. */
  private final ReentrantLock turn = new ReentrantLock();

  // Guarded by this, which is never held while waiting.
  private final FrameAssembler assembler;
  private final FrameQueue setAside = new FrameQueue();
  private final FrameQueue spilled = new FrameQueue();
  private boolean closed;
  private int takenMessages;
  private int takenBytes;
  private @Nullable Thread lastReceiver;

  private volatile @Nullable String fault;
  private volatile boolean framesOnHeap;
  private volatile boolean woken;
  private volatile boolean gone;

  RingReader(
      Ring ring, QueueLimits limits, WakeupSocket data, WakeupSocket control, boolean parent) {
    this.ring = ring;
    this.limits = limits;
    this.data = data;
    this.control = control;
    this.finishedBit = parent ? 0 : Flag.FINISHED.bit();
    this.assembler = new FrameAssembler(ring, limits);
  }

  @Nullable Frame receive(long nanos) throws InterruptedException {
    Frame frame = take();
    if (frame != null) {
      return frame;
    }
    long start = System.nanoTime();
    if (!turn.tryLock(nanos, TimeUnit.NANOSECONDS)) {
      return null;
    }
    try {
      while (true) {
        framesOnHeap = false;
        // Read before taking: whatever was sent before the end is then sure to be seen.
        boolean over = over();
        frame = take();
        if (frame != null) {
          return frame;
        }
        if (over) {
          return Frame.END;
        }
        long left = Times.left(nanos, start);
        if (left <= 0 || woken) {
          woken = false;
          return null;
        }
        if (Thread.interrupted()) {
          throw new InterruptedException();
        }
        if (!spin()) {
          sleep(left);
        }
      }
    } finally {
      turn.unlock();
    }
  }

  private void sleep(long nanos) {
    ring.announceSleep(Ring.READER_ASLEEP);
    if (!due() && !data.listen(nanos)) {
      gone = true;
    }
    ring.set(Ring.READER_ASLEEP, 0);
  }

  /** The position is read without its lock: another receiver only ever makes this wait shorter. */
  @Override
  protected boolean due() {
    return ring.get(Ring.WRITTEN) != assembler.position() || framesOnHeap || woken || over();
  }

  private boolean over() {
    return gone || fault != null || finished();
  }

  boolean finished() {
    return (ring.get(Ring.FLAGS) & finishedBit) != 0;
  }

  /** The next whole frame, without waiting. */
  private @Nullable Frame take() {
    Frame frame;
    synchronized (this) {
      lastReceiver = Thread.currentThread();
      frame = setAside.poll();
      if (frame != null) {
        return frame;
      }
      int before = assembler.position();
      frame = spilled.poll();
      if (frame == null && !closed) {
        frame = assembler.next(ring.get(Ring.WRITTEN));
        publishFault();
      }
      if (frame != null) {
        countAsTaken(frame);
      } else if (assembler.position() == before) {
        return null;
      }
    }
    wakeWriter();
    return frame;
  }

  private void countAsTaken(Frame frame) {
    takenBytes += frame.length();
    ring.set(Ring.TAKEN_BYTES, takenBytes);
    ring.set(Ring.TAKEN_MESSAGES, ++takenMessages);
  }

  private void publishFault() {
    if (assembler.fault() != null && fault == null) {
      fault = assembler.fault();
      control.wakeListener();
    }
  }

  /** Empties the ring into the heap, so that a sender waits only when the queue is full. */
  void spill() {
    try {
      synchronized (this) {
        int written = closed ? assembler.position() : ring.get(Ring.WRITTEN);
        for (Frame frame; (frame = assembler.next(written)) != null; ) {
          if (limits.admit(spilled.count(), spilled.bytes(), frame.length())) {
            spilled.add(frame);
          } else {
            assembler.fail("it sent more than its queue holds");
          }
        }
        publishFault();
      }
    } finally {
      wakeWriter();
      framesOnHeap = true;
      data.wakeListener();
    }
  }

  /**
   * Makes room in the queue by keeping its frames outside it, up to as many bytes again as it
   * holds. Receivers still get them, first.
   *
   * @return whether any was moved
   */
  boolean setAside() {
    spill();
    boolean moved = false;
    synchronized (this) {
      Frame frame;
      while (setAside.bytes() + (long) FRAME_OVERHEAD * setAside.count() < limits.queuedBytes()
          && (frame = spilled.poll()) != null) {
        setAside.add(frame);
        countAsTaken(frame);
        moved = true;
      }
    }
    wakeWriter();
    return moved;
  }

  private void wakeWriter() {
    if (ring.claimSleeper(Ring.WRITER_ASLEEP)) {
      control.wakeOtherSide();
    }
  }

  synchronized boolean drained() {
    return setAside.count() + spilled.count() == 0
        && (closed || fault != null || ring.get(Ring.WRITTEN) == assembler.position());
  }

  /** A number that changes whenever a frame leaves the queue or a receiver gets one. */
  synchronized int progress() {
    return takenMessages - setAside.count();
  }

  @Nullable String fault() {
    return fault;
  }

  @Nullable Frame fatalException() {
    spill();
    synchronized (this) {
      return assembler.fatalException();
    }
  }

  /** The last thread to receive, if that is not the caller and is still alive. */
  synchronized @Nullable Thread otherReceiver() {
    Thread last = lastReceiver;
    return last != null && !last.equals(Thread.currentThread()) && last.isAlive() ? last : null;
  }

  void wake() {
    woken = true;
    data.wakeListener();
  }

  /** Takes what is left out of the ring, and never looks into it again. */
  synchronized void close() {
    gone = true;
    spill();
    closed = true;
  }
}
