package dev.safeexec.internal.os;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A process and its descendants. Used by one thread at a time. */
public interface ProcessTree {
  /** Takes over a tree that is yet to be scanned, if both can be signalled as one. */
  default boolean absorb(ProcessTree other) {
    return false;
  }

  /**
   * Looks for members, and returns the pids of those that are alive; a zombie is not.
   *
   * @param notBefore the {@code nanoTime} after which a look taken for another tree is fresh enough
   */
  List<Long> scan(long notBefore);

  /**
   * Asks the members last seen, and those they have started since, to end.
   *
   * @return false if it asked none, and must be called again in a moment
   */
  boolean terminate();

  /** Kills the same. */
  void kill();

  /**
   * Says why the last scan may have missed members, as in "/proc could not be read", or returns
   * null if it was complete. A failure to look is never an empty tree.
   */
  default @Nullable String blindSpot() {
    return null;
  }
}
