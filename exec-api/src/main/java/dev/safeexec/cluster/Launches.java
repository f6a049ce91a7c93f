package dev.safeexec.cluster;

import dev.safeexec.command.Command;
import dev.safeexec.command.Sink;
import dev.safeexec.internal.base.Times;
import dev.safeexec.internal.ipc.jvm.JvmSettings;
import dev.safeexec.internal.ipc.jvm.JvmSpec;
import dev.safeexec.internal.net.InheritedListener;
import java.util.ArrayList;
import java.util.List;

/** How the JVMs of a cluster are launched. */
final class Launches {
  private static final double DEFAULT_HEAP_PERCENT = 25;
  private static final double ALL_HEAPS_PERCENT = 75;

  private final Blueprint<?, ?> blueprint;
  private final Gate gate;

  /** A JVM is launched and seen out by one thread, which so finds its output again. */
  private final ThreadLocal<List<NumberedLines>> output = ThreadLocal.withInitial(ArrayList::new);

  Launches(Blueprint<?, ?> blueprint, Gate gate) {
    this.blueprint = blueprint;
    this.gate = gate;
  }

  JvmSpec plan(int number) {
    JvmSettings user = blueprint.jvm();
    WorkerTerms terms =
        new WorkerTerms(
            number,
            gate.isInherited(),
            blueprint.onMessage() != null,
            Times.nanos(blueprint.keepAliveGrace()),
            Times.nanos(blueprint.drainTimeout()));
    return new JvmSpec(
        "Worker " + number + " of",
        WorkerEntry.class,
        List.of(blueprint.program()),
        user.withDefaultOptions(options())
            .withDefaults(command -> numbered(command, number).keepDuringShutdown())
            .withLastAdjustment(gate::handTo),
        terms.toArgs());
  }

  private List<String> options() {
    List<String> options = new ArrayList<>();
    // One more than the workers, since a reload runs one more.
    double share = ALL_HEAPS_PERCENT / (blueprint.workers() + 1.0);
    if (share < DEFAULT_HEAP_PERCENT) {
      options.add("-XX:MaxRAMPercentage=" + share);
    }
    if (gate.isInherited()) {
      options.add(InheritedListener.jvmOption());
    }

    return options;
  }

  private Command numbered(Command command, int number) {
    NumberedLines stdout = new NumberedLines(number, System.out);
    NumberedLines stderr = new NumberedLines(number, System.err);
    output.get().addAll(List.of(stdout, stderr));
    return command.stdout(Sink.stream(stdout)).stderr(Sink.stream(stderr));
  }

  /** Passes on the unfinished last lines of the JVM that this thread launched, now dead. */
  void endOutput() {
    output.get().forEach(NumberedLines::close);
    output.remove();
  }
}
