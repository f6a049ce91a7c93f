package dev.safeexec.internal.os.linux.spawn;

import dev.safeexec.internal.os.Exit;
import dev.safeexec.internal.os.LaunchException;
import dev.safeexec.internal.os.PassedLimit;
import dev.safeexec.internal.os.ProcessSpec;
import dev.safeexec.internal.os.ResourceUse;
import org.jspecify.annotations.Nullable;

/** The sandbox and the limits of one process. The engine calls these methods in this order. */
public interface Confinement {
  /** What the engine does to a child that exists but has not run its program yet. */
  interface HeldChild {
    /** Marks the child's tree and ties it to the JVM. If this throws, the child must not run. */
    void adopt(int pid) throws LaunchException;
  }

  /** Returns what to start, with such changes to its environment as the sandbox needs. */
  ProcessSpec spec();

  /**
   * Starts the child. It must add {@link SpawnCall#closeFrom}, and may add other actions. It
   * invokes the call once, on any platform thread, and calls {@code held} on this one. It does not
   * return or throw while the call is in progress, and reaps a child whose pid it does not return.
   * After {@code ETXTBSY} it is called again, with a new call.
   *
   * @return the pid, or a negated errno
   */
  int spawn(SpawnCall call, HeldChild held) throws LaunchException;

  /** Hands over the running tree, which may be used until {@link #release}. */
  void started(ConfinedTree tree) throws LaunchException;

  /**
   * Returns what the tree used.
   *
   * @param waited what the kernel reports: the CPU time of the child and the descendants that it
   *     reaped, and {@code ru_maxrss} in bytes. Null while it runs, or if its status was lost.
   */
  @Nullable ResourceUse resourceUse(@Nullable ResourceUse waited);

  /** Returns the limit that the tree is known to have passed, if any. */
  @Nullable PassedLimit passedLimit(Exit exit, @Nullable ResourceUse waited);

  /** Tells whether the tree is known to have no live member, which spares a census. */
  boolean isSurelyEmpty();

  /** Frees everything, also after a failed start. It may be called more than once. */
  void release();
}
