package dev.safeexec.internal.run.io;

/**
 * What to keep of a stream for the result.
 *
 * @param head how many bytes of its start
 * @param tail how many bytes of its end
 * @param strict whether more than the head fails the run
 */
public record Retention(int head, int tail, boolean strict) {
  private static final int FOR_A_MESSAGE = 4096;

  /** Keeps everything, and more than the limit is a failure. */
  public static Retention all(int limit) {
    return new Retention(limit, 0, true);
  }

  /** Keeps enough for an error message. */
  public static Retention forMessages(int limit) {
    return new Retention(0, Math.min(limit, FOR_A_MESSAGE), false);
  }
}
