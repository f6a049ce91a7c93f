package dev.safeexec.internal.command;

import dev.safeexec.command.Signal;
import dev.safeexec.internal.os.windows.WindowsCodes;
import java.util.Optional;

/** Words the end of a supervised process. */
public final class ExitText {
  private ExitText() {}

  /** Returns what follows the process's name in a sentence, such as "was killed by SIGKILL". */
  public static String of(int exitCode, Optional<Signal> signal) {
    if (signal.isPresent()) {
      return "was killed by SIG" + signal.get();
    }
    String crash = WindowsCodes.exit(exitCode).crash();
    return (crash == null ? "ended" : "crashed (" + crash + ")") + " with exit code " + exitCode;
  }
}
