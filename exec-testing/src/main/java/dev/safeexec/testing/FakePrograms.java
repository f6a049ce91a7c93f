package dev.safeexec.testing;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.safeexec.command.Command;
import dev.safeexec.internal.command.CommandInternals;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Stands in for the programs that the code under test runs. Only the process is fake: policies,
 * output limits, timeouts, pipelines, listeners and exceptions are the real ones. It is
 * thread-safe.
 *
 * <pre>{@code
 * try (FakePrograms programs = FakePrograms.open()) {
 *   programs.on("git", "rev-parse", "HEAD").stdout("abc123\n");
 *   assertEquals("abc123", Exec.file("git", "rev-parse", "HEAD").stdout().trimmed());
 * }
 * }</pre>
 *
 * <p>It serves the thread that opened it and the threads started from that one, so tests can run in
 * parallel. While only one is open, it serves all other threads too. While several are, a thread
 * that belongs to none starts nothing. A command that is not listed starts nothing either. Both
 * throw {@link AssertionError}.
 */
public final class FakePrograms implements AutoCloseable {
  @GuardedBy("this")
  private final List<FakeProgram> listed = new ArrayList<>();

  @GuardedBy("this")
  private final List<FakeCall> calls = new ArrayList<>();

  @GuardedBy("this")
  private final Set<FakeProcess> running = new HashSet<>();

  @GuardedBy("this")
  private @Nullable AssertionError answerFailure;

  @GuardedBy("this")
  private boolean closed;

  private final ThreadScope scope = new ThreadScope(this);

  private FakePrograms() {}

  /** Begins to serve the current thread, with no program listed yet. */
  public static FakePrograms open() {
    FakePrograms programs = new FakePrograms();
    programs.scope.enter();
    return programs;
  }

  /**
   * Has the current thread, and those started from it, run real programs until the result is
   * closed, whichever fakes are open.
   */
  @CanIgnoreReturnValue
  public static Real real() {
    return new Real();
  }

  /** Lists a command with exactly these arguments. The latest listing of a command wins. */
  @CanIgnoreReturnValue
  public FakeProgram on(String program, String... args) {
    return list(new FakeProgram(program, List.of(args)));
  }

  /**
   * Lists a program with any arguments that {@link #on} does not list. A bare name also stands for
   * any path that ends in it.
   */
  @CanIgnoreReturnValue
  public FakeProgram onAny(String program) {
    return list(new FakeProgram(program, null));
  }

  private synchronized FakeProgram list(FakeProgram program) {
    listed.add(0, program);
    return program;
  }

  /** Returns a command that these fakes serve from any thread, as they do those made from it. */
  public Command command(String program, String... args) {
    return CommandInternals.withEngine(Command.of(program, args), run -> new FakeEngine(this, run));
  }

  /** Returns the listed commands that were run so far, in order, with one for each stage. */
  public synchronized List<FakeCall> calls() {
    return List.copyOf(calls);
  }

  /**
   * Stops serving, and kills the fakes that are still running. A second call does nothing.
   *
   * @throws AssertionError if an {@link FakeProgram#answer answer} threw, which the code under test
   *     may have taken for an ordinary failure
   */
  @Override
  public void close() {
    List<FakeProcess> toKill;
    AssertionError failure;
    synchronized (this) {
      closed = true;
      toKill = List.copyOf(running);
      failure = answerFailure;
      answerFailure = null;
    }
    scope.leave();
    toKill.forEach(process -> process.signal("KILL"));
    if (failure != null) {
      throw failure;
    }
  }

  /** Returns the listing for a command, or throws {@link AssertionError}. */
  synchronized FakeProgram find(List<String> argv) {
    if (closed) {
      throw new AssertionError(argv + " was not started, because its FakePrograms is closed.");
    }
    return listed.stream()
        .filter(program -> program.isExactly(argv))
        .findFirst()
        .or(() -> anyArguments(argv).stream().findFirst())
        .orElseThrow(() -> unlisted(argv));
  }

  private synchronized List<FakeProgram> anyArguments(List<String> argv) {
    return listed.stream().filter(program -> program.takesAnyArgumentsOf(argv.get(0))).toList();
  }

  private synchronized AssertionError unlisted(List<String> argv) {
    StringBuilder message = new StringBuilder();
    message.append(argv).append(" was not started, because no fake is listed for it. ");
    message.append("List it with on() or onAny(), or opt out with FakePrograms.real().");
    listed.forEach(program -> message.append("\n  listed: ").append(program));
    return new AssertionError(message.toString());
  }

  synchronized void record(FakeCall call) {
    calls.add(call);
  }

  /** Returns false if these fakes were closed meanwhile. */
  synchronized boolean started(FakeProcess process) {
    return !closed && running.add(process);
  }

  synchronized void ended(FakeProcess process) {
    running.remove(process);
  }

  synchronized void answerFailed(FakeCall call, Throwable thrown) {
    if (answerFailure == null) {
      answerFailure = new AssertionError("The answer to " + call + " threw " + thrown, thrown);
    } else {
      answerFailure.addSuppressed(thrown);
    }
  }

  /** A stretch in which a thread runs real programs. */
  public static final class Real implements AutoCloseable {
    private final ThreadScope scope = new ThreadScope(null);

    private Real() {
      scope.enter();
    }

    /** Hands the thread back to the fakes that served it before. */
    @Override
    public void close() {
      scope.leave();
    }
  }
}
