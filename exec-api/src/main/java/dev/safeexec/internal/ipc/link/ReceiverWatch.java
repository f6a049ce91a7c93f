package dev.safeexec.internal.ipc.link;

import static dev.safeexec.internal.base.Times.SECOND;

import java.util.ArrayList;

/**
 * Judges whether some other thread is going to empty a full queue. A thread that has received
 * before may be working on that message, or may never come back, and only time tells which.
 */
final class ReceiverWatch {
  /** For a thread that is parked, as on a future or in an idle executor. */
  private static final long PARKED_NANOS = 5 * SECOND;

  /** For a thread that computes, does I/O or sleeps. */
  private static final long WORKING_NANOS = 60 * SECOND;

  private final RingReader reader;
  private final ArrayList<Thread> looping = new ArrayList<>(); // Guarded by this.

  ReceiverWatch(RingReader reader) {
    this.reader = reader;
  }

  /** Notes that the caller has entered, or left, a loop that receives until the end. */
  synchronized void setLooping(boolean entered) {
    if (entered) {
      looping.add(Thread.currentThread());
    } else {
      looping.remove(Thread.currentThread());
    }
  }

  /** Whether no other thread can be expected to receive, given that none has for this long. */
  boolean nobodyWillReceive(long stillNanos) {
    synchronized (this) {
      for (int i = 0; i < looping.size(); i++) {
        if (!looping.get(i).equals(Thread.currentThread())) {
          return false;
        }
      }
    }
    Thread other = reader.otherReceiver();
    return other == null
        || stillNanos >= WORKING_NANOS
        || (stillNanos >= PARKED_NANOS && isParked(other));
  }

  private static boolean isParked(Thread thread) {
    if (thread.getState() == Thread.State.RUNNABLE) {
      return false;
    }
    for (StackTraceElement frame : thread.getStackTrace()) {
      if (frame.getClassName().equals("java.lang.Thread")
          && frame.getMethodName().equals("sleep")) {
        return false;
      }
    }
    return true;
  }
}
