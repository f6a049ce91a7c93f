package dev.safeexec.command;

import dev.safeexec.internal.base.MessageText;
import dev.safeexec.internal.os.Exit;
import dev.safeexec.internal.os.LaunchException;
import dev.safeexec.internal.run.Failure;
import dev.safeexec.internal.run.Launch;
import dev.safeexec.internal.run.Lookup;
import dev.safeexec.internal.run.Outcome;
import dev.safeexec.validate.ArgumentRejectedException;
import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;

/** Turns failures into exceptions: the program, what happened, the remedy, and the evidence. */
final class Messages {
  private Messages() {}

  static RuntimeException exception(LaunchException failure, List<Launch> stages) {
    String message =
        "Cannot start "
            + Lookup.cautiousName(stages.get(failure.stage()))
            + position(failure.stage(), stages.size())
            + ": "
            + MessageText.escape(String.valueOf(failure.getMessage()));
    String reason = failure.reason();
    return reason == null
        ? new ArgumentRejectedException(message)
        : new StartException(message, StartException.Reason.valueOf(reason));
  }

  static RunException exception(Outcome outcome) {
    Failure failure = Objects.requireNonNull(outcome.failure());
    List<Outcome.Part> parts = outcome.parts();
    StringBuilder message = new StringBuilder(subject(failure, parts)).append(' ');
    message.append(
        failure.kind() == Failure.Kind.EXIT
            ? exit(parts.get(failure.stage()), failure.what())
            : failure.what());
    if (!outcome.survivors().isEmpty()) {
      message.append(" These processes survived SIGKILL: ").append(outcome.survivors()).append('.');
    }
    for (int stage = 0; stage < parts.size(); stage++) {
      if (failure.stage() == stage || failure.stage() == Failure.WHOLE) {
        message.append(Excerpt.of(parts.get(stage), parts));
      }
    }
    RunException exception = create(failure, message.toString(), new Result(outcome));
    outcome.suppressed().forEach(exception::addSuppressed);
    return exception;
  }

  private static RunException create(Failure failure, String message, Result result) {
    return switch (failure.kind()) {
      case EXIT -> new ExitException(message, result, failure.cause());
      case TIMEOUT -> new ExecTimeoutException(message, result, failure.cause());
      case LIMIT -> new OutputLimitException(message, result, failure.cause());
      case IO -> new ExecIoException(message, result, failure.cause());
      case CANCELLED, STOPPED -> new ExecCancelledException(message, result, failure.cause());
    };
  }

  private static String subject(Failure failure, List<Outcome.Part> parts) {
    if (failure.stage() != Failure.WHOLE) {
      return parts.get(failure.stage()).launch().program()
          + position(failure.stage(), parts.size());
    }
    StringJoiner names = new StringJoiner(" | ");
    for (Outcome.Part part : parts) {
      names.add(part.pid() < 0 ? Lookup.cautiousName(part.launch()) : part.launch().program());
    }
    return names.toString();
  }

  private static String position(int stage, int count) {
    return count == 1 ? "" : " (stage " + (stage + 1) + " of " + count + ")";
  }

  /** The circumstance, if there is one, is what makes an accepted exit a failure. */
  private static String exit(Outcome.Part part, String circumstance) {
    Exit exit = Objects.requireNonNull(part.exit());
    if (exit.signal() != null) {
      return "was killed by signal " + (exit.code() - 128) + " (SIG" + exit.signal() + ").";
    }
    return circumstance.isEmpty()
        ? "failed with exit code "
            + exit.code()
            + ". If that code is expected, add it to okExitCodes."
        : "ended with exit code " + exit.code() + circumstance + ".";
  }
}
