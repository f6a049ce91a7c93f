package dev.safeexec.command;

import java.util.Objects;

/**
 * Hears of runs, for metrics and audit logs. Add one to a command with {@link Command#listener}, or
 * to every command with {@link #register}.
 */
@FunctionalInterface
public interface RunListener {
  /**
   * Called once for each process that ended or could not start, before a call that waited for it
   * returns. It may be called from several threads at once. Whatever it throws goes to the thread's
   * uncaught-exception handler and does not affect the run.
   */
  void onEnd(RunEvent event);

  /**
   * Called once for each process that has started, on the thread that started it and before its
   * {@link #onEnd}. An event with a pid of -1 had no such call.
   */
  default void onStart(RunStart start) {}

  /** Has a listener hear of every run that starts from now on. */
  static void register(RunListener listener) {
    Observation.GLOBAL.addIfAbsent(Objects.requireNonNull(listener, "listener"));
  }

  /** Undoes {@link #register}. Runs that have already started are still reported. */
  static void unregister(RunListener listener) {
    Observation.GLOBAL.remove(listener);
  }
}
