package dev.safeexec.internal.run.io;

import dev.safeexec.internal.base.MessageText;
import dev.safeexec.internal.run.outcome.Failure;

/** Says which output stream of which stage is meant. */
public record StreamName(int stage, boolean isStdout) {
  /** Blames this stream's stage for too much output. */
  public Failure overLimit(String what) {
    return new Failure(Failure.Kind.OUTPUT_LIMIT, stage, what, null);
  }

  /** Says that one line or record passed the limit. */
  public Failure tooLong(String unit, int limit) {
    return overLimit(
        "wrote a "
            + unit
            + " of more than "
            + MessageText.size(limit)
            + " to "
            + this
            + " and was stopped. Raise maxBuffer, or read bytes with stream().");
  }

  /** Says that the place where the caller sent this stream threw. */
  public Failure sinkFailed(Throwable cause) {
    return Failure.io(stage, "the sink of its " + this, cause);
  }

  @Override
  public String toString() {
    return isStdout ? "stdout" : "stderr";
  }
}
