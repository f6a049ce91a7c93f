package dev.safeexec.internal.run;

import org.jspecify.annotations.Nullable;

/**
 * Why a run failed.
 *
 * @param stage the stage to blame, or {@link #WHOLE}
 * @param what the rest of a message that begins with the program: what happened, and the remedy
 */
public record Failure(Kind kind, int stage, String what, @Nullable Throwable cause) {
  /** Blames no stage in particular. */
  public static final int WHOLE = -1;

  /** The holder of the child asked for it to stop. */
  public static final Failure ON_REQUEST =
      of(Kind.STOPPED, "was stopped before it finished, so its output may be partial.");

  /** The kinds. */
  public enum Kind {
    EXIT,
    TIMEOUT,
    LIMIT,
    IO,
    CANCELLED,
    /** A request to end, which is no failure if the child has already ended by itself. */
    STOPPED
  }

  public static Failure of(Kind kind, String what) {
    return new Failure(kind, WHOLE, what, null);
  }

  public static Failure interrupted() {
    return of(Kind.CANCELLED, "was stopped because the waiting thread was interrupted.");
  }

  /** Tells whether this is {@link #ON_REQUEST}. */
  @SuppressWarnings("ReferenceEquality") // On JDK 17 a record's equals pins its class loader.
  public boolean isOnRequest() {
    return this == ON_REQUEST;
  }

  static Failure io(int stage, String doing, Throwable cause) {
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
}
