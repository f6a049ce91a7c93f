package dev.safeexec.command;

import java.time.Duration;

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
 */
public record RunEvent(
    String program,
    long pid,
    Duration duration,
    Outcome outcome,
    int exitCode,
    long stdinBytes,
    long stdoutBytes,
    long stderrBytes) {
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
    NOT_STARTED
  }
}
