package dev.safeexec.internal.os.linux.spawn;

import dev.safeexec.internal.os.Pollable;
import java.util.List;

/** A child and its descendants, as a {@link Confinement} sees them. Any thread may use it. */
public interface ConfinedTree {
  /** A descriptor on the event loop, ready when it is readable. The caller serializes calls. */
  interface Watched extends Pollable {
    /** Closes the descriptor. */
    void close();
  }

  /** Takes over a descriptor, so that it can be watched without a thread of its own. */
  Watched adopt(int fd);

  /** Returns the child's pid. */
  long pid();

  /** Looks for the members that are alive. */
  List<Long> livePids();

  /** Sends SIGKILL to every member. */
  void kill();
}
