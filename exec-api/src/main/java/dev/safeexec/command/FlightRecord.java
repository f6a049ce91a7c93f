package dev.safeexec.command;

import java.util.ArrayDeque;
import java.util.Queue;
import jdk.jfr.Category;
import jdk.jfr.DataAmount;
import jdk.jfr.Description;
import jdk.jfr.Event;
import jdk.jfr.FlightRecorder;
import jdk.jfr.Label;
import jdk.jfr.Name;
import jdk.jfr.StackTrace;

/** Commits a JFR event for each process of one run. */
final class FlightRecord implements RunListener {
  private final Queue<ProcessRun> begun = new ArrayDeque<>();

  FlightRecord(int stages) {
    for (int i = 0; i < stages; i++) {
      ProcessRun event = new ProcessRun();
      event.begin();
      begun.add(event);
    }
  }

  /** Loading an event class would start the recorder's machinery, so that is checked first. */
  static boolean isOn() {
    return FlightRecorder.isInitialized() && new ProcessRun().isEnabled();
  }

  @Override
  public void onEnd(RunEvent run) {
    ProcessRun event = begun.remove();
    event.program = run.program();
    event.pid = run.pid();
    event.outcome = run.outcome().name();
    event.exitCode = run.exitCode();
    event.stdinBytes = run.stdinBytes();
    event.stdoutBytes = run.stdoutBytes();
    event.stderrBytes = run.stderrBytes();
    event.commit();
  }

  @Name("dev.safeexec.Run")
  @Label("Process Run")
  @Description("A process that safe-exec ran, or could not start")
  @Category("safe-exec")
  @StackTrace(false)
  static final class ProcessRun extends Event {
    @Label("Program")
    String program = "";

    @Label("Process Id")
    long pid;

    @Label("Outcome")
    String outcome = "";

    @Label("Exit Code")
    int exitCode;

    @Label("Stdin")
    @DataAmount
    long stdinBytes;

    @Label("Stdout")
    @DataAmount
    long stdoutBytes;

    @Label("Stderr")
    @DataAmount
    long stderrBytes;
  }
}
