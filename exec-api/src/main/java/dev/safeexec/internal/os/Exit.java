package dev.safeexec.internal.os;

import org.jspecify.annotations.Nullable;

/**
 * How a process ended.
 *
 * @param code the exit code, or 128 plus the number of the signal
 * @param signal the signal that killed it, named as in {@code TERM}, if the engine can tell
 * @param crash the name of a code that stands for a crash, as in {@code ACCESS_VIOLATION}
 * @param lost whether something else collected the status, so that the code means nothing
 */
public record Exit(int code, @Nullable String signal, @Nullable String crash, boolean lost) {
  /** It is gone, but something else collected its status. */
  public static final Exit LOST = new Exit(-1, null, null, true);

  /** It exited with that code. */
  public static Exit withCode(int code) {
    return new Exit(code, null, null, false);
  }

  /** A signal killed it. */
  public static Exit bySignal(int number, String name) {
    return new Exit(128 + number, name, null, false);
  }
}
