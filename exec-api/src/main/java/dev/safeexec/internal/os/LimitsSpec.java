package dev.safeexec.internal.os;

/** What a process tree may use. {@link Long#MAX_VALUE} stands for no limit. */
public record LimitsSpec(
    long memoryBytes, long cpuNanos, long fileBytes, long processes, long openFiles) {}
