package dev.safeexec.internal.ipc.link;

import dev.safeexec.internal.base.Times;
import java.util.ArrayDeque;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * The receiving end of a ring. Receivers copy frames out of it themselves. Only when the ring fills
 * before the queue does are frames moved to the heap, by the link's thread.
 *
 * <p>A stray native write in the other process can put anything in the ring, so each header is
 * checked before it is believed.
 */
final class RingReader extends SpinWait {
  private final Ring ring;
  private final QueueLimits limits;
  private final WakeupSocket data;
  private final WakeupSocket control;

  /** Held by the one receiver that is waiting. */
  private final ReentrantLock turn = new ReentrantLock();

  // Guarded by this, which is never held while waiting.
  private final ArrayDeque<Frame> spilled = new ArrayDeque<>();
  private long spilledBytes;
  private @Nullable Frame partial;
  private int filled;
  private boolean sealed;
  private int takenMessages;
  private int takenBytes;
  private @Nullable Frame lastWords;
  private @Nullable Thread receiver;

  private volatile @Nullable String fault;
  private volatile boolean stirred;
  private volatile boolean nudged;
  private volatile boolean gone;

  RingReader(Ring ring, QueueLimits limits, WakeupSocket data, WakeupSocket control) {
    this.ring = ring;
    this.limits = limits;
    this.data = data;
    this.control = control;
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
        stirred = false;
        // Read before taking: whatever was sent before the end is then sure to be seen.
        boolean over = over();
        frame = take();
        if (frame != null) {
          return frame;
        }
        if (over || fault != null) {
          return Frame.END;
        }
        long left = Times.left(nanos, start);
        if (left <= 0 || nudged) {
          nudged = false;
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

  @Override
  protected boolean due() {
    return ring.get(Ring.WRITTEN) != ring.get(Ring.READ) || stirred || nudged || over();
  }

  private boolean over() {
    return gone || (ring.get(Ring.FLAGS) & Flag.FINISHED.bit()) != 0;
  }

  /** The next whole frame, without waiting. */
  private @Nullable Frame take() {
    Frame frame;
    synchronized (this) {
      receiver = Thread.currentThread();
      int before = ring.get(Ring.READ);
      frame = spilled.poll();
      if (frame != null) {
        spilledBytes -= frame.length();
      } else {
        frame = read();
      }
      if (frame != null) {
        takenBytes += frame.length();
        ring.set(Ring.TAKEN_BYTES, takenBytes);
        ring.set(Ring.TAKEN_MESSAGES, ++takenMessages);
      } else if (ring.get(Ring.READ) == before) {
        return null;
      }
    }
    wakeWriter();
    return frame;
  }

  /** Empties the ring into the heap, so that a sender waits only when the queue is full. */
  void spill() {
    synchronized (this) {
      if (ring.get(Ring.WRITTEN) == ring.get(Ring.READ)) {
        return;
      }
      for (Frame frame = read(); frame != null; frame = read()) {
        if (!limits.admit(spilled.size(), spilledBytes, frame.length())) {
          fault = "it sent more than its queue holds";
          break;
        }
        spilled.add(frame);
        spilledBytes += frame.length();
      }
    }
    wakeWriter();
    stirred = true;
    data.wakeListener();
  }

  private void wakeWriter() {
    if (ring.claimSleeper(Ring.WRITER_ASLEEP)) {
      control.ring();
    }
  }

  /** Copies chunks out until a frame is whole or the ring is empty. */
  private @Nullable Frame read() {
    while (fault == null && !sealed) {
      int position = ring.get(Ring.READ);
      int available = ring.get(Ring.WRITTEN) - position;
      if (available == 0) {
        break;
      }
      Frame frame = readChunk(position, available);
      if (frame != null && frame.kind() == Frame.LAST_WORDS) {
        lastWords = frame;
      } else if (frame != null) {
        return frame;
      }
    }
    return null;
  }

  private @Nullable Frame readChunk(int position, int available) {
    if (position % Ring.ALIGNMENT != 0 || available < Ring.HEADER || available > Ring.CAPACITY) {
      return broken("its position in the channel is corrupt");
    }
    int chunk = ring.headerWord(position, 0);
    int length = ring.headerWord(position, 1);
    int kind = ring.headerWord(position, 2);
    if (ring.headerWord(position, 3) != Ring.check(position, chunk, length, kind)
        || chunk < 0
        || chunk > available - Ring.HEADER) {
      return broken("a frame's header is corrupt");
    }
    if (length < 0 || length > limits.frameBytes()) {
      return broken(
          "a frame claims " + length + " bytes, and the limit is " + limits.messageBytes());
    }
    Frame frame = partial;
    if (kind != Ring.CONTINUED) {
      // A frame still partial at this point is one that an interrupted sender gave up.
      partial = null;
      filled = 0;
      frame = new Frame(kind, length);
    }
    if (frame == null || chunk > frame.length() - filled) {
      return broken("a frame is longer than its header says");
    }
    if (!frame.skipped()) {
      ring.getChunk(position, frame.bytes(), filled, chunk);
    }
    ring.set(Ring.READ, position + Ring.footprint(chunk));
    filled += chunk;
    boolean whole = filled == frame.length();
    partial = whole ? null : frame;
    return whole ? frame : null;
  }

  private @Nullable Frame broken(String reason) {
    fault = reason;
    partial = null;
    return null;
  }

  synchronized boolean drained() {
    return spilled.isEmpty() && ring.get(Ring.WRITTEN) == ring.get(Ring.READ);
  }

  @Nullable String fault() {
    return fault;
  }

  @Nullable Frame lastWords() {
    spill();
    synchronized (this) {
      return lastWords;
    }
  }

  /** Whether some thread other than the caller was the last to receive, and may come again. */
  synchronized boolean readByAnother() {
    return receiver != null && !receiver.equals(Thread.currentThread()) && receiver.isAlive();
  }

  void nudge() {
    nudged = true;
    data.wakeListener();
  }

  /** Takes what is left out of the ring, and never looks into it again. */
  synchronized void close() {
    spill();
    sealed = true;
    gone = true;
  }
}
