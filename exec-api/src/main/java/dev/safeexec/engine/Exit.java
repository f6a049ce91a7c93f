package dev.safeexec.engine;

/**
 * How a process ended.
 *
 * @param code the exit code, or 128 plus the signal
 * @param signal the signal that killed it, or 0 if none did or the engine cannot tell
 */
public record Exit(int code, int signal) {
  /** It is gone, but something else collected its status. */
  public static final Exit UNKNOWN = new Exit(-1, 0);
}
