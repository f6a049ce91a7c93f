package dev.safeexec.internal.os;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** A started process, ready once it has exited. The caller serializes calls. */
public interface OsProcess extends Pollable {
  long pid();

  /** Returns our end of stdin, if it is a pipe or a terminal. */
  @Nullable WriteEnd stdin();

  /** Returns our end of stdout, if it is a pipe or a terminal. */
  @Nullable ReadEnd stdout();

  /** Returns our end of stderr, if it is a pipe. */
  @Nullable ReadEnd stderr();

  /** Returns how it ended, or null while it runs. */
  @Nullable Exit exit();

  /**
   * Tells whether the next stage of the pipeline had left while this one could still write to it.
   * Only then can its SIGPIPE have come from that pipe. It is asked when the run ends.
   */
  default boolean readerHadLeft() {
    return true;
  }

  /**
   * Sends a signal, named as in {@code TERM}, to this process alone.
   *
   * @throws UnsupportedOperationException if the engine cannot send that one
   */
  void signal(String name) throws IOException;

  /** Tells whether {@link #signal} can send that one. */
  default boolean canSignal(String name) {
    return true;
  }

  /** Changes the size of its terminal. */
  default void resize(TerminalSize size) throws IOException {
    throw new UnsupportedOperationException("It has no terminal.");
  }

  /**
   * Returns a new view of it and its descendants, valid until {@link #release}, and so also after
   * its exit.
   *
   * @param sparingDaemons whether to leave out those that made a session of their own
   */
  ProcessTree tree(boolean sparingDaemons);

  /**
   * Tells, after its exit, whether only daemons can still be holding its stdout: processes that
   * made a session of their own, or that never were in its tree. False if the engine cannot tell.
   */
  default boolean onlyDaemonsHoldStdout() {
    return false;
  }

  /** Returns what the tree used, if the engine knows. It is asked before {@link #release}. */
  default @Nullable ResourceUse resourceUse() {
    return null;
  }

  /**
   * Returns the limit that the tree is known to have passed, if any. The engine itself ends such a
   * tree. It is asked after the exit and before {@link #release}.
   */
  default @Nullable PassedLimit passedLimit() {
    return null;
  }

  /**
   * Frees all but the pipes, and lets what is still running outlive the JVM. It is called after the
   * exit, and again if it ran out of memory.
   */
  void release();
}
