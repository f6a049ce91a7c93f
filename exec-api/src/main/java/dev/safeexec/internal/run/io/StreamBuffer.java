package dev.safeexec.internal.run.io;

import static dev.safeexec.internal.base.Times.MILLISECOND;
import static dev.safeexec.internal.base.Times.NEVER;
import static dev.safeexec.internal.base.Times.SECOND;

import dev.safeexec.internal.base.MessageText;
import dev.safeexec.internal.base.Times;
import dev.safeexec.internal.os.ReadEnd;
import dev.safeexec.internal.run.outcome.Failure;
import java.lang.ref.WeakReference;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * The bytes of a live stream that its reader has not taken yet, and the rules for when there are
 * too many.
 *
 * <p>A reader that keeps coming back holds a lease on the pipe and reads it directly. When the
 * lease lapses, the engine's thread fills this buffer instead.
 */
public final class StreamBuffer {
  /** How long a full stream holds the child back before something has to give. */
  private static final long PATIENCE = SECOND;

  private static final long LEASE = 20 * MILLISECOND;

  /** Who reads the stream. */
  public enum Reader {
    /** The holder of the child, who may never come. */
    CALLER,
    /** A thread that copies it to the caller's sinks. */
    SINKS
  }

  private enum Overflow {
    HOLD,
    KEEP_TAIL,
    DISCARD
  }

  private final RunContext run;
  private final StreamName name;
  private final int limit;
  private final Reader reader;
  private final ByteQueue queue;

  private Overflow overflow = Overflow.HOLD;
  private boolean lostBytes;
  private boolean noMoreInput;
  private long fullSince = NEVER;

  /** The object that the caller reads through; null while the stream is unclaimed. */
  private @Nullable WeakReference<Object> claim;

  /** The last thread to claim or read. */
  private @Nullable Thread owner;

  private long leaseEnd = NEVER;
  private boolean readerPolls;

  /** The reader's own array, while it reads the pipe directly. */
  private @Nullable ByteBuffer target;

  StreamBuffer(RunContext run, StreamName name, int limit, Reader reader) {
    this.run = run;
    this.name = name;
    this.limit = limit;
    this.reader = reader;
    queue = new ByteQueue(limit + ReadEnd.CHUNK);
  }

  public Reader reader() {
    return reader;
  }

  boolean isFull() {
    // Once the child is gone, what it left in the pipe is taken in, so that the run can end.
    int room = Math.max(1, limit) + (run.childrenGone() ? OutputPipe.PIPE_CONTENTS : 0);
    return overflow == Overflow.HOLD && queue.size() >= room && !noMoreInput;
  }

  boolean wantsMore() {
    return leaseEnd == NEVER && !readerPolls && !isFull();
  }

  public boolean lostBytes() {
    return lostBytes;
  }

  public int size() {
    return queue.size();
  }

  @Nullable ByteQueue unclaimedBytes() {
    return claim == null && reader == Reader.CALLER ? queue : null;
  }

  void add(ByteBuffer bytes) {
    if (overflow == Overflow.DISCARD) {
      lostBytes = true;
    } else if (overflow == Overflow.KEEP_TAIL) {
      lostBytes |= bytes.remaining() > limit - queue.size();
      queue.addKeepingLast(bytes, bytes.remaining(), limit);
    } else {
      int direct = target == null ? 0 : Math.min(target.remaining(), bytes.remaining());
      if (target != null) {
        target.put(bytes.slice(bytes.position(), direct));
        bytes.position(bytes.position() + direct);
      } else if (queue.size() == 0) {
        run.wakeWaiters();
      }
      queue.add(bytes, bytes.position(), bytes.remaining());
    }
  }

  void noMoreInput() {
    noMoreInput = true;
    run.wakeWaiters();
  }

  /** Applies the rules, and returns when they next need a look. */
  public long review(long now) {
    if (now >= leaseEnd || run.childrenGone()) {
      leaseEnd = NEVER;
    }
    if (!isFull()) {
      fullSince = NEVER;
      return leaseEnd;
    }
    if (fullSince == NEVER) {
      fullSince = now;
      run.wakeWaiters();
    }
    boolean heldLong = now - fullSince >= PATIENCE;
    if (reader == Reader.SINKS) {
      overflow = heldLong && run.isAborted() ? Overflow.DISCARD : overflow;
    } else if (claim == null) {
      if (heldLong || isEnding()) {
        overflow = Overflow.KEEP_TAIL;
        lostBytes |= queue.size() > limit;
        queue.keepLast(limit);
      }
    } else if (claim.refersTo(null) || (isEnding() && (heldLong || run.closer() == owner))) {
      overflow = Overflow.DISCARD;
    }
    return Math.min(leaseEnd, isFull() ? (heldLong ? now : fullSince) + PATIENCE : NEVER);
  }

  /** Tells whether somebody wants the run over, so that unread output must not hold it up. */
  private boolean isEnding() {
    return run.isAborted() || run.closer() != null;
  }

  /** Tells whether a thread that is still alive has promised to read the stream. */
  public boolean isClaimed() {
    return claim != null && owner != null && owner.isAlive();
  }

  /** Tells whether the current thread was the last to claim or read the stream. */
  public boolean isClaimedByCaller() {
    return claim != null && owner == Thread.currentThread();
  }

  /** Returns when a wait by this thread becomes a deadlock on this stream. */
  public long deadlockAt(long waitingSince) {
    return isClaimedByCaller() && !isEnding() && isFull()
        ? Times.after(Math.max(waitingSince, fullSince), PATIENCE)
        : NEVER;
  }

  public Failure deadlock() {
    return name.overLimit(
        "is blocked: its "
            + name
            + " is full ("
            + MessageText.size(limit)
            + "), and the thread that claimed it is waiting for something else. Read it first or on another thread, give it a Sink, or raise maxBuffer.");
  }

  /** Keeps every byte for as long as the handle is reachable. False if some are already lost. */
  public boolean claim(Object handle) {
    if (claim == null) {
      if (lostBytes) {
        return false;
      }
      claim = new WeakReference<>(handle);
      overflow = Overflow.HOLD;
    }
    owner = Thread.currentThread();
    return true;
  }

  public void unclaim() {
    claim = null;
    fullSince = NEVER;
    leaseEnd = NEVER;
  }

  /** Drops what is here and all that follows. */
  public void discard() {
    overflow = Overflow.DISCARD;
    lostBytes |= queue.size() > 0;
    queue.clear();
    leaseEnd = NEVER;
  }

  /** Notes that this thread reads. Returns whether it took the pipe from the engine just now. */
  public boolean beginRead(boolean direct, long now) {
    owner = Thread.currentThread();
    boolean newLease = direct && leaseEnd == NEVER;
    leaseEnd = direct ? now + LEASE : leaseEnd;
    return newLease;
  }

  /** Gives the pipe back to the engine if this thread, which is about to block, has it. */
  public boolean yieldLease() {
    boolean held = leaseEnd != NEVER && owner == Thread.currentThread();
    leaseEnd = held ? NEVER : leaseEnd;
    return held;
  }

  /** Notes whether the reader is waiting on the pipe itself, so that the engine need not. */
  public void readerPolls(boolean polls) {
    readerPolls = polls;
  }

  /** Moves bytes out, and returns how many. */
  public int take(byte[] into, int offset, int length) {
    if (isFull()) {
      fullSince = NEVER;
      run.sawOutput();
    }
    int count = queue.take(into, offset, length);
    if (noMoreInput && queue.size() == 0) {
      queue.clear();
    }
    return count;
  }

  /** Has the bytes that come next go straight to the reader's array; null ends that. */
  void divertTo(@Nullable ByteBuffer readersArray) {
    target = readersArray;
  }
}
