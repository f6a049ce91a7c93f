package dev.safeexec.command;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.safeexec.internal.base.Shortages;
import dev.safeexec.internal.os.Engine;
import dev.safeexec.internal.os.LaunchException;
import dev.safeexec.internal.os.OsString;
import dev.safeexec.internal.run.Run;
import dev.safeexec.internal.run.outcome.Failure;
import dev.safeexec.internal.run.outcome.Outcome;
import dev.safeexec.internal.run.outcome.RunFailure;
import dev.safeexec.internal.run.settings.Mode;
import dev.safeexec.internal.run.settings.StageSettings;
import dev.safeexec.internal.run.start.Engines;
import dev.safeexec.internal.run.start.Starter;
import dev.safeexec.validate.ArgumentRejectedException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A run as the public API sees it: observed once, and concluded in a result or an exception. */
final class Execution {
  /** Chooses an engine in place of the real one, or returns null. Only the fakes set it. */
  static volatile @Nullable Function<Command, @Nullable Engine> engineOverride;

  final Run run;
  private final List<CommandStage> command;
  private final @Nullable Observation observation;

  /** Written under this object's monitor. */
  private volatile List<OsString> sentSecrets = List.of();

  /** The last thread to which the failure of the ended run was thrown. */
  private volatile @Nullable Thread told;

  private Execution(Run run, List<CommandStage> command, @Nullable Observation observation) {
    this.run = run;
    this.command = command;
    this.observation = observation;
  }

  static Result run(Command command) {
    if (Thread.currentThread().isInterrupted()) {
      Failure why =
          Failure.of(
              Failure.Kind.CANCELLED,
              "was not started because the thread was already interrupted.");
      Outcome outcome = Outcome.neverStarted(command.last().settings().cautiousName(), why);
      throw new Messages(command.stages, List.of()).exception(outcome, false);
    }
    Execution execution = start(command, Mode.RUN);
    try {
      return execution.conclude(execution.run.awaitEnd());
    } catch (RunFailure e) {
      throw execution.exception(e);
    }
  }

  static RunFuture runAsync(Command command) {
    Execution execution = start(command, Mode.ASYNC);
    try {
      return RunFuture.owning(execution);
    } catch (OutOfMemoryError noHandle) {
      execution.run.abandon();
      throw noHandle;
    }
  }

  static Child spawn(Command command) {
    Execution execution = start(command, Mode.SPAWN);
    try {
      return new Child(execution);
    } catch (OutOfMemoryError noHandle) {
      execution.run.abandon();
      throw noHandle;
    }
  }

  private static Execution start(Command command, Mode mode) {
    Observation observation = Observation.begin(command);
    Run run;
    try {
      run = launch(command, mode);
    } catch (ArgumentRejectedException | StartException e) {
      if (observation != null) {
        observation.notStarted(e);
      }
      throw e;
    }
    try {
      FailureRehearsal.scheduleOnce();
      Execution execution = new Execution(run, command.stages, observation);
      if (observation != null) {
        observation.started(run);
        if (mode != Mode.RUN) {
          Runnable observe = execution::observe;
          run.whenEnded(() -> Shortages.outlast(observe));
        }
      }
      return execution;
    } catch (OutOfMemoryError noHandle) {
      run.abandon();
      throw noHandle;
    }
  }

  private static Run launch(Command command, Mode mode) {
    List<StageSettings> stages = new ArrayList<>(command.stages.size());
    for (CommandStage stage : command.stages) {
      stages.add(stage.approved());
    }
    try {
      return Starter.start(stages, mode, engineFor(command));
    } catch (LaunchException e) {
      throw new Messages(command.stages, List.of()).exception(e);
    }
  }

  private static Engine engineFor(Command command) throws LaunchException {
    Function<Command, @Nullable Engine> choice =
        command.engine != null ? command.engine : engineOverride;
    Engine engine = choice == null ? null : choice.apply(command);
    return engine != null ? engine : Engines.forLaunch();
  }

  /** Has messages mask a value from now on. */
  synchronized void addSecret(String secret) {
    sentSecrets = CommandStage.append(sentSecrets, OsString.of(secret));
  }

  /** Returns the result of a run that succeeded, and throws otherwise. */
  @CanIgnoreReturnValue
  Result conclude(Outcome outcome) {
    if (outcome.failure() != null) {
      throw exception(outcome, false);
    }
    return result(outcome);
  }

  /** As {@link #conclude}, but a child that ended because its holder asked has not failed. */
  @CanIgnoreReturnValue
  Result concludeForHolder(Outcome outcome) {
    Failure interruption = outcome.interruption();
    return interruption != null && interruption.is(Failure.ON_REQUEST)
        ? result(outcome)
        : conclude(outcome);
  }

  Result result(Outcome outcome) {
    observe();
    return new Result(outcome);
  }

  RunException exception(RunFailure failure) {
    return exception(failure.outcome(), false);
  }

  /** As {@link Messages#exception(Outcome, boolean)}. */
  RunException exception(Outcome outcome, boolean quoteStdout) {
    observe();
    told = run.outcome() == null ? null : Thread.currentThread();
    return new Messages(command, sentSecrets).exception(outcome, quoteStdout);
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
