package dev.safeexec.service;

import dev.safeexec.command.ExecException;
import dev.safeexec.command.Signal;
import java.util.Optional;

/** Something that happened to a service's program. See {@link Service.Builder#onEvent}. */
public sealed interface ServiceEvent {
  /** The program is running, and is not ready yet. {@link Exited} will follow. */
  record Started(long pid) implements ServiceEvent {}

  /** The program is ready. */
  record Ready(long pid) implements ServiceEvent {}

  /**
   * The program has ended, with all that it started.
   *
   * @param exitCode 128 plus the signal's number if a signal ended it
   * @param signal the signal that ended it, where the engine can tell
   * @param requested whether a restart or a close had asked it to leave
   * @param failure what went wrong, with its last output; empty only if it left as it was asked to
   */
  record Exited(
      long pid,
      int exitCode,
      Optional<Signal> signal,
      boolean requested,
      Optional<ExecException> failure)
      implements ServiceEvent {}

  /** The restart budget is spent. The program stays down until {@link Service#restart}. */
  record GaveUp(ExecException cause) implements ServiceEvent {}
}
