package dev.safeexec.command;

import dev.safeexec.internal.base.Threads;
import dev.safeexec.internal.os.Exit;
import dev.safeexec.internal.run.Failure;
import dev.safeexec.internal.run.Launch;
import dev.safeexec.internal.run.Lookup;
import dev.safeexec.internal.run.Outcome;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/** Reports one run to the listeners, the log and the flight recorder, whichever are on. */
final class Observation {
  static final CopyOnWriteArrayList<RunListener> GLOBAL = new CopyOnWriteArrayList<>();

  private final List<Launch> stages;
  private final List<RunListener> listeners;

  /** Held while reporting, so that a caller who waited for the run also waits for its report. */
  private final ReentrantLock reporting = new ReentrantLock();

  /** Guarded by {@link #reporting}. */
  private boolean reported;

  private Observation(List<Launch> stages, List<RunListener> listeners) {
    this.stages = stages;
    this.listeners = listeners;
  }

  /** Returns null if nobody is listening. */
  static @Nullable Observation begin(Draft command) {
    List<RunListener> listeners = new ArrayList<>(command.listeners());
    listeners.addAll(GLOBAL);
    if (Loaded.logging() && DebugLog.isOn()) {
      listeners.add(new DebugLog());
    }
    if (Loaded.flightRecorder() && FlightRecord.isOn()) {
      listeners.add(new FlightRecord(command.all().size()));
    }
    return listeners.isEmpty() ? null : new Observation(command.all(), listeners);
  }

  void notStarted(RuntimeException failure) {
    RunEvent.Outcome outcome =
        failure instanceof StartException ? RunEvent.Outcome.NOT_STARTED : RunEvent.Outcome.REFUSED;
    for (Launch stage : stages) {
      report(new RunEvent(Lookup.cautiousName(stage), -1, Duration.ZERO, outcome, -1, 0, 0, 0));
    }
  }

  void ended(Outcome outcome) {
    reporting.lock();
    try {
      if (reported) {
        return;
      }
      reported = true;
      long stdinBytes = outcome.stdinBytes();
      for (Outcome.Part part : outcome.parts()) {
        Exit exit = part.exit();
        report(
            new RunEvent(
                part.launch().program(),
                part.pid(),
                Duration.ofNanos(part.nanos()),
                classify(outcome.failure()),
                exit == null ? -1 : exit.code(),
                stdinBytes,
                Math.max(0, part.stdout().total()),
                Math.max(0, part.stderr().total())));
        stdinBytes = 0;
      }
    } finally {
      reporting.unlock();
    }
  }

  private static RunEvent.Outcome classify(@Nullable Failure failure) {
    if (failure == null) {
      return RunEvent.Outcome.SUCCESS;
    }
    return switch (failure.kind()) {
      case EXIT -> RunEvent.Outcome.FAILED;
      case TIMEOUT -> RunEvent.Outcome.TIMEOUT;
      case LIMIT -> RunEvent.Outcome.OUTPUT_LIMIT;
      case IO -> RunEvent.Outcome.IO_ERROR;
      case CANCELLED -> RunEvent.Outcome.CANCELLED;
      case STOPPED -> RunEvent.Outcome.STOPPED;
    };
  }

  private void report(RunEvent event) {
    for (RunListener listener : listeners) {
      try {
        listener.onEnd(event);
      } catch (RuntimeException e) {
        Threads.report(e);
      }
    }
  }
}
