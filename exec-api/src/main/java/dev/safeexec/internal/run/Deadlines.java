package dev.safeexec.internal.run;

import static dev.safeexec.internal.base.Times.MILLISECOND;
import static dev.safeexec.internal.base.Times.NEVER;
import static dev.safeexec.internal.base.Times.SECOND;

import dev.safeexec.internal.base.MessageText;
import dev.safeexec.internal.base.Times;
import dev.safeexec.internal.run.outcome.Failure;
import dev.safeexec.internal.run.settings.LeftoverRule;
import dev.safeexec.internal.run.settings.Mode;
import dev.safeexec.internal.run.settings.Setting;
import dev.safeexec.internal.run.settings.StageSettings;

/** When a run's waits end, in nanoseconds since it began. */
final class Deadlines {
  private static final long SILENCE = SECOND;
  private static final long LONGEST_LINGER = 4_800 * MILLISECOND;
  private static final long SINK_GRACE = SECOND;

  /** After a pause of the whole JVM, a deadline can be seen before the bytes that beat it. */
  private static final long SECOND_LOOK = 50 * MILLISECOND;

  private long timeout = NEVER;
  private long idleTimeout = NEVER;
  private long lastOutput;

  // These concern the time after the children's exit.
  private long silence = SILENCE;
  private long lingerEnd = NEVER;
  private long secondLook = NEVER;
  private long sinksEnd = NEVER;

  /** The shortest limit of any stage holds for all. */
  void include(StageSettings stage) {
    timeout = Math.min(timeout, stage.get(Setting.TIMEOUT));
    idleTimeout = Math.min(idleTimeout, stage.get(Setting.IDLE_TIMEOUT));
  }

  void sawOutput(long now) {
    lastOutput = now;
  }

  /** Returns when the run has to be stopped. Silence counts only if somebody is to be writing. */
  long expiry(boolean countSilence) {
    return Math.min(timeout, countSilence ? Times.after(lastOutput, idleTimeout) : NEVER);
  }

  Failure expired(long now) {
    boolean idle = now < timeout;
    String what =
        idle
            ? "wrote nothing for "
                + MessageText.time(idleTimeout)
                + ", timed out and was stopped. Raise idleTimeout if it needs longer."
            : "timed out after "
                + MessageText.time(timeout)
                + " and was stopped. Raise timeout if it needs longer.";
    return new Failure(
        Failure.Kind.TIMEOUT, Failure.WHOLE, what, null, idle ? "IDLE_TIMEOUT" : "TIMEOUT");
  }

  /**
   * Begins the wait for pipes that other processes hold, after the children exited by themselves.
   */
  void childrenExited(long now, Mode mode, LeftoverRule rule) {
    boolean waits = rule == LeftoverRule.WAIT;
    lastOutput = now;
    silence = waits ? NEVER : SILENCE;
    long linger = waits || mode == Mode.SPAWN ? NEVER : LONGEST_LINGER;
    lingerEnd = Times.after(now, Math.min(linger, rule.stopAfter()));
  }

  /** Begins the short waits that follow the stop of a failed run. */
  void treeStopped(long now) {
    lastOutput = now;
    silence = SILENCE;
    lingerEnd = now + SILENCE;
    sinksEnd = now + SINK_GRACE;
  }

  /** Ends the wait for pipes now. */
  void giveUpOnPipes(long now) {
    lingerEnd = Math.min(lingerEnd, now);
  }

  /** Ends the wait for sinks soon. */
  void hurrySinks(long now) {
    sinksEnd = Math.min(sinksEnd, now + SINK_GRACE);
  }

  /** Returns when to stop waiting for pipes that are still open. */
  long pipesEnd(long now) {
    long end = Math.min(lingerEnd, Times.after(lastOutput, silence));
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
