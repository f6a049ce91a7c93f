package dev.safeexec.pool;

import dev.safeexec.internal.base.Clock;
import dev.safeexec.internal.ipc.jvm.JvmSettings;
import dev.safeexec.internal.ipc.jvm.UserClass;
import dev.safeexec.internal.supervise.RestartPolicy;
import java.util.List;
import java.util.function.Consumer;

/**
 * What a {@link WorkerPool.Builder} held when it was started.
 *
 * @param idleNanos how long a worker above the minimum stays without a task
 * @param timeoutNanos how long one task may run
 * @param recycleAfter how many tasks one worker may run
 * @param clock times the tasks, idleness, the back-off and the restart budget
 */
record PoolSettings(
    List<UserClass> taskClasses,
    JvmSettings jvm,
    int minWorkers,
    int maxWorkers,
    long idleNanos,
    long timeoutNanos,
    long recycleAfter,
    RestartPolicy policy,
    List<Consumer<? super PoolEvent>> onEvent,
    Clock clock) {}
