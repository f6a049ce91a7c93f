package dev.safeexec.internal.supervise;

import dev.safeexec.command.ExecException;
import dev.safeexec.internal.ipc.jvm.ForkedJvm;

/**
 * Hears of a {@link Supervisor}'s JVMs. The calls about one JVM come in order, under no lock, on a
 * thread that serves that JVM alone and waits for each to return. An exception goes to that
 * thread's uncaught exception handler, and supervision goes on.
 */
public interface Listener {
  /** It has connected, and can be sent frames. {@link #exited} is sure to follow. */
  default void started(Member member) {}

  /** It has raised {@code READY}. */
  default void ready(Member member) {}

  /** It is about to be asked to drain. The deadline is running, and this call may use it up. */
  default void retiring(Member member) {}

  /**
   * It is dead. Its frames can still be received, and the listener must then call {@code release}
   * on its endpoint. {@link Member#leaving} tells whether the end was asked for.
   */
  default void exited(Member member, ForkedJvm.Exit exit) {}

  /** A JVM could not be launched, or never became ready. */
  default void failedToStart(int number, ExecException failure) {}

  /** The slot's budget is spent. It stays empty until it is revived, replaced or scaled. */
  default void gaveUp(int number, ExecException failure) {}

  /** An empty slot is about to be filled by {@link Supervisor#revive}, on the caller's thread. */
  default void revived(int number) {}
}
