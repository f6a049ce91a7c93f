package dev.safeexec.benchmarks.timing;

import dev.safeexec.benchmarks.libraries.Job;
import java.io.IOException;

/**
 * One timed operation.
 *
 * @param plan makes the job, given a directory for its files
 * @param bytes the size of the data, if the figure is a rate, or else 0
 * @param runs how often one operation runs the job
 * @param threads how many of those runs go on at once
 * @param descriptors how many files the JVM holds open meanwhile
 */
record Work(
    String id, Planner plan, long bytes, int runs, int threads, boolean virtual, int descriptors) {

  /** A job, and the count of bytes or characters that proves it was done. */
  record Plan(Job job, long expected) {
    /** Expects the job's timeout to end it. */
    static final long TIMEOUT = -1;
  }

  interface Planner {
    Plan plan(Inputs inputs) throws IOException;
  }

  static Work of(String id, Planner plan) {
    return new Work(id, plan, 0, 1, 1, false, 0);
  }

  Work moving(long size) {
    return new Work(id, plan, size, runs, threads, virtual, descriptors);
  }

  Work repeated(int times, int atOnce) {
    return new Work(id, plan, bytes, times, atOnce, virtual, descriptors);
  }

  Work onVirtualThreads() {
    return new Work(id, plan, bytes, runs, threads, true, descriptors);
  }

  Work holding(int files) {
    return new Work(id, plan, bytes, runs, threads, virtual, files);
  }
}
