package dev.safeexec.cluster;

import dev.safeexec.internal.ipc.jvm.JvmSettings;
import dev.safeexec.internal.ipc.jvm.UserClass;
import dev.safeexec.internal.supervise.RestartPolicy;
import java.time.Duration;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What a {@link Cluster.Builder} held when it was started. */
record ClusterSettings<I extends @Nullable Object, O extends @Nullable Object>(
    UserClass main,
    JvmSettings jvm,
    int workers,
    boolean reloadOnSighup,
    RestartPolicy policy,
    Duration drainTimeout,
    Duration keepAliveGrace,
    List<Consumer<? super ClusterEvent>> onEvent,
    @Nullable BiConsumer<? super Sender<I>, ? super O> onMessage) {}
