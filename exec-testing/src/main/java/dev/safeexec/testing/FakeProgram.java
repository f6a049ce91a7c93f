package dev.safeexec.testing;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.safeexec.command.ResourceLimitException;
import dev.safeexec.command.Signal;
import dev.safeexec.command.StartException;
import java.io.InputStream;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * What a listed command does when it is run. It writes the output that it was given, reads stdin to
 * its end if the command has a source for it, and then ends. By default it writes nothing and exits
 * with 0. Of the methods that say how it ends, the last call wins. It is thread-safe.
 */
public final class FakeProgram {
  /** Plays a program. It runs on a thread of its own, which a stop interrupts. */
  @FunctionalInterface
  public interface Answer {
    /** Returns the exit code. The output is unbuffered, and has the command's charset. */
    int run(InputStream stdin, PrintStream stdout, PrintStream stderr) throws Exception;
  }

  /** An {@link Answer} that also sees how it was called, as one that writes a file must. */
  @FunctionalInterface
  public interface CallAnswer {
    /** Returns the exit code. */
    int run(FakeCall call, InputStream stdin, PrintStream stdout, PrintStream stderr)
        throws Exception;
  }

  private final String program;

  /** Null stands for any. */
  private final @Nullable List<String> args;

  /** One for each call. The last is the one being described, and serves all further calls. */
  @GuardedBy("this")
  private final List<Script> scripts = new ArrayList<>(List.of(Script.SILENT));

  @GuardedBy("this")
  private int timesCalled;

  FakeProgram(String program, @Nullable List<String> args) {
    this.program = requireNonNull(program, "program");
    this.args = args;
  }

  /** Adds text to stdout, in the command's charset. */
  @CanIgnoreReturnValue
  public FakeProgram stdout(String text) {
    return change(script -> script.writing(Script.Write.text(false, text)));
  }

  /** Adds bytes to stdout. */
  @CanIgnoreReturnValue
  public FakeProgram stdout(byte[] bytes) {
    return change(script -> script.writing(Script.Write.bytes(false, bytes)));
  }

  /** Adds text to stderr, in the command's charset. */
  @CanIgnoreReturnValue
  public FakeProgram stderr(String text) {
    return change(script -> script.writing(Script.Write.text(true, text)));
  }

  /** Adds bytes to stderr. */
  @CanIgnoreReturnValue
  public FakeProgram stderr(byte[] bytes) {
    return change(script -> script.writing(Script.Write.bytes(true, bytes)));
  }

  /** Ends with that exit code. */
  @CanIgnoreReturnValue
  public FakeProgram exit(int code) {
    return ending(new Ending.Exits(code));
  }

  /** Dies of that signal. */
  @CanIgnoreReturnValue
  public FakeProgram killedBy(Signal signal) {
    return ending(new Ending.Dies(requireNonNull(signal, "signal")));
  }

  /** Runs until it is stopped, as by a timeout. */
  @CanIgnoreReturnValue
  public FakeProgram hang() {
    return ending(new Ending.Hangs());
  }

  /** Is not installed, so that running it throws {@link StartException}. */
  @CanIgnoreReturnValue
  public FakeProgram notFound() {
    return ending(new Ending.NotFound());
  }

  /**
   * Passes one of the command's limits, so that running it throws {@link ResourceLimitException}.
   *
   * @param limit {@code memory}, {@code cpuTime}, {@code fileSize} or {@code processes}
   * @throws IllegalArgumentException for any other name
   */
  @CanIgnoreReturnValue
  public FakeProgram exceed(String limit) {
    return ending(new Ending.Exceeds(limit));
  }

  /**
   * Leaves stdin, further output and the exit code to a lambda. If that throws, the fake prints the
   * exception to stderr and exits with 1, and {@link FakePrograms#close} fails.
   */
  @CanIgnoreReturnValue
  public FakeProgram answer(Answer answer) {
    requireNonNull(answer, "answer");
    return answer((call, stdin, stdout, stderr) -> answer.run(stdin, stdout, stderr));
  }

  /** As {@link #answer(Answer)}, for a lambda that needs the arguments or the directory. */
  @CanIgnoreReturnValue
  public FakeProgram answer(CallAnswer answer) {
    return ending(new Ending.Answers(requireNonNull(answer, "answer")));
  }

  /** Lives through that signal. With {@code TERM}, a stop takes the whole {@code killGrace}. */
  @CanIgnoreReturnValue
  public FakeProgram ignore(Signal signal) {
    if (requireNonNull(signal, "signal") == Signal.KILL) {
      throw new IllegalArgumentException("No program can ignore KILL.");
    }
    return change(script -> script.ignoring(signal));
  }

  /** Begins to describe the next call, as in {@code exit(1).then().stdout("ok")} for a retry. */
  @CanIgnoreReturnValue
  public synchronized FakeProgram then() {
    scripts.add(Script.SILENT);
    return this;
  }

  private FakeProgram ending(Ending ending) {
    return change(script -> script.ending(ending));
  }

  private synchronized FakeProgram change(UnaryOperator<Script> change) {
    int last = scripts.size() - 1;
    scripts.set(last, change.apply(scripts.get(last)));
    return this;
  }

  synchronized Script nextScript() {
    return scripts.get(Math.min(timesCalled++, scripts.size() - 1));
  }

  boolean isExactly(List<String> argv) {
    return argv.get(0).equals(program) && argv.subList(1, argv.size()).equals(args);
  }

  boolean takesAnyArgumentsOf(String name) {
    String fileName = name.substring(Math.max(name.lastIndexOf('/'), name.lastIndexOf('\\')) + 1);
    return args == null && (name.equals(program) || fileName.equals(program));
  }

  /** Names the command that it stands for. */
  @Override
  public String toString() {
    return args == null ? program + " with any arguments" : program + " " + args;
  }
}
