package dev.safeexec.cluster;

import dev.safeexec.command.Command;
import dev.safeexec.internal.base.Times;
import dev.safeexec.internal.ipc.jvm.JvmSettings;
import dev.safeexec.internal.ipc.jvm.JvmSpec;
import dev.safeexec.internal.net.InheritedListener;
import dev.safeexec.internal.supervise.MemberOutput;
import dev.safeexec.internal.supervise.SharedSinks;
import dev.safeexec.internal.supervise.jvm.JvmLauncher;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Launches the JVMs of a cluster. */
final class WorkerLauncher<I extends @Nullable Object, O extends @Nullable Object>
    implements JvmLauncher<WorkerConnection<I, O>> {
  private static final double DEFAULT_HEAP_PERCENT = 25;
  private static final double ALL_HEAPS_PERCENT = 75;

  private final ClusterSettings<I, O> settings;
  private final SharedListener listener;

  /** Even a single worker overlaps with its successor. */
  private final SharedSinks sinks = new SharedSinks(true);

  WorkerLauncher(ClusterSettings<I, O> settings, SharedListener listener) {
    this.settings = settings;
    this.listener = listener;
  }

  @Override
  public WorkerConnection<I, O> launch(int number, int restarts) {
    MemberOutput output = sinks.forMember();
    JvmSettings jvm =
        settings
            .jvm()
            .withDefaultOptions(defaultOptions())
            .withDefaults(command -> numbered(command, number, output).keepDuringShutdown())
            .withLastAdjustment(listener::handTo);
    WorkerSettings forWorker =
        new WorkerSettings(
            number,
            listener.isInherited(),
            settings.onMessage() != null,
            Times.nanos(settings.keepAliveGrace()),
            Times.nanos(settings.drainTimeout()));
    JvmSpec spec =
        new JvmSpec(
            name(number) + " of",
            WorkerEntry.class,
            List.of(settings.main()),
            jvm,
            forWorker.toArgs());
    listener.beginLaunch();
    try {
      return new WorkerConnection<>(number, restarts, spec, output, settings, listener);
    } finally {
      listener.endLaunch();
    }
  }

  private List<String> defaultOptions() {
    List<String> options = new ArrayList<>();
    // Whichever thread runs out of heap, caught or not, may be the one that serves.
    options.add("-XX:+ExitOnOutOfMemoryError");
    // One more than the workers, since a reload runs one more.
    double share = ALL_HEAPS_PERCENT / (settings.workers() + 1.0);
    if (share < DEFAULT_HEAP_PERCENT) {
      options.add("-XX:MaxRAMPercentage=" + share);
    }
    if (listener.isInherited()) {
      options.add(InheritedListener.jvmOption());
    }
    return options;
  }

  private static Command numbered(Command command, int number, MemberOutput output) {
    String prefix = "[" + number + "] ";
    return command
        .stdout(output.wholeLines(prefix, System.out))
        .stderr(output.wholeLines(prefix, System.err));
  }
}
