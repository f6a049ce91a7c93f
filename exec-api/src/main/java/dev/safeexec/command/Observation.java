package dev.safeexec.command;

import dev.safeexec.internal.base.Threads;
import dev.safeexec.internal.run.Run;
import dev.safeexec.internal.run.outcome.Failure;
import dev.safeexec.internal.run.outcome.Outcome;
import dev.safeexec.internal.run.outcome.StageOutcome;
import dev.safeexec.internal.run.settings.Setting;
import dev.safeexec.internal.run.settings.StageSettings;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Reports one run to the listeners, the log and the flight recorder, whichever are on. */
final class Observation {
  static final CopyOnWriteArrayList<RunListener> GLOBAL = new CopyOnWriteArrayList<>();

  private final List<CommandStage> stages;
  private final List<RunListener> listeners;

  /** Held while reporting, so that a caller who waited for the run also waits for its report. */
  private final ReentrantLock reporting = new ReentrantLock();

  /** Guarded by {@link #reporting}. */
  private boolean reported;

  private Observation(List<CommandStage> stages, List<RunListener> listeners) {
    this.stages = stages;
    this.listeners = listeners;
  }

  /** Returns null if nobody is listening. */
  static @Nullable Observation begin(Command command) {
    List<RunListener> listeners = new ArrayList<>(command.listeners);
    listeners.addAll(GLOBAL);
    if (ToolsInUse.logging() && DebugLog.isOn()) {
      listeners.add(new DebugLog());
    }
    if (ToolsInUse.flightRecorder() && FlightRecord.isOn()) {
      listeners.add(new FlightRecord(command.stages.size()));
    }
    return listeners.isEmpty() ? null : new Observation(command.stages, listeners);
  }

  void notStarted(RuntimeException failure) {
    RunEvent.Outcome outcome =
        failure instanceof StartException ? RunEvent.Outcome.NOT_STARTED : RunEvent.Outcome.REFUSED;
    for (CommandStage stage : stages) {
      StageSettings settings = stage.settings();
      report(
          new RunEvent(
              settings.cautiousName(),
              -1,
              Duration.ZERO,
              outcome,
              -1,
              0,
              0,
              0,
              Optional.empty(),
              settings.get(Setting.LABEL),
              Optional.empty()));
    }
  }

  void started(Run run) {
    for (int stage = 0; stage < stages.size(); stage++) {
      StageSettings settings = run.settings(stage);
      RunStart start =
          new RunStart(settings.program(), run.pid(stage), settings.get(Setting.LABEL));
      tell(listener -> listener.onStart(start));
    }
  }

  void ended(Outcome outcome) {
    reporting.lock();
    try {
      if (!reported) {
        List<RunEvent> events = events(outcome);
        reported = true;
        events.forEach(this::report);
      }
    } finally {
      reporting.unlock();
    }
  }

  private List<RunEvent> events(Outcome outcome) {
    List<RunEvent> events = new ArrayList<>();
    for (Result result : new Result(outcome).stages()) {
      int index = events.size();
      StageOutcome stage = outcome.stages().get(index);
      events.add(
          new RunEvent(
              stage.program(),
              stage.pid(),
              result.duration(),
              classify(outcome.failure()),
              result.exitCode(),
              index == 0 ? outcome.stdinBytes() : 0,
              Math.max(0, stage.stdout().total()),
              Math.max(0, stage.stderr().total()),
              result.signal(),
              stages.get(index).settings().get(Setting.LABEL),
              result.usage()));
    }
    return events;
  }

  private static RunEvent.Outcome classify(@Nullable Failure failure) {
    if (failure == null) {
      return RunEvent.Outcome.SUCCESS;
    }
    return switch (failure.kind()) {
      case EXIT -> RunEvent.Outcome.FAILED;
      case TIMEOUT -> RunEvent.Outcome.TIMEOUT;
      case OUTPUT_LIMIT -> RunEvent.Outcome.OUTPUT_LIMIT;
      case RESOURCE_LIMIT -> RunEvent.Outcome.RESOURCE_LIMIT;
      case IO -> RunEvent.Outcome.IO_ERROR;
      case CANCELLED -> RunEvent.Outcome.CANCELLED;
      case STOPPED -> RunEvent.Outcome.STOPPED;
    };
  }

  private void report(RunEvent event) {
    tell(listener -> listener.onEnd(event));
  }

  private void tell(Consumer<RunListener> call) {
    for (RunListener listener : listeners) {
      try {
        call.accept(listener);
      } catch (RuntimeException | Error e) {
        Threads.report(e);
      }
    }
  }
}
