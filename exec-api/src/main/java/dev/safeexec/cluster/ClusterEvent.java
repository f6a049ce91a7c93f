package dev.safeexec.cluster;

import dev.safeexec.command.ExecException;
import dev.safeexec.command.Signal;
import java.util.Optional;

/** Something that happened to a worker. See {@link Cluster.Builder#onEvent}. */
public sealed interface ClusterEvent {
  /** Returns the worker's number. */
  int worker();

  /** A JVM is running, and has not said yet that it is ready. {@link Exited} will follow. */
  record Started(int worker, long pid) implements ClusterEvent {}

  /** A JVM serves. */
  record Ready(int worker, long pid) implements ClusterEvent {}

  /**
   * A JVM has ended.
   *
   * @param exitCode 128 plus the signal's number if a signal ended it
   * @param signal the signal that ended it, where the engine can tell
   * @param requested whether a reload, a scaling or a close had asked it to leave
   * @param failure the exception that it threw, or else how it failed with the end of its stderr
   */
  record Exited(
      int worker,
      long pid,
      int exitCode,
      Optional<Signal> signal,
      boolean requested,
      Optional<ExecException> failure)
      implements ClusterEvent {}

  /** A worker has spent its restart budget, and stays down until a reload or a scaling. */
  record GaveUp(int worker, ExecException cause) implements ClusterEvent {}
}
