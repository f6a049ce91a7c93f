package dev.safeexec.engine;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** A started process, ready once it has exited. The caller serializes calls. */
public interface Spawned extends Pollable {
  long pid();

  /** Returns our end of stdin, if it is a pipe. */
  @Nullable WriteEnd stdin();

  /** Returns our end of stdout, if it is a pipe. */
  @Nullable ReadEnd stdout();

  /** Returns our end of stderr, if it is a pipe. */
  @Nullable ReadEnd stderr();

  /** Returns how it ended, or null while it runs. */
  @Nullable Exit exit();

  /**
   * Sends a signal, by its Linux number, to this process alone.
   *
   * @throws UnsupportedOperationException if the engine cannot send that one
   */
  void signal(int number) throws IOException;

  /** Returns a new view of it and its descendants, valid until {@link #release}. */
  Tree tree();

  /** Lets what it left running outlive the JVM. */
  void spareLeftovers();

  /** Frees all but the pipes. Call once, after the exit. */
  void release();
}
