package dev.safeexec.command;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.safeexec.internal.run.Controls;
import dev.safeexec.internal.run.Failure;
import dev.safeexec.internal.run.LiveStream;
import dev.safeexec.internal.run.Outcome;
import dev.safeexec.internal.run.RunFailure;
import dev.safeexec.validate.ArgumentRejectedException;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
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
  private final Execution execution;
  private final Controls controls;
  private final @Nullable Output stdout;
  private final @Nullable Output stderr;
  private final OutputStream stdin = new Stdin();

  private volatile boolean abandoned;
  private volatile boolean closed;

  Child(Execution execution) {
    this.execution = execution;
    controls = new Controls(execution.run);
    stdout = output(controls.stdout(), execution);
    stderr = output(controls.stderr(), execution);
  }

  private static @Nullable Output output(@Nullable LiveStream stream, Execution execution) {
    return stream == null ? null : new Output(stream, execution);
  }

  /**
   * Returns stdin, which is unbuffered. Writes block while the pipe is full. Once the child has
   * failed they throw its failure; if it has merely stopped reading they are dropped, so an endless
   * producer should check {@link #isAlive}.
   *
   * @throws IllegalStateException unless the command has {@link Source#pipe}
   */
  public OutputStream stdin() {
    if (!controls.hasStdin()) {
      throw new IllegalStateException(
          "stdin is not a pipe. Add stdin(Source.pipe()) to the command.");
    }
    return stdin;
  }

  /**
   * Writes the text and an LF to {@link #stdin}, in the command's charset.
   *
   * @throws ArgumentRejectedException if the text has a line end of its own, which the child would
   *     read as a further request, or a character that the charset lacks
   * @throws IllegalStateException if stdin is not a pipe, or was closed
   */
  public void sendLine(String line) {
    if (line.indexOf('\n') >= 0 || line.indexOf('\r') >= 0) {
      throw new ArgumentRejectedException(
          "The line has a line end inside it. Send each line by itself, or write to stdin().");
    }
    try {
      ByteBuffer bytes = controls.encode(line + "\n");
      stdin().write(bytes.array(), bytes.arrayOffset(), bytes.limit());
    } catch (CharacterCodingException e) {
      throw new ArgumentRejectedException(
          "The line has an unpaired surrogate or a character that the command's charset lacks.");
    } catch (IOException e) {
      throw new IllegalStateException(e.getMessage(), e);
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
              + " is not live, because the command sends it elsewhere: to a Sink, or by mergeStderr(), interactive() or detached().");
    }
    output.claim();
    return output;
  }

  /** Returns the process id; for a pipeline, the last stage's. */
  public long pid() {
    return execution.run.pid();
  }

  /** Tells whether the child, or any stage of a pipeline, is still running. */
  public boolean isAlive() {
    return controls.isAlive();
  }

  /**
   * Closes a piped stdin and waits for the end.
   *
   * @throws RunException if the child failed, unless {@link #stop} was called
   */
  @CanIgnoreReturnValue
  public Result waitFor() {
    closeStdin();
    try {
      return conclude(execution.run.waits().awaitEnd());
    } catch (RunFailure e) {
      throw execution.exception(e);
    }
  }

  /** A child that is being stopped must not take an end of input for a complete one. */
  private void closeStdin() {
    if (!abandoned) {
      controls.closeStdin();
    }
  }

  private Result conclude(Outcome outcome) {
    return abandoned ? execution.result(outcome) : execution.concludeForHolder(outcome);
  }

  /**
   * Returns a new future of the child's end, which fails if the child does, unless {@link #stop}
   * ended it. It leaves stdin open. Cancelling it stops the child.
   */
  public CompletableFuture<Result> onExit() {
    return RunFuture.watching(execution);
  }

  /**
   * Sends a signal to the child alone, or to each stage of a pipeline. It does nothing once the
   * child has exited.
   *
   * @throws UnsupportedOperationException on the portable engine, for any but TERM and KILL
   */
  public void signal(Signal signal) {
    try {
      controls.signal(signal.name());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /**
   * Ends the child and its descendants: SIGTERM, {@code killGrace}, then SIGKILL. It returns once
   * they are dead, and does not throw for the way in which the child ended. What a child that has
   * already exited left running is left alone.
   *
   * @throws ExecCancelledException naming any process that is alive 2 s after SIGKILL
   */
  @CanIgnoreReturnValue
  public Result stop() {
    abandoned = true;
    Outcome outcome = execution.run.waits().stop(Failure.ON_REQUEST);
    return outcome.survivors().isEmpty() ? execution.result(outcome) : execution.conclude(outcome);
  }

  /**
   * With a piped stdin, closes it, lets unread output go and waits as {@link #waitFor} does, so
   * that the input is fully processed; call {@link #stop} first to abandon it. Otherwise it is
   * {@link #stop}. A second call does nothing.
   *
   * @throws RunException if a child with a piped stdin failed, unless this thread has been told
   */
  @Override
  public void close() {
    if (closed) {
      return;
    }
    closed = true;
    if (!controls.hasStdin()) {
      stop();
      return;
    }
    closeStdin();
    try {
      Outcome outcome = execution.run.waits().drain();
      if (!execution.wasThrownHere()) {
        conclude(outcome);
      }
    } catch (RunFailure e) {
      throw execution.exception(e);
    }
  }

  @Override
  public String toString() {
    return "Child[pid " + pid() + "]";
  }

  private final class Stdin extends OutputStream {
    @Override
    public void write(int b) throws IOException {
      write(new byte[] {(byte) b}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
      Objects.checkFromIndexSize(offset, length, bytes.length);
      try {
        controls.write(bytes, offset, length);
      } catch (RunFailure e) {
        throw execution.exception(e);
      }
    }

    @Override
    public void close() {
      closeStdin();
    }
  }
}
