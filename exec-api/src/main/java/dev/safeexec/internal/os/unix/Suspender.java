package dev.safeexec.internal.os.unix;

import java.util.List;

/** Sends the two signals that {@link ProcessHandle} cannot. */
public interface Suspender {
  /** Sends SIGSTOP to each, and returns whether all got it. */
  boolean suspend(List<ProcessHandle> processes);

  /** Sends SIGCONT to each, in the order given. */
  void resume(List<ProcessHandle> processes);
}
