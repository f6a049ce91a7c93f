package dev.safeexec.command;

import dev.safeexec.internal.os.Engine;
import dev.safeexec.internal.run.Run;
import dev.safeexec.internal.run.outcome.Outcome;
import dev.safeexec.internal.run.settings.Destination;
import dev.safeexec.internal.run.settings.Setting;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What {@code CommandInternals} offers the library's other packages. It finds these by name. */
final class Internals {
  private Internals() {}

  static Run run(Child child) {
    return child.execution.run;
  }

  static String lastOutput(Command command, Child child) {
    Outcome outcome = Objects.requireNonNull(run(child).outcome());
    return new Messages(command.stages, List.of()).lastOutput(outcome);
  }

  static List<Destination> destinations(Sink sink) {
    return sink.destinations;
  }

  static <T> Command with(Command command, Setting<T> setting, T value) {
    return command.withAll(setting, value);
  }

  static Command withEngine(Command command, Function<Command, @Nullable Engine> engine) {
    return command.withEngine(engine);
  }

  static void overrideEngine(@Nullable Function<Command, @Nullable Engine> choice) {
    Execution.engineOverride = choice;
  }
}
