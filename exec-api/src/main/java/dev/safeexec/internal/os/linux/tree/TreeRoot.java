package dev.safeexec.internal.os.linux.tree;

import java.util.Map;

/** A child of this JVM as the root of its tree. It is in the table from before its launch. */
public final class TreeRoot {
  final boolean ownSession;

  /** A {@code nanoTime} from before it existed. */
  final long bornAfter = System.nanoTime();

  /** Zero until it has started. */
  volatile int pid;

  volatile long mark;

  /** Whether the pid still stands for it, alive or as a zombie. */
  volatile boolean holdsPid;

  /** Whether a signal has been sent to its tree. */
  volatile boolean signalled;

  /** The start times, by pid, of members that were found without the mark. Guarded by the table. */
  Map<Integer, Long> unmarked = Map.of();

  /** Describes a child that is about to start. */
  public TreeRoot(boolean ownSession) {
    this.ownSession = ownSession;
  }

  /** Notes the child. It allocates nothing. */
  public void started(int pid, long mark) {
    this.mark = mark;
    this.pid = pid;
    holdsPid = true;
  }

  /** Notes that the child has been reaped, after which its pid may be a stranger's. */
  public void reaped() {
    holdsPid = false;
  }

  /** Returns the pid, or 0 before the start. */
  public int pid() {
    return pid;
  }

  /** Tells whether its tree was ever sent a signal, as in a stop. */
  public boolean wasSignalled() {
    return signalled;
  }

  /** Tells whether the child has started and has not been reaped. */
  public boolean holdsPid() {
    return holdsPid;
  }
}
