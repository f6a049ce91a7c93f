package dev.safeexec.internal.os.unix;

import java.util.List;

/** Sends the signals that {@link ProcessHandle} cannot. */
public interface Suspender {
  /** Sends SIGSTOP to each, and returns whether all got it. {@link #resume} always follows. */
  boolean suspend(List<ProcessHandle> processes);

  /** Sends SIGCONT to each, in the order given. */
  void resume(List<ProcessHandle> processes);

  /**
   * Sends a signal, named as in {@code TERM}, to a process that has no handle because the system
   * hides it. Returns whether it was sent.
   */
  boolean signal(String name, long pid);
}
