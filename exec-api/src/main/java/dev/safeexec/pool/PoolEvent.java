package dev.safeexec.pool;

import dev.safeexec.command.ExecException;
import dev.safeexec.command.Signal;
import java.util.Optional;

/** Something that happened to a worker. See {@link WorkerPool.Builder#onEvent}. */
public sealed interface PoolEvent {
  /** Returns the worker's number, from 1. Its replacement has the same. */
  int worker();

  /** A JVM is running, and is creating its task objects. {@link Exited} will follow. */
  record Started(int worker, long pid) implements PoolEvent {}

  /** A JVM takes tasks. */
  record Ready(int worker, long pid) implements PoolEvent {}

  /**
   * A JVM has ended, with all that it started.
   *
   * @param exitCode 128 plus the signal's number if a signal ended it
   * @param signal the signal that ended it, where the engine can tell
   * @param requested whether the pool ended it: for a timeout, a cancellation, recycling, idleness
   *     or a close
   * @param failure the exception that it threw, or else how it failed with the end of its stderr
   */
  record Exited(
      int worker,
      long pid,
      int exitCode,
      Optional<Signal> signal,
      boolean requested,
      Optional<ExecException> failure)
      implements PoolEvent {}

  /** A worker has spent its restart budget. A task submitted after the window brings it back. */
  record GaveUp(int worker, ExecException cause) implements PoolEvent {}
}
