package dev.safeexec.command;

import java.lang.System.Logger;
import java.lang.System.Logger.Level;

/** Writes a debug line for each process. */
final class DebugLog implements RunListener {
  private static final Logger LOGGER = System.getLogger("dev.safeexec");

  static boolean isOn() {
    return LOGGER.isLoggable(Level.DEBUG);
  }

  @Override
  public void onEnd(RunEvent event) {
    LOGGER.log(
        Level.DEBUG,
        event.program()
            + " pid="
            + event.pid()
            + " outcome="
            + event.outcome()
            + " exit="
            + event.exitCode()
            + " millis="
            + event.duration().toMillis()
            + " stdin="
            + event.stdinBytes()
            + " stdout="
            + event.stdoutBytes()
            + " stderr="
            + event.stderrBytes());
  }
}
