package dev.safeexec.internal.supervise;

import dev.safeexec.command.ExecException;
import org.jspecify.annotations.Nullable;

/**
 * Hears of a {@link Supervisor}'s members. The calls about one member come in order, on its slot's
 * thread, which waits for each. A call that runs out of heap or threads is made again.
 *
 * @param <M> the kind of member
 */
public interface MemberListener<M extends Member> {
  /** It is running. {@link #exited} is sure to follow. */
  default void started(M member) {}

  /** It can do its work. An exception from here counts as its failure to start. */
  default void ready(M member) {}

  /** It is dead, with all that it started. {@link Member#leaving} tells if that was asked for. */
  default void exited(M member) {}

  /** The slot's budget is spent. It stays empty until it is revived, replaced or scaled. */
  default void gaveUp(int number, ExecException failure) {}

  /**
   * A slot has come, gone or given up. This call alone is made under the supervisor's lock, on any
   * thread, so it must be brief.
   *
   * @param outage null unless there are slots and all have given up; then why the last one did
   */
  default void slotsChanged(@Nullable ExecException outage) {}
}
