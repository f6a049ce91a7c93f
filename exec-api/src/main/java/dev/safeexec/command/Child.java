package dev.safeexec.command;

import static dev.safeexec.internal.base.Times.NEVER;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.safeexec.internal.base.MessageText;
import dev.safeexec.internal.base.Times;
import dev.safeexec.internal.run.LiveStream;
import dev.safeexec.internal.run.Run;
import dev.safeexec.internal.run.outcome.Failure;
import dev.safeexec.internal.run.outcome.Outcome;
import dev.safeexec.internal.run.outcome.RunFailure;
import dev.safeexec.internal.run.settings.Input;
import dev.safeexec.internal.run.settings.Setting;
import dev.safeexec.internal.run.settings.StageSettings;
import dev.safeexec.validate.ArgumentRejectedException;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * A running program. It is thread-safe.
 *
 * <p>Everything is released when the child ends, so one that is read to the end or waited for needs
 * no {@link #close}. Garbage collection never stops it. An interrupt of a thread that waits on it,
 * in any way, stops it and keeps the thread's flag.
 *
 * <p>Each live stream buffers up to {@code maxBuffer}. One that nobody has claimed then holds the
 * child back for a second, and afterwards keeps only its tail. A claimed one holds the child back
 * until it is read; if the thread that last claimed or read it waits for something else for a
 * second, that wait throws {@link OutputLimitException} rather than hang, and the child runs on.
 */
public final class Child implements Closeable {
  final Execution execution;
  private final Run run;
  private final StageSettings first;
  private final @Nullable ChildInput stdin;
  private final @Nullable Output stdout;
  private final @Nullable Output stderr;

  private volatile boolean abandoned;
  private final AtomicBoolean closed = new AtomicBoolean();

  @GuardedBy("this")
  private @Nullable Process process;

  Child(Execution execution) {
    this.execution = execution;
    run = execution.run;
    first = run.settings(0);
    Input input = first.find(Setting.STDIN);
    boolean writable = input == Input.Simple.PIPE || (input == null && hasTerminal());
    stdin = writable ? new ChildInput(execution, first.get(Setting.CHARSET)) : null;
    stdout = output(run.streams().live(true), execution);
    stderr = output(run.streams().live(false), execution);
  }

  private static @Nullable Output output(@Nullable LiveStream stream, Execution execution) {
    return stream == null ? null : new Output(stream, execution);
  }

  private boolean hasTerminal() {
    return first.find(Setting.TERMINAL) != null;
  }

  /**
   * Returns stdin, which is unbuffered. Writes block while the pipe is full. Once the child has
   * failed they throw its failure; if it has merely stopped reading they are dropped, so an endless
   * producer should check {@link #isAlive}. On a terminal it is the keyboard, and closing it types
   * the end of input.
   *
   * @throws IllegalStateException unless the command has {@link Source#pipe} or a terminal
   */
  public OutputStream stdin() {
    return input();
  }

  private ChildInput input() {
    if (stdin == null) {
      throw new IllegalStateException(
          "stdin is not a pipe. Add stdin(Source.pipe()) to the command.");
    }
    return stdin;
  }

  /**
   * Writes the text and an LF to {@link #stdin}, in the command's charset. On a terminal it types
   * the text and the Enter key.
   *
   * @throws ArgumentRejectedException if the text has a line end of its own, which the child would
   *     read as a further request; on a terminal, any control character but a tab; or a character
   *     that the charset lacks
   * @throws IllegalStateException if stdin is not a pipe or was closed, or a terminal would cut the
   *     line
   */
  public void sendLine(String line) {
    if (line.indexOf('\n') >= 0 || line.indexOf('\r') >= 0) {
      throw new ArgumentRejectedException(
          "The line has a line end inside it. Send each line by itself, or write to stdin().");
    }
    if (hasTerminal() && line.chars().anyMatch(c -> (c < ' ' && c != '\t') || c == 0x7f)) {
      throw new ArgumentRejectedException(
          "The line has a control character, on which the terminal would act. Use sendControl, or write to stdin().");
    }
    input().send(line + (hasTerminal() ? "\r" : "\n"));
  }

  /** As {@link #sendLine}, and masks the line wherever an exception would quote it. */
  public void sendSecret(String secret) {
    execution.addSecret(secret);
    sendLine(secret);
  }

  /**
   * Types Ctrl and a key on the child's terminal: {@code 'C'} interrupts and {@code 'D'} ends a
   * read.
   *
   * @throws IllegalStateException unless the command has {@link Command#terminal()}
   */
  public void sendControl(char key) {
    char upper = Character.toUpperCase(key);
    if (upper < '@' || upper > '_') {
      throw new IllegalArgumentException("Ctrl goes with a letter or one of @ [ \\ ] ^ _.");
    }
    requireTerminal();
    input().send(String.valueOf((char) (upper - '@')));
  }

  /**
   * Changes the size of the child's terminal. It does nothing once the child has exited.
   *
   * @throws IllegalStateException unless the command has {@link Command#terminal()}
   */
  public void resize(int columns, int rows) {
    requireTerminal();
    try {
      run.resize(Checks.terminalSize(columns, rows));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void requireTerminal() {
    if (!hasTerminal()) {
      throw new IllegalStateException("The child has no terminal. Add terminal() to the command.");
    }
  }

  /**
   * Claims stdout, so that none of it is dropped, and returns it.
   *
   * @throws IllegalStateException if it goes to a sink, or has already lost bytes
   */
  public Output stdout() {
    return claim(stdout, "stdout");
  }

  /**
   * Claims stderr, so that none of it is dropped, and returns it.
   *
   * @throws IllegalStateException if it goes to a sink or is merged, or has already lost bytes
   */
  public Output stderr() {
    return claim(stderr, "stderr");
  }

  private static Output claim(@Nullable Output output, String name) {
    if (output == null) {
      throw new IllegalStateException(
          name
              + " is not live, because the command sends it elsewhere: to a Sink, or by mergeStderr(), terminal(), interactive() or detached().");
    }
    output.claim();
    return output;
  }

  /** Returns the process id; for a pipeline, the last stage's. */
  public long pid() {
    return run.pid(run.stageCount() - 1);
  }

  /** Tells whether the child, or any stage of a pipeline, is still running. */
  public boolean isAlive() {
    return run.isAlive();
  }

  /**
   * Closes a piped stdin and waits for the end.
   *
   * @throws RunException if the child failed, unless {@link #stop} was called
   */
  @CanIgnoreReturnValue
  public Result waitFor() {
    if (stdin != null) {
      stdin.close();
    }
    return conclude(Objects.requireNonNull(awaitEnd(NEVER, false)));
  }

  /**
   * Waits for the end, but no longer than that. It leaves stdin open, and the child running if the
   * time is up.
   *
   * @throws RunException if the child failed, unless {@link #stop} was called
   */
  public Optional<Result> waitFor(Duration timeout) {
    long nanos = Checks.notNegative(timeout, "timeout");
    run.isAlive();
    Outcome outcome = awaitEnd(nanos, false);
    return outcome == null ? Optional.empty() : Optional.of(conclude(outcome));
  }

  private @Nullable Outcome awaitEnd(long nanos, boolean closing) {
    try {
      return run.awaitEnd(Times.after(run.now(), nanos), closing);
    } catch (RunFailure e) {
      throw execution.exception(e);
    }
  }

  @CanIgnoreReturnValue
  private Result conclude(Outcome outcome) {
    return abandoned ? execution.result(outcome) : execution.concludeForHolder(outcome);
  }

  /**
   * Returns a new future of the child's end, which fails if the child does, unless {@link #stop}
   * ended it. It leaves stdin open. Cancelling it begins to stop the child.
   */
  public CompletableFuture<Result> onExit() {
    return RunFuture.watching(execution);
  }

  /**
   * Sends a signal to the child alone, or to each stage of a pipeline. It does nothing once the
   * child has exited.
   *
   * @throws UnsupportedOperationException if the engine cannot send that one
   */
  public void signal(Signal signal) {
    try {
      run.signal(signal.name());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /**
   * Ends the child and its descendants: SIGTERM or the {@link Command#stopBy(Stop)} request, {@code
   * killGrace}, then SIGKILL. It returns once they are dead, and does not throw for the way in
   * which the child ended. The leftovers of a run that has already ended are left alone.
   *
   * @throws ExecCancelledException naming any process that is alive 2 s after SIGKILL
   */
  @CanIgnoreReturnValue
  public Result stop() {
    abandon();
    Outcome outcome = run.stop(Failure.ON_REQUEST);
    return outcome.stop().survivors().isEmpty()
        ? execution.result(outcome)
        : execution.conclude(outcome);
  }

  /** As {@link #stop}, with SIGKILL at once. */
  @CanIgnoreReturnValue
  public Result kill() {
    abandon();
    run.requestKill();
    return stop();
  }

  private void abandon() {
    abandoned = true;
    if (stdin != null) {
      stdin.abandon();
    }
  }

  /**
   * Returns this child as a {@link Process}, for code that expects one. It claims both live
   * streams, which must then be read or closed. As in the JDK, no exit code throws and an interrupt
   * stops nothing; {@code destroy} begins to stop the whole tree, and the command's timeouts still
   * hold.
   */
  public synchronized Process toProcess() {
    if (process == null) {
      process =
          new ChildAsProcess(
              run, stdin, stdout == null ? null : stdout(), stderr == null ? null : stderr());
    }
    return process;
  }

  /**
   * Ends the child, and always returns. Without a piped stdin it is {@link #stop}. A second call
   * does nothing.
   *
   * <p>With a piped stdin, it cannot know whether the input is whole. So it stops the child without
   * showing it an end of input, and throws if any was written; call {@link #waitFor()} first to
   * finish, or {@link #stop} to abandon. Three cases end politely instead: stdin was closed, the
   * command has {@link Command#stopBy(Stop)}, or this thread has read from stdout. It then ends the
   * input or makes the request, waits for {@code killGrace}, and throws if it must stop the child.
   *
   * @throws RunException also if a child with a piped stdin failed, unless this thread has been
   *     told
   */
  @Override
  public void close() {
    if (closed.getAndSet(true)) {
      return;
    }
    if (stdin == null || abandoned) {
      stop();
      return;
    }
    boolean alreadyTold = execution.wasThrownHere();
    Outcome outcome = endPiped(stdin);
    if (!alreadyTold) {
      execution.concludeForHolder(outcome);
    }
  }

  /** Ends a child whose stdin is the caller's, and returns an outcome that says what to throw. */
  private Outcome endPiped(ChildInput input) {
    long grace = first.get(Setting.KILL_GRACE);
    String late =
        "did not end within "
            + MessageText.time(grace)
            + " of close(), and was stopped. Call waitFor() to wait longer, raise killGrace, or call stop() to abandon it.";
    if (run.isAlive() && !input.wasEnded() && first.find(Setting.STOP_REQUEST) != null) {
      Outcome outcome = run.stop(Failure.ON_REQUEST);
      return outcome.stop().requestIgnored() ? outcome.failedBy(stopped(late)) : outcome;
    }
    if (!run.isAlive()
        || input.wasEnded()
        || (stdout != null && stdout.stream.wasReadByThisThread())) {
      input.close();
      Outcome outcome = awaitEnd(grace, true);
      return outcome != null ? outcome : run.stop(stopped(late));
    }
    input.abandon();
    return run.stop(
        input.wasWritten()
            ? stopped(
                "was closed before its input was finished, and was stopped without seeing an end of input. Call waitFor() to finish the input, or stop() to abandon it.")
            : Failure.ON_REQUEST);
  }

  private static Failure stopped(String what) {
    return Failure.of(Failure.Kind.STOPPED, what);
  }

  @Override
  public String toString() {
    return "Child[pid " + pid() + "]";
  }
}
