package dev.safeexec.pool;

import java.time.Duration;
import java.util.List;

/**
 * A pool at one moment, and its totals since it started. A task that has ended is in exactly one of
 * the four totals. While tasks run, the figures may be a moment apart from each other.
 *
 * @param workers the pids of the workers that are ready
 * @param busy how many workers have a task
 * @param queued how many tasks wait for a worker
 * @param completed how many tasks returned a result
 * @param failed how many threw, lost their worker, or could not be given one
 * @param timedOut how many ran out of time
 * @param cancelled how many were cancelled
 * @param restarts how many workers died unasked and were restarted
 * @param meanWait the mean time from submission to dispatch, over the tasks that a worker answered
 * @param meanRun the mean time from dispatch to the answer, over the same tasks
 */
public record PoolStats(
    List<Long> workers,
    int busy,
    int queued,
    long completed,
    long failed,
    long timedOut,
    long cancelled,
    int restarts,
    Duration meanWait,
    Duration meanRun) {}
