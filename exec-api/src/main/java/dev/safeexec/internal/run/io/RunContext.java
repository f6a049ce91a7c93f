package dev.safeexec.internal.run.io;

import dev.safeexec.internal.run.outcome.Failure;
import org.jspecify.annotations.Nullable;

/** What a pipe may know of its run, and tell it. */
public interface RunContext {
  /** Returns the nanoseconds since the run began. */
  long now();

  /** Tells whether every stage has exited, and no stop of a failed run is under way. */
  boolean childrenGone();

  /** Tells whether the run has been cut short. */
  boolean isAborted();

  /** Returns the thread that is in {@code stop()} or {@code close()}, if any is. */
  @Nullable Thread closer();

  /** Notes that the child has not been idle. */
  void sawOutput();

  /** Wakes the threads that wait for a change. */
  void wakeWaiters();

  /** Records a failure, of which the first wins, and sets about ending the run. */
  void fail(Failure why);
}
