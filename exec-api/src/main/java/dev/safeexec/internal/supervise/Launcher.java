package dev.safeexec.internal.supervise;

import dev.safeexec.command.ExecException;
import org.jspecify.annotations.Nullable;

/**
 * Starts the members of one {@link Supervisor}, and words its failures.
 *
 * @param <M> the kind of member
 */
public interface Launcher<M extends Member> {
  /**
   * Starts a member, on its slot's thread. If it throws, nothing may be left running.
   *
   * @param number the slot's
   * @param restarts how many of the slot's members have died unasked
   */
  M launch(int number, int restarts);

  /** Names a slot's member at the start of a sentence, as in "Worker 2". */
  String name(int number);

  /** Returns the kind of exception that the supervisor's users expect. */
  ExecException failure(String message, @Nullable Throwable cause);
}
