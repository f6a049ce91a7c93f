package dev.safeexec.command;

import dev.safeexec.internal.os.LaunchException;
import dev.safeexec.internal.run.Failure;
import dev.safeexec.internal.run.Launch;
import dev.safeexec.internal.run.Mode;
import dev.safeexec.internal.run.Outcome;
import dev.safeexec.internal.run.Run;
import dev.safeexec.internal.run.RunFailure;
import dev.safeexec.internal.run.Starter;
import dev.safeexec.validate.ArgumentRejectedException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A run as the public API sees it: observed once, and concluded in a result or an exception. */
final class Execution {
  final Run run;
  private final @Nullable Observation observation;

  /** The last thread to which the failure of the ended run was thrown. */
  private volatile @Nullable Thread told;

  private Execution(Run run, @Nullable Observation observation) {
    this.run = run;
    this.observation = observation;
  }

  static Result run(Draft command) {
    if (Thread.currentThread().isInterrupted()) {
      Failure why =
          Failure.of(
              Failure.Kind.CANCELLED,
              "was not started because the thread was already interrupted.");
      throw Messages.exception(Outcome.neverStarted(command.last(), why));
    }
    Execution execution = start(command, Mode.RUN);
    try {
      return execution.conclude(execution.run.waits().awaitEnd());
    } catch (RunFailure e) {
      throw execution.exception(e);
    }
  }

  static Execution start(Draft command, Mode mode) {
    Observation observation = Observation.begin(command);
    Execution execution;
    try {
      execution = new Execution(launch(command.approved(), mode), observation);
    } catch (ArgumentRejectedException | StartException e) {
      if (observation != null) {
        observation.notStarted(e);
      }
      throw e;
    }
    if (observation != null && mode != Mode.RUN) {
      execution.run.whenEnded(execution::observe);
    }
    return execution;
  }

  private static Run launch(List<Launch> stages, Mode mode) {
    try {
      return Starter.start(stages, mode);
    } catch (LaunchException e) {
      throw Messages.exception(e, stages);
    }
  }

  /** Returns the result of a run that succeeded, and throws otherwise. */
  Result conclude(Outcome outcome) {
    if (outcome.failure() != null) {
      throw exception(outcome);
    }
    return result(outcome);
  }

  /** As {@link #conclude}, but a child that ended because its holder asked has not failed. */
  Result concludeForHolder(Outcome outcome) {
    Failure interruption = outcome.interruption();
    return interruption != null && interruption.isOnRequest() ? result(outcome) : conclude(outcome);
  }

  Result result(Outcome outcome) {
    observe();
    return new Result(outcome);
  }

  RunException exception(RunFailure failure) {
    return exception(failure.outcome());
  }

  private RunException exception(Outcome outcome) {
    observe();
    told = run.outcome() == null ? null : Thread.currentThread();
    return Messages.exception(outcome);
  }

  boolean wasThrownHere() {
    return told == Thread.currentThread();
  }

  /** Reports the run if it has ended, so that whoever waited for it finds it reported. */
  void observe() {
    Outcome outcome = run.outcome();
    if (observation != null && outcome != null) {
      observation.ended(outcome);
    }
  }
}
