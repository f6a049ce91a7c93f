package dev.safeexec.command;

import dev.safeexec.sandbox.Limits;
import dev.safeexec.sandbox.Usage;
import java.time.Duration;
import java.util.Optional;

/**
 * One process's run. It holds no argument, environment value or output.
 *
 * @param program the program as the command names it
 * @param pid the process id, or -1 if it never started
 * @param duration the time from start to exit
 * @param outcome how the run ended; the same for every stage of a pipeline
 * @param exitCode as {@link Result#exitCode}
 * @param stdinBytes how many bytes the JVM wrote to it
 * @param stdoutBytes how many bytes of stdout the JVM read; those that bypass it are not counted
 * @param stderrBytes the same for stderr
 * @param signal as {@link Result#signal}
 * @param label the command's {@link Command#label(String)}, or the empty string
 * @param usage as {@link Result#usage}
 */
public record RunEvent(
    String program,
    long pid,
    Duration duration,
    Outcome outcome,
    int exitCode,
    long stdinBytes,
    long stdoutBytes,
    long stderrBytes,
    Optional<Signal> signal,
    String label,
    Optional<Usage> usage) {
  /** Makes an event with no signal, label or usage. */
  public RunEvent(
      String program,
      long pid,
      Duration duration,
      Outcome outcome,
      int exitCode,
      long stdinBytes,
      long stdoutBytes,
      long stderrBytes) {
    this(
        program,
        pid,
        duration,
        outcome,
        exitCode,
        stdinBytes,
        stdoutBytes,
        stderrBytes,
        Optional.empty(),
        "",
        Optional.empty());
  }

  /** How a run ended. */
  public enum Outcome {
    /** With an accepted exit code. */
    SUCCESS,
    /** With another exit code, or by a signal. */
    FAILED,
    /** By a timeout. */
    TIMEOUT,
    /** By too much output. */
    OUTPUT_LIMIT,
    /** By a failed source, sink or pipe. */
    IO_ERROR,
    /** By an interrupt or a cancelled future. */
    CANCELLED,
    /** By {@link Child#stop}, by leaving a stream early, or by the JVM's shutdown. */
    STOPPED,
    /** Before it started, because a policy or a rule about values refused it. */
    REFUSED,
    /** With a {@link StartException}. */
    NOT_STARTED,
    /** By passing one of its {@link Limits}. */
    RESOURCE_LIMIT
  }
}
