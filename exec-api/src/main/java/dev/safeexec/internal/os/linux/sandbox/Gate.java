package dev.safeexec.internal.os.linux.sandbox;

import dev.safeexec.internal.os.LaunchException;
import dev.safeexec.internal.os.linux.spawn.SpawnCall;

/** Holds a child before exec, and tells its pid. Each serves one launch. */
interface Gate extends AutoCloseable {
  /** Adds the file actions at which the child waits. Descriptor 4 is free for them. */
  void addTo(SpawnCall call) throws LaunchException;

  /** Runs on the throwaway thread, just before it spawns. */
  void prepareThread() throws ErrnoException;

  /** Runs on the calling thread, at the same time as {@link #prepareThread}. */
  default void prepareMeanwhile() throws ErrnoException {}

  /** Returns the pid of the child once it cannot pass, or 0 if the spawn ended without one. */
  int awaitChild(SpawningThread thread);

  /** Lets the child go on to exec. */
  void open() throws ErrnoException;

  /** Has the spawn end without its child passing, wherever that child is. */
  void abandon(SpawningThread thread);

  /** Frees it, once the spawn is over. */
  @Override
  void close();
}
