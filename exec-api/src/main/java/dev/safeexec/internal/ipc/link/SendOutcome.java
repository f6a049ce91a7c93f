package dev.safeexec.internal.ipc.link;

/** How an attempt to send ended. Unless it is {@link #SENT}, the other side receives nothing. */
public enum SendOutcome {
  /** The frame is in the other side's queue. */
  SENT,
  /** The queue stayed full. */
  TIMED_OUT,
  /** This side has finished sending, or the other process has gone. */
  CLOSED,
  /** Both queues are full, and the only threads that would empty them are the ones sending. */
  DEADLOCKED
}
