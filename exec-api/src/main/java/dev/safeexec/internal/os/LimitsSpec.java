package dev.safeexec.internal.os;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * What a process tree may use. {@link #NONE} stands for no limit.
 *
 * @param cgroup on Linux, the cgroup under which the tree gets one of its own
 */
public record LimitsSpec(
    long memoryBytes,
    long cpuNanos,
    long fileBytes,
    long processes,
    long openFiles,
    @Nullable Path cgroup) {
  public static final long NONE = Long.MAX_VALUE;
}
