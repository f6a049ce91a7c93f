package dev.safeexec.command;

import dev.safeexec.internal.base.MessageText;
import dev.safeexec.internal.os.Exit;
import dev.safeexec.internal.os.LaunchException;
import dev.safeexec.internal.os.OsString;
import dev.safeexec.internal.run.outcome.Failure;
import dev.safeexec.internal.run.outcome.Kept;
import dev.safeexec.internal.run.outcome.Outcome;
import dev.safeexec.internal.run.outcome.StageOutcome;
import dev.safeexec.internal.run.outcome.StopReport;
import dev.safeexec.internal.run.settings.Setting;
import dev.safeexec.sandbox.Sandbox;
import dev.safeexec.validate.ArgumentRejectedException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;

/** Turns failures into exceptions: the program, what happened, the remedy, and the evidence. */
final class Messages {
  private final List<CommandStage> command;
  private final List<OsString> secrets;

  /** Takes the command, and the secrets that were sent to it after its start. */
  Messages(List<CommandStage> command, List<OsString> sentSecrets) {
    this.command = command;
    secrets = new ArrayList<>(sentSecrets);
    for (CommandStage stage : command) {
      secrets.addAll(stage.settings().get(Setting.SECRETS).toList());
    }
  }

  RuntimeException exception(LaunchException failure) {
    String message =
        "Cannot start "
            + command.get(failure.stage()).settings().cautiousName()
            + position(failure.stage(), command.size())
            + ": "
            + MessageText.escape(String.valueOf(failure.getMessage()));
    String reason = failure.reason();
    return reason == null
        ? new ArgumentRejectedException(message)
        : new StartException(message, StartException.Reason.valueOf(reason));
  }

  /**
   * Returns the exception for a failed outcome.
   *
   * @param quoteStdout whether the caller was watching stdout, which otherwise may hold secrets
   */
  RunException exception(Outcome outcome, boolean quoteStdout) {
    Failure failure = Objects.requireNonNull(outcome.failure());
    List<StageOutcome> stages = outcome.stages();
    StringBuilder message = new StringBuilder(subject(failure, stages)).append(' ');
    message.append(
        failure.kind() == Failure.Kind.EXIT
            ? exit(stages.get(failure.stage()), failure.what())
            : failure.what());
    message.append(doubts(outcome.stop()));
    if (failure.stage() != Failure.WHOLE) {
      message.append(hints(failure, stages, quoteStdout));
    }
    for (int index = 0; index < stages.size(); index++) {
      StageOutcome stage = stages.get(index);
      String whose = stages.size() == 1 ? "\nIts " : "\n" + stage.program() + "'s ";
      if (quoteStdout && !stage.merged()) {
        message.append(quote(whose + "stdout", stage.stdout(), stage));
      }
      if (failure.stage() == index || failure.stage() == Failure.WHOLE) {
        message.append(quote(whose + (stage.merged() ? "output" : "stderr"), errors(stage), stage));
      }
    }
    RunException exception = create(failure, message.toString(), new Result(outcome));
    outcome.suppressed().forEach(exception::addSuppressed);
    return exception;
  }

  /** Quotes the end of both streams of every stage, or returns nothing if they were silent. */
  String lastOutput(Outcome outcome) {
    StringBuilder quoted = new StringBuilder();
    for (StageOutcome stage : outcome.stages()) {
      quoted.append(quote(stage.merged() ? "\nIts output" : "\nIts stdout", stage.stdout(), stage));
      quoted.append(stage.merged() ? "" : quote("\nIts stderr", stage.stderr(), stage));
    }
    return quoted.toString();
  }

  private static Kept errors(StageOutcome stage) {
    return stage.merged() ? stage.stdout() : stage.stderr();
  }

  private String quote(String stream, Kept kept, StageOutcome stage) {
    String lines = QuotedOutput.of(kept, stage, secrets);
    return lines.isEmpty() ? "" : stream + " ends with:" + lines;
  }

  /** Says where else to look for the cause. */
  private String hints(Failure failure, List<StageOutcome> stages, boolean quoteStdout) {
    if (failure.kind() != Failure.Kind.EXIT) {
      return "";
    }
    StageOutcome stage = stages.get(failure.stage());
    List<Sandbox> sandboxes = command.get(failure.stage()).sandboxes();
    String errors = QuotedOutput.of(errors(stage), stage, secrets);
    String hints = sandboxes.isEmpty() ? "" : " " + Confinement.explain(sandboxes, errors);
    if (errors.isEmpty() && !quoteStdout && !stage.merged() && stage.stdout().size() > 0) {
      hints += " It may have said why on stdout; see result().stdout().tail().";
    }
    return hints;
  }

  private static String doubts(StopReport stop) {
    String doubts = "";
    if (!stop.survivors().isEmpty()) {
      doubts += " These processes survived SIGKILL: " + stop.survivors() + ".";
    }
    if (stop.blindSpot() != null) {
      doubts += " Some of its descendants may still be running, because " + stop.blindSpot() + ".";
    }
    return doubts;
  }

  private static RunException create(Failure failure, String message, Result result) {
    return switch (failure.kind()) {
      case EXIT -> new ExitException(message, result, failure.cause());
      case TIMEOUT ->
          new ExecTimeoutException(
              message, result, ExecTimeoutException.Limit.valueOf(failure.limit()));
      case OUTPUT_LIMIT -> new OutputLimitException(message, result, failure.cause());
      case RESOURCE_LIMIT -> new ResourceLimitException(message, result, failure.limit());
      case IO -> new ExecIoException(message, result, failure.cause());
      case CANCELLED, STOPPED -> new ExecCancelledException(message, result, failure.cause());
    };
  }

  private static String subject(Failure failure, List<StageOutcome> stages) {
    if (failure.stage() != Failure.WHOLE) {
      return stages.get(failure.stage()).program() + position(failure.stage(), stages.size());
    }
    StringJoiner names = new StringJoiner(" | ");
    for (StageOutcome stage : stages) {
      names.add(stage.program());
    }
    return names.toString();
  }

  private static String position(int stage, int count) {
    return count == 1 ? "" : " (stage " + (stage + 1) + " of " + count + ")";
  }

  /** The circumstance, if there is one, is what makes an accepted exit a failure. */
  private static String exit(StageOutcome stage, String circumstance) {
    Exit exit = Objects.requireNonNull(stage.exit());
    if (exit.signal() != null) {
      return "was killed by signal " + (exit.code() - 128) + " (SIG" + exit.signal() + ").";
    }
    if (exit.crash() != null) {
      String hex = HexFormat.of().withUpperCase().toHexDigits(exit.code());
      return "crashed with exit code " + exit.code() + " (0x" + hex + ", " + exit.crash() + ").";
    }
    return circumstance.isEmpty()
        ? "failed with exit code "
            + exit.code()
            + ". If that code is expected, add it to okExitCodes."
        : "ended with exit code " + exit.code() + circumstance + ".";
  }
}
