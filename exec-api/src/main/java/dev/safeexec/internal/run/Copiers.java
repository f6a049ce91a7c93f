package dev.safeexec.internal.run;

import dev.safeexec.internal.run.io.OutputPipe;
import java.util.ArrayList;
import java.util.List;

/** The threads that run one run's sources and sinks. The run's lock guards it. */
final class Copiers {
  private final RunPlan plan;
  private final List<SinkCopier> sinks = new ArrayList<>(0);

  Copiers(RunPlan plan) {
    this.plan = plan;
  }

  /** Starts them. */
  void start(RunStreams streams, Pipeline pipeline) {
    for (OutputPipe output : pipeline.outputs) {
      StagePlan stage = plan.stages().get(output.name().stage());
      SinkCopier copier = (output.name().isStdout() ? stage.stdout() : stage.stderr()).copier();
      if (copier != null) {
        sinks.add(copier);
        copier.start(streams, output);
      }
    }
    SourceCopier source = plan.source();
    if (source != null) {
      source.start(streams);
    }
  }

  boolean anySinkBusy() {
    for (SinkCopier sink : sinks) {
      if (sink.isBusy()) {
        return true;
      }
    }
    return false;
  }

  /** A sink that stops its own child must not be waited for by that call. */
  void excuseCurrentThread() {
    for (SinkCopier sink : sinks) {
      sink.excuseIfCaller();
    }
  }

  /** Frees those that the run has ended without. */
  void abandon() {
    for (SinkCopier sink : sinks) {
      sink.abandon();
    }
    SourceCopier source = plan.source();
    if (source != null) {
      source.abandon();
    }
  }
}
