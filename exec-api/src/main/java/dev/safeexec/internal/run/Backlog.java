package dev.safeexec.internal.run;

import static dev.safeexec.internal.base.Times.MILLISECOND;
import static dev.safeexec.internal.base.Times.NEVER;
import static dev.safeexec.internal.base.Times.SECOND;

import dev.safeexec.internal.base.MessageText;
import dev.safeexec.internal.base.Times;
import dev.safeexec.internal.os.ReadEnd;
import java.lang.ref.WeakReference;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * The bytes of a live stream that its reader has not taken yet, and the rules for when there are
 * too many. All state is guarded by the run's lock.
 *
 * <p>A reader that keeps coming back holds a lease on the pipe and reads it directly. When the
 * lease lapses, the engine's thread fills the backlog instead.
 */
final class Backlog {
  /** How long a full stream holds the child back before something has to give. */
  private static final long PATIENCE = SECOND;

  private static final long LEASE = 20 * MILLISECOND;

  private enum Overflow {
    HOLD,
    KEEP_TAIL,
    DISCARD
  }

  private final Run run;
  private final Outlet outlet;
  private final ByteQueue queue;
  final @Nullable SinkCopier copier;

  private Overflow overflow = Overflow.HOLD;
  private boolean lostBytes;
  private long fullSince = NEVER;

  /** The object that the caller reads through; null while the stream is unclaimed. */
  private @Nullable WeakReference<Object> claim;

  /** The last thread to claim or read. */
  private @Nullable Thread owner;

  private long leaseEnd = NEVER;
  private boolean polling;

  /** The reader's own array, while it reads the pipe directly. */
  private @Nullable ByteBuffer target;

  Backlog(Run run, Outlet outlet, @Nullable SinkCopier copier) {
    this.run = run;
    this.outlet = outlet;
    this.copier = copier;
    queue = new ByteQueue(outlet.limit + ReadEnd.CHUNK);
  }

  boolean isFull() {
    // Once the child is gone, what it left in the pipe is taken in, so that the run can end.
    int room = Math.max(1, outlet.limit) + (run.deadlines.hasSettled() ? Outlet.PIPE_CONTENTS : 0);
    return overflow == Overflow.HOLD && queue.size() >= room && !outlet.ended();
  }

  boolean wantsMore() {
    return leaseEnd == NEVER && !polling && !isFull();
  }

  boolean lostBytes() {
    return lostBytes;
  }

  int size() {
    return queue.size();
  }

  @Nullable ByteQueue unclaimedBytes() {
    return claim == null && copier == null ? queue : null;
  }

  void add(ByteBuffer bytes) {
    if (overflow == Overflow.DISCARD) {
      lostBytes = true;
    } else if (overflow == Overflow.KEEP_TAIL) {
      lostBytes |= bytes.remaining() > outlet.limit - queue.size();
      queue.addKeepingLast(bytes, outlet.limit);
    } else {
      int direct = target == null ? 0 : Math.min(target.remaining(), bytes.remaining());
      if (target != null) {
        target.put(bytes.slice(bytes.position(), direct));
        bytes.position(bytes.position() + direct);
      } else if (queue.size() == 0) {
        run.changed.signalAll();
      }
      queue.add(bytes, bytes.position(), bytes.remaining());
    }
  }

  /** Applies the rules, and returns when they next need a look. */
  long review(long now) {
    if (now >= leaseEnd || run.deadlines.hasSettled()) {
      leaseEnd = NEVER;
    }
    if (!isFull()) {
      fullSince = NEVER;
      return leaseEnd;
    }
    if (fullSince == NEVER) {
      fullSince = now;
      run.changed.signalAll();
    }
    boolean heldLong = now - fullSince >= PATIENCE;
    if (copier != null) {
      overflow = heldLong && run.isStopping() ? Overflow.DISCARD : overflow;
    } else if (claim == null) {
      if (heldLong || run.isEnding()) {
        overflow = Overflow.KEEP_TAIL;
        lostBytes |= queue.size() > outlet.limit;
        queue.keepLast(outlet.limit);
      }
    } else if (claim.refersTo(null) || (run.isEnding() && (heldLong || run.isEndedBy(owner)))) {
      overflow = Overflow.DISCARD;
    }
    return Math.min(leaseEnd, isFull() ? (heldLong ? now : fullSince) + PATIENCE : NEVER);
  }

  /** Tells whether the current thread was the last to claim or read the stream. */
  boolean isClaimedByCaller() {
    return claim != null && owner == Thread.currentThread();
  }

  /** Returns when a wait by this thread becomes a deadlock on this stream. */
  long deadlockAt(long waitingSince) {
    return isClaimedByCaller() && !run.isEnding() && isFull()
        ? Times.after(Math.max(waitingSince, fullSince), PATIENCE)
        : NEVER;
  }

  Failure deadlock() {
    return new Failure(
        Failure.Kind.LIMIT,
        outlet.stage,
        "is blocked: its "
            + outlet.name
            + " is full ("
            + MessageText.size(outlet.limit)
            + "), and the thread that claimed it is waiting for something else. Read it first or on another thread, give it a Sink, or raise maxBuffer.",
        null);
  }

  void claim(Object handle) {
    if (claim == null) {
      if (lostBytes) {
        throw new IllegalStateException(
            "The start of "
                + outlet.launch.program()
                + "'s "
                + outlet.name
                + " was dropped, because more than "
                + MessageText.size(outlet.limit)
                + " went unclaimed for a second. Call "
                + outlet.name
                + "() sooner, or raise maxBuffer. The result still has its tail.");
      }
      claim = new WeakReference<>(handle);
      overflow = Overflow.HOLD;
    }
    owner = Thread.currentThread();
  }

  void unclaim() {
    claim = null;
    fullSince = NEVER;
    leaseEnd = NEVER;
  }

  /** Drops what is here and all that follows. */
  void discard() {
    overflow = Overflow.DISCARD;
    lostBytes |= queue.size() > 0;
    queue.clear();
    leaseEnd = NEVER;
  }

  /** Gives the pipe back to the engine if this thread, which is about to block, has it. */
  boolean yieldLease() {
    boolean held = leaseEnd != NEVER && owner == Thread.currentThread();
    leaseEnd = held ? NEVER : leaseEnd;
    return held;
  }

  /**
   * Reads at least one byte. Returns -1 at the end, and 0 if {@code until} comes first.
   *
   * @throws RunFailure if the thread is interrupted, or waiting would be a deadlock
   */
  int read(byte[] into, int offset, int length, long until) throws RunFailure {
    owner = Thread.currentThread();
    long since = run.now();
    boolean direct = run.waits.canPoll();
    for (long now = since; ; now = run.now()) {
      direct &= !run.deadlines.hasSettled();
      boolean changed = direct && leaseEnd == NEVER;
      leaseEnd = direct ? now + LEASE : leaseEnd;
      int count;
      if (queue.size() > 0) {
        if (isFull()) {
          changed = true;
          fullSince = NEVER;
          run.deadlines.sawOutput(now);
        }
        count = queue.take(into, offset, length);
      } else if (outlet.ended()) {
        queue.clear();
        return -1;
      } else {
        count = pullInto(into, offset, length);
        changed |= outlet.ended() || !direct;
      }
      if (changed) {
        run.advance();
      }
      if (count > 0 || now >= until) {
        return count;
      }
      if (!outlet.ended() && queue.size() == 0) {
        direct = await(direct, since, until);
      }
    }
  }

  private int pullInto(byte[] into, int offset, int length) {
    ByteBuffer room = ByteBuffer.wrap(into, offset, length);
    target = room;
    try {
      outlet.pull(length);
      return room.position() - offset;
    } finally {
      target = null;
    }
  }

  /** Returns whether to go on reading directly, which a silent child is not worth. */
  private boolean await(boolean direct, long since, long until) throws RunFailure {
    ReadEnd pipe = outlet.pipe();
    if (!direct || pipe == null) {
      run.waits.pause(since, until);
      return false;
    }
    polling = true;
    try {
      return run.waits.pollBriefly(pipe);
    } finally {
      polling = false;
    }
  }
}
