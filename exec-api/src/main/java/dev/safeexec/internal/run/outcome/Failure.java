package dev.safeexec.internal.run.outcome;

import org.jspecify.annotations.Nullable;

/**
 * Why a run failed.
 *
 * @param stage the stage to blame, or {@link #WHOLE}
 * @param what the rest of a message that begins with the program: what happened, and the remedy
 * @param limit for {@link Kind#TIMEOUT} and {@link Kind#RESOURCE_LIMIT}, the name of the limit
 */
public record Failure(Kind kind, int stage, String what, @Nullable Throwable cause, String limit) {
  /** Blames no stage in particular. */
  public static final int WHOLE = -1;

  /** The holder of the child asked for it to stop. */
  public static final Failure ON_REQUEST =
      of(Kind.STOPPED, "was stopped before it finished, so its output may be partial.");

  public static final Failure INTERRUPTED =
      of(Kind.CANCELLED, "was stopped because the waiting thread was interrupted.");

  /** Made in advance, for a thread that has no memory left to say why it cannot wait on. */
  public static final Failure CALLER_FAILED =
      of(Kind.CANCELLED, "was stopped because the waiting thread threw an Error.");

  /** What to do about a leftover process that holds stdout. */
  public static final String LEFTOVER_REMEDY =
      "Use leftovers(Leftovers.WAIT) to get all of it, or Leftovers.STOP or Leftovers.KEEP to accept the output so far.";

  /** The kinds. */
  public enum Kind {
    EXIT,
    TIMEOUT,
    OUTPUT_LIMIT,
    RESOURCE_LIMIT,
    IO,
    CANCELLED,
    /** A request to end, which is no failure if the run has already ended by itself. */
    STOPPED
  }

  public Failure(Kind kind, int stage, String what, @Nullable Throwable cause) {
    this(kind, stage, what, cause, "");
  }

  public static Failure of(Kind kind, String what) {
    return new Failure(kind, WHOLE, what, null);
  }

  /** Says that something that the run was doing, such as "reading its stdout", threw. */
  public static Failure io(int stage, String doing, Throwable cause) {
    return new Failure(
        Kind.IO,
        stage,
        "was stopped because "
            + doing
            + " failed with "
            + cause.getClass().getName()
            + "; see the cause.",
        cause);
  }

  /** Says that the caller's code got only part of stdout. */
  public static Failure stdoutHeld(int stage) {
    return new Failure(
        Kind.IO,
        stage,
        "exited, but a process that it left running still held its stdout, so the output may be partial. "
            + LEFTOVER_REMEDY,
        null);
  }

  /** Tells whether this is that very object. */
  @SuppressWarnings("ReferenceEquality") // Another failure may say the same.
  public boolean is(Failure other) {
    return this == other;
  }
}
