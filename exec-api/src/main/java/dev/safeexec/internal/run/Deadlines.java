package dev.safeexec.internal.run;

import static dev.safeexec.internal.base.Times.MILLISECOND;
import static dev.safeexec.internal.base.Times.NEVER;
import static dev.safeexec.internal.base.Times.SECOND;

import dev.safeexec.internal.base.MessageText;
import dev.safeexec.internal.base.Times;

/**
 * A run's clocks. It has settled once its processes are gone; what remains is to wait for pipes
 * that other processes hold, and for the caller's sinks. Guarded by the run's lock.
 */
final class Deadlines {
  private static final long SILENCE = SECOND;
  private static final long LONGEST_LINGER = 4_800 * MILLISECOND;
  private static final long SINK_GRACE = SECOND;

  /** After a pause of the whole JVM, a deadline can be seen before the bytes that beat it. */
  private static final long SECOND_LOOK = 50 * MILLISECOND;

  private final Mode mode;
  private long timeout = NEVER;
  private long idleTimeout = NEVER;
  private long lastOutput;

  private boolean settled;
  private long lingerEnd = NEVER;
  private long secondLook = NEVER;
  private long sinksEnd = NEVER;

  Deadlines(Mode mode) {
    this.mode = mode;
  }

  /** The shortest limit of any stage holds for all. */
  void include(Launch launch) {
    timeout = Math.min(timeout, launch.timeout);
    idleTimeout = Math.min(idleTimeout, launch.idleTimeout);
  }

  void sawOutput(long now) {
    lastOutput = now;
  }

  /** Returns when a running child has to be stopped. */
  long expiry() {
    return Math.min(timeout, Times.after(lastOutput, idleTimeout));
  }

  long timeout() {
    return timeout;
  }

  Failure expired(long now) {
    return Failure.of(
        Failure.Kind.TIMEOUT,
        now >= timeout
            ? "timed out after "
                + MessageText.time(timeout)
                + " and was stopped. Raise timeout if it needs longer."
            : "wrote nothing for "
                + MessageText.time(idleTimeout)
                + ", timed out and was stopped. Raise idleTimeout if it needs longer.");
  }

  boolean hasSettled() {
    return settled;
  }

  void settle(long now, boolean stopped) {
    settled = true;
    lastOutput = now;
    lingerEnd = stopped ? now + SILENCE : mode == Mode.SPAWN ? NEVER : now + LONGEST_LINGER;
    sinksEnd = stopped ? now + SINK_GRACE : NEVER;
  }

  void unsettle() {
    settled = false;
  }

  /** Ends the wait for pipes now, and the wait for sinks soon. */
  void hurry(long now) {
    lingerEnd = Math.min(lingerEnd, now);
    sinksEnd = Math.min(sinksEnd, now + SINK_GRACE);
  }

  /** Returns when to stop waiting for pipes that are still open. */
  long pipesEnd(long now) {
    long end = Math.min(lingerEnd, lastOutput + SILENCE);
    if (now < end) {
      secondLook = NEVER;
      return end;
    }
    secondLook = Math.min(secondLook, now + SECOND_LOOK);
    return secondLook;
  }

  long sinksEnd() {
    return sinksEnd;
  }
}
