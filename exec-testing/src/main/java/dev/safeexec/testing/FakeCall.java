package dev.safeexec.testing;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.safeexec.command.Command;
import dev.safeexec.command.Signal;
import dev.safeexec.sandbox.Limits;
import dev.safeexec.sandbox.Sandbox;
import java.io.ByteArrayOutputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** One run of a fake program. Its input and signals grow while it runs. It is thread-safe. */
public final class FakeCall {
  private static final int MOST_INPUT = 64 << 20;

  private final List<String> argv;
  private final Command command;

  @GuardedBy("this")
  private final ByteArrayOutputStream input = new ByteArrayOutputStream();

  @GuardedBy("this")
  private boolean inputTooLong;

  @GuardedBy("this")
  private final List<Signal> signals = new ArrayList<>();

  FakeCall(List<String> argv, Command command) {
    this.argv = argv;
    this.command = command;
  }

  /** Returns the program and its arguments as it got them, and so as any policy rewrote them. */
  public List<String> argv() {
    return argv;
  }

  /** Returns the working directory, if the command sets one. */
  public Optional<Path> directory() {
    return command.directory();
  }

  /** Returns the variables that the command sets, without the inherited ones. */
  public Map<String, String> environment() {
    return command.env();
  }

  /** Returns {@link #stdinBytes} as text, in the command's charset. */
  public String stdin() {
    return new String(stdinBytes(), command.charset());
  }

  /**
   * Returns what has been sent to its stdin so far.
   *
   * @throws IllegalStateException if that was more than 64 MiB
   */
  public synchronized byte[] stdinBytes() {
    if (inputTooLong) {
      throw new IllegalStateException(
          "More than 64 MiB was sent to stdin, so it was not kept. Read it in an answer().");
    }
    return input.toByteArray();
  }

  /** Returns the timeout, if there is one. */
  public Optional<Duration> timeout() {
    return command.timeout();
  }

  /** Returns the command's first sandbox, if it has one. Any others can only narrow it. */
  public Optional<Sandbox> sandbox() {
    return command.sandboxes().stream().findFirst();
  }

  /** Returns the limits on resources, if there are any. */
  public Optional<Limits> limits() {
    return command.limits();
  }

  /** Tells whether the command asked for a pseudo-terminal. */
  public boolean hasTerminal() {
    return command.hasTerminal();
  }

  /** Returns the signals that it got while it ran, in order. */
  public synchronized List<Signal> signals() {
    return List.copyOf(signals);
  }

  /** Returns the command, or this stage of a pipeline, for all its other settings. */
  public Command command() {
    return command;
  }

  /** Gives the argv. */
  @Override
  public String toString() {
    return argv.toString();
  }

  synchronized void addInput(byte[] bytes, int offset, int length) {
    inputTooLong |= length > MOST_INPUT - input.size();
    if (!inputTooLong) {
      input.write(bytes, offset, length);
    }
  }

  synchronized void addSignal(Signal signal) {
    signals.add(signal);
  }
}
