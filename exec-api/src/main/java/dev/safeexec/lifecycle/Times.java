package dev.safeexec.lifecycle;

/** Moments are nanoseconds since a run began, so they compare plainly and can be "never". */
public final class Times {
  public static final long NEVER = Long.MAX_VALUE;

  static final long MILLISECOND = 1_000_000;
  static final long SECOND = 1_000_000_000;

  private Times() {}

  /** Adds two values that are not negative, without overflow. */
  static long after(long moment, long nanos) {
    long sum = moment + nanos;
    return sum < 0 ? NEVER : sum;
  }
}
