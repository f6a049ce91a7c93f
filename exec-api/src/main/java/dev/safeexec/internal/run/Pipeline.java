package dev.safeexec.internal.run;

import dev.safeexec.internal.os.OsProcess;
import dev.safeexec.internal.os.ProcessTree;
import dev.safeexec.internal.os.WriteEnd;
import dev.safeexec.internal.run.io.InputPipe;
import dev.safeexec.internal.run.io.OutputPipe;
import dev.safeexec.internal.run.io.Port;
import dev.safeexec.internal.run.io.RunContext;
import dev.safeexec.internal.run.io.StreamBuffer;
import dev.safeexec.internal.run.settings.LeftoverRule;
import dev.safeexec.internal.run.settings.Setting;
import dev.safeexec.internal.run.settings.StageSettings;
import dev.safeexec.internal.run.settings.StopRequest;
import dev.safeexec.internal.run.stop.TreeStop;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The processes and pipes of one run, and what is done to all of them alike. */
final class Pipeline {
  final List<Stage> stages = new ArrayList<>(1);
  final List<OutputPipe> outputs = new ArrayList<>(2);
  final List<StreamBuffer> buffers = new ArrayList<>(0);
  final List<Port> ports = new ArrayList<>(4);
  final @Nullable InputPipe stdin;

  Pipeline(RunContext run, List<StagePlan> plans, List<OsProcess> processes) {
    for (int index = 0; index < plans.size(); index++) {
      Stage stage = new Stage(run, index, plans.get(index), processes.get(index));
      stages.add(stage);
      for (OutputPipe output : new OutputPipe[] {stage.stdout, stage.stderr}) {
        if (output != null) {
          outputs.add(output);
          ports.add(output);
        }
        StreamBuffer buffer = output == null ? null : output.buffer();
        if (buffer != null) {
          buffers.add(buffer);
        }
      }
      ports.add(stage);
    }
    WriteEnd pipe = processes.get(0).stdin();
    stdin = pipe == null ? null : new InputPipe(run, pipe);
    if (stdin != null) {
      ports.add(stdin);
    }
  }

  Stage last() {
    return stages.get(stages.size() - 1);
  }

  /** Looks for exits that nobody has reported yet, and returns whether all stages are gone. */
  boolean collectExits() {
    for (Stage stage : stages) {
      stage.serveIfWanted();
    }
    return allExited();
  }

  boolean allExited() {
    for (Stage stage : stages) {
      if (!stage.exited()) {
        return false;
      }
    }
    return true;
  }

  boolean hasOpenOutput() {
    for (OutputPipe output : outputs) {
      if (!output.ended()) {
        return true;
      }
    }
    return false;
  }

  boolean isHeldBack() {
    for (OutputPipe output : outputs) {
      if (output.holdsChildBack()) {
        return true;
      }
    }
    return false;
  }

  /** Tells whether any stage has a rule that stops its leftovers, or one that waits for them. */
  boolean anyLeftoverRule(boolean stopping) {
    for (Stage stage : stages) {
      if (hasRule(stage, stopping)) {
        return true;
      }
    }
    return false;
  }

  private static boolean hasRule(Stage stage, boolean stopping) {
    LeftoverRule rule = stage.settings.leftovers();
    return stopping ? rule.stops() : rule == LeftoverRule.WAIT;
  }

  /** Prepares to stop, or to wait for, the leftovers of the stages whose rule says so. */
  TreeStop endLeftovers(boolean stopping, long now) {
    List<Stage> chosen = new ArrayList<>(stages.size());
    for (Stage stage : stages) {
      if (hasRule(stage, stopping)) {
        chosen.add(stage);
      }
    }
    return treeStop(chosen, stopping ? TreeStop.Opening.TERMINATE : TreeStop.Opening.WATCH, now);
  }

  /** Prepares to stop every tree, after making the children's own requests if they may be made. */
  TreeStop stopAll(boolean mayAsk, boolean inputIsSound, long now) {
    boolean asked = false;
    for (int i = stages.size() - 1; i >= 0 && mayAsk; i--) {
      asked |= ask(stages.get(i), inputIsSound && i == 0);
    }
    return treeStop(stages, asked ? TreeStop.Opening.REQUESTED : TreeStop.Opening.TERMINATE, now);
  }

  private static TreeStop treeStop(List<Stage> stages, TreeStop.Opening opening, long now) {
    List<ProcessTree> trees = new ArrayList<>(stages.size());
    long grace = 0;
    // Last stage first, or one could take the death of its producer for the end of its input.
    for (int i = stages.size() - 1; i >= 0; i--) {
      StageSettings settings = stages.get(i).settings;
      trees.add(stages.get(i).process.tree(settings.leftovers() == LeftoverRule.KEEP));
      grace = Math.max(grace, settings.get(Setting.KILL_GRACE));
    }
    return new TreeStop(trees, opening, grace, now);
  }

  /** Makes a stage's own request to end, and returns whether there was one that could be made. */
  private boolean ask(Stage stage, boolean mayUseStdin) {
    StopRequest request = stage.exited() ? null : stage.settings.find(Setting.STOP_REQUEST);
    if (request instanceof StopRequest.BySignal signal) {
      try {
        if (stage.process.canSignal(signal.name())) {
          stage.process.signal(signal.name());
          return true;
        }
      } catch (IOException notPermitted) {
        // The usual stop follows, and names what it cannot end.
      }
      return false;
    }
    if (request == null || !mayUseStdin || stdin == null || stdin.pipe() == null) {
      return false;
    }
    if (request instanceof StopRequest.ByInput input) {
      stdin.send(
          ByteBuffer.wrap(input.text().getBytes(stage.settings.get(Setting.CHARSET))), false);
    } else {
      stdin.close();
    }
    return true;
  }

  /** Signals each stage that is still running, last first as a stop does. */
  void signal(String name) throws IOException {
    for (int i = stages.size() - 1; i >= 0; i--) {
      if (!stages.get(i).exited()) {
        stages.get(i).process.signal(name);
      }
    }
  }

  /** Lets go of processes and pipes. It may be repeated. */
  void release(boolean allTreesStopped) {
    for (OutputPipe output : outputs) {
      LeftoverRule rule = stages.get(output.name().stage()).settings.leftovers();
      if (rule.stops() || (allTreesStopped && rule != LeftoverRule.KEEP)) {
        output.close();
      } else {
        // A leftover must not die of SIGPIPE, so its pipe is drained until it closes.
        output.leaveToLeftovers();
      }
    }
    for (Stage stage : stages) {
      stage.release();
    }
  }
}
