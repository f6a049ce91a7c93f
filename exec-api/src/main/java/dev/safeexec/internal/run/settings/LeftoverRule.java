package dev.safeexec.internal.run.settings;

import static dev.safeexec.internal.base.Times.MILLISECOND;
import static dev.safeexec.internal.base.Times.NEVER;
import static dev.safeexec.internal.base.Times.SECOND;

/** What happens to the processes that are still running when a child exits. */
public enum LeftoverRule {
  /** The default: they are left alone, and output that they may still add to is not whole. */
  SPARE(false, NEVER),
  /** They are left alone, and the output so far will do. */
  SPARE_AND_ACCEPT(true, NEVER),
  /** The same, and a stop spares daemons too. */
  KEEP(true, NEVER),
  /** The run lasts as long as they do. */
  WAIT(false, NEVER),
  /** They are stopped, and the output so far will do. */
  STOP(true, SECOND),
  /** They are stopped because of a sandbox, which is no reason to accept part of the output. */
  STOP_IN_SANDBOX(false, SECOND),
  /** The same for a supervised process, whose end is to be reported at once. */
  STOP_WITH_WORKER(false, 100 * MILLISECOND);

  private final boolean acceptsPartialOutput;
  private final long stopAfter;

  LeftoverRule(boolean acceptsPartialOutput, long stopAfter) {
    this.acceptsPartialOutput = acceptsPartialOutput;
    this.stopAfter = stopAfter;
  }

  public boolean acceptsPartialOutput() {
    return acceptsPartialOutput;
  }

  public boolean stops() {
    return stopAfter != NEVER;
  }

  /** Returns how long one that holds a pipe, such as a log filter, has before it is stopped. */
  public long stopAfter() {
    return stopAfter;
  }
}
