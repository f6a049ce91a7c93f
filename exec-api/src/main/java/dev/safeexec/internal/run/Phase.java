package dev.safeexec.internal.run;

/** How far a run has come. It only ever moves down this list, and may skip phases. */
enum Phase {
  /** A stage is still running. */
  RUNNING,
  /** Every stage has exited by itself. The run waits for pipes that leftovers may hold. */
  DRAINING,
  /** The tree is being ended or awaited: after a failure, or by the rule for leftovers. */
  ENDING_TREE,
  /** No process matters any more. The run waits for the last bytes, and for the caller's sinks. */
  FLUSHING,
  /** The outcome is known. */
  ENDED
}
