package dev.safeexec.cluster;

import java.time.Duration;
import java.util.OptionalLong;

/**
 * One of a cluster's JVMs at one moment.
 *
 * @param number from 1; during a reload two JVMs share one
 * @param restarts how many JVMs of this number died unasked before this one
 * @param residentBytes the physical memory that it uses; known on Linux only
 */
public record WorkerStatus(
    int number, long pid, State state, Duration uptime, int restarts, OptionalLong residentBytes) {
  /** Where a JVM is in its life. */
  public enum State {
    /** Running, and not ready yet. */
    STARTING,
    /** Serving. */
    READY,
    /** Finishing its connections before it exits. */
    DRAINING
  }
}
