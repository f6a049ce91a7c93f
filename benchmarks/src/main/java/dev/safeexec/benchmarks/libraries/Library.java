package dev.safeexec.benchmarks.libraries;

import java.util.List;

/** A way to run processes, used with its defaults and as its own documentation shows. */
public interface Library {
  /**
   * Runs a job to its end.
   *
   * @throws UnsupportedOperationException if the library lacks a feature of the job
   */
  Outcome run(Job job, Tally tally) throws Exception;

  /** Starts a child and leaves it running, with both of its streams drained. */
  void start(List<String> argv) throws Exception;
}
