package dev.safeexec.internal.run.start;

import dev.safeexec.internal.run.settings.Input;
import dev.safeexec.internal.run.settings.Mode;
import dev.safeexec.internal.run.settings.Setting;
import dev.safeexec.internal.run.settings.StageSettings;
import dev.safeexec.internal.run.settings.StopRequest;
import java.util.List;

/** Refuses settings that contradict each other, or the way in which the command is run. */
final class Combinations {
  private Combinations() {}

  /** Throws IllegalStateException, which names the two. */
  static void check(List<StageSettings> stages, Mode mode) {
    StageSettings first = stages.get(0);
    for (StageSettings stage : stages) {
      boolean detached = stage.get(Setting.DETACHED);
      if (mode != Mode.SPAWN && (detached || stage.find(Setting.STDIN) == Input.Simple.PIPE)) {
        throw new IllegalStateException(
            (detached ? "detached()" : "Source.pipe()")
                + " needs spawn(), not run() or runAsync().");
      }
      refuseIf(
          detached != first.get(Setting.DETACHED),
          "Call detached() on the whole pipeline, not on one stage.");
      refuseIf(
          stopsThroughStdin(stage) && !stopsThroughStdin(first),
          "Only the first stage of a pipeline can be stopped through its stdin.");
      if (stage.find(Setting.TERMINAL) != null) {
        checkTerminal(stage, stages.size());
      }
    }
    if (stopsThroughStdin(first)) {
      checkStopRequest(first);
    }
  }

  static boolean stopsThroughStdin(StageSettings stage) {
    StopRequest request = stage.find(Setting.STOP_REQUEST);
    return request != null && !(request instanceof StopRequest.BySignal);
  }

  private static void checkTerminal(StageSettings stage, int stages) {
    refuseIf(stages > 1, "A command with terminal() cannot be part of a pipeline.");
    refuseIf(
        stage.get(Setting.INTERACTIVE),
        "terminal() gives the child a new terminal and interactive() the JVM's own. Choose one.");
    refuseIf(
        stage.find(Setting.STDERR) != null,
        "With terminal(), stderr arrives on stdout, so it cannot have a Sink of its own.");
    refuseIf(
        stage.find(Setting.STDIN) == Input.Simple.INHERIT,
        "With terminal(), stdin is the keyboard and cannot be inherited. Use Source.stream(System.in), or interactive().");
  }

  private static void checkStopRequest(StageSettings stage) {
    Input stdin = stage.find(Setting.STDIN);
    if (stage.find(Setting.STOP_REQUEST) instanceof StopRequest.ByInput input) {
      refuseIf(
          stdin != null && stdin != Input.Simple.PIPE,
          "Stop.input would be mixed into the command's own input. Leave stdin unset, or use Source.pipe().");
      refuseIf(
          !stage.get(Setting.CHARSET).newEncoder().canEncode(input.text()),
          "The text of Stop.input has a character that the command's charset lacks.");
    }
    refuseIf(
        stdin == Input.Simple.INHERIT || stdin instanceof Input.FromFile,
        "Stop.endOfInput cannot end a file or an inherited stdin. Leave stdin unset, or use Source.pipe() or Source.stream.");
  }

  private static void refuseIf(boolean wrong, String message) {
    if (wrong) {
      throw new IllegalStateException(message);
    }
  }
}
