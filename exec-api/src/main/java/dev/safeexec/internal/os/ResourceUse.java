package dev.safeexec.internal.os;

/**
 * What a process tree used.
 *
 * @param peakBytes the most memory that it held, or -1 if that is not known
 */
public record ResourceUse(long cpuNanos, long peakBytes) {}
