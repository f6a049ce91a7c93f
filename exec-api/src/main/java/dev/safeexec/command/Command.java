package dev.safeexec.command;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import com.google.errorprone.annotations.CheckReturnValue;
import dev.safeexec.internal.os.OsString;
import dev.safeexec.internal.run.Launch;
import dev.safeexec.internal.run.Mode;
import dev.safeexec.lint.ShellScript;
import dev.safeexec.validate.ArgumentRejectedException;
import dev.safeexec.validate.Policy;
import dev.safeexec.validate.Validator;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/**
 * A program to run, with its arguments and settings. It is immutable, reusable and thread-safe:
 * each setting returns a new command, and nothing starts until {@link #run}, {@link #runAsync} or
 * {@link #spawn}.
 *
 * <p>No shell is involved, and nothing is quoted, trimmed or split. Each argument arrives as its
 * UTF-8 bytes, or is refused with an {@link ArgumentRejectedException}.
 *
 * <p>On a {@linkplain #pipeTo pipeline}, {@code stdin} applies to the first stage; arguments,
 * {@code stdout}, {@code stderr}, {@code mergeStderr} and {@code okExitCodes} to the last; and
 * every other setting to all.
 */
@CheckReturnValue
public final class Command {
  private final Draft stages;

  private Command(Draft stages) {
    this.stages = stages;
  }

  /**
   * Describes a program. A name without a slash is looked up, at each run, in the absolute entries
   * of the child's PATH.
   */
  public static Command of(String program, String... args) {
    return of(program, Arrays.asList(args));
  }

  /** As {@link #of(String, String...)}. */
  public static Command of(String program, List<String> args) {
    return new Command(new Draft(Checks.program(program))).args(args);
  }

  /** Describes the program in a file. */
  public static Command of(Path program, String... args) {
    Draft draft = new Draft(OsString.of(Checks.path(program)));
    draft.last().hasRelativePath = !program.isAbsolute();
    return new Command(draft).args(args);
  }

  /** Describes a whole argv, of which the first element is the program. */
  public static Command of(List<String> argv) {
    if (argv.isEmpty()) {
      throw new ArgumentRejectedException("The argv is empty. Its first element is the program.");
    }
    return of(argv.get(0), argv.subList(1, argv.size()));
  }

  /**
   * Describes a constant script for {@code /bin/sh}, which gets the values as {@code "$1"}, {@code
   * "$2"} and so on. It cannot be run on Windows.
   */
  public static Command shell(@ShellScript String script, String... values) {
    Draft draft = new Draft(OsString.of("/bin/sh"));
    draft.last().shell = true;
    return new Command(draft).args("-c", script, "sh").args(values);
  }

  /** Appends arguments. */
  public Command args(String... args) {
    return args(Arrays.asList(args));
  }

  /** Appends arguments. */
  public Command args(List<String> args) {
    if (args.isEmpty()) {
      return this;
    }
    Draft draft = stages.copy();
    draft.append(Checks.arguments(args, draft.last().argv.size()));
    return new Command(draft);
  }

  /**
   * Appends a file as an absolute path, which cannot be read as an option, in the name's exact
   * bytes. A relative path is refused together with {@link #directory}, where it is ambiguous.
   */
  public Command arg(Path path) {
    Draft draft = stages.copy();
    draft.append(List.of(OsString.of(Checks.path(path))));
    draft.last().hasRelativePath |= !path.isAbsolute();
    return new Command(draft);
  }

  /**
   * Appends what the validator returns for a value.
   *
   * @throws ArgumentRejectedException if the validator refuses it
   */
  public Command arg(String value, Validator validator) {
    return args(validator.check(value));
  }

  /**
   * Appends an argument that is masked if the program repeats it in the stderr that an exception
   * quotes. Other local users can still see a running program's arguments.
   */
  public Command secretArg(String secret) {
    Draft draft = stages.copy();
    draft.appendSecret(Checks.arguments(Arrays.asList(secret), draft.last().argv.size()));
    return new Command(draft);
  }

  /** Adds an allowlist that is checked just before each launch. Every policy added must agree. */
  public Command policy(Policy policy) {
    Draft draft = stages.copy();
    draft.addPolicy(Objects.requireNonNull(policy, "policy"));
    return new Command(draft);
  }

  /** Sets the working directory. The default is the JVM's. */
  public Command directory(Path directory) {
    Path absolute = Checks.path(directory).toAbsolutePath();
    Draft draft = stages.copy();
    for (Launch stage : draft.all()) {
      stage.directory = absolute;
    }
    return new Command(draft);
  }

  /** Sets an environment variable. The others are inherited, byte for byte. */
  public Command env(String name, String value) {
    return env(Map.of(name, value));
  }

  /** Sets environment variables. */
  public Command env(Map<String, String> variables) {
    Draft draft = stages.copy();
    draft.putVariables(Checks.variables(variables));
    return new Command(draft);
  }

  /** Removes environment variables, whether inherited or set. */
  public Command withoutEnv(String... names) {
    Draft draft = stages.copy();
    draft.removeVariables(Checks.names(names));
    return new Command(draft);
  }

  /** Inherits only the named variables. Those set by {@link #env} stay. */
  public Command cleanEnv(String... keep) {
    Set<String> kept = Checks.names(keep);
    Draft draft = stages.copy();
    for (Launch stage : draft.all()) {
      stage.keptVariables = kept;
    }
    return new Command(draft);
  }

  /** Sets stdin. The default is the null device. */
  public Command stdin(Source source) {
    Draft draft = stages.copy();
    draft.all().get(0).stdin = source.input;
    return new Command(draft);
  }

  /** Sets where stdout goes. By default it is captured, or live after {@link #spawn}. */
  public Command stdout(Sink sink) {
    Draft draft = stages.copy();
    draft.last().stdout = sink.destinations;
    return new Command(draft);
  }

  /**
   * Sets where stderr goes. By default its last {@link #maxBuffer} bytes are kept, or it is live
   * after {@link #spawn}. {@link Sink#capture} makes more than that a failure.
   */
  public Command stderr(Sink sink) {
    Draft draft = stages.copy();
    draft.last().stderr = sink.destinations;
    draft.last().mergeStderr = false;
    return new Command(draft);
  }

  /** Sends stderr wherever stdout goes, through the same pipe and so in order. */
  public Command mergeStderr() {
    Draft draft = stages.copy();
    draft.last().stderr = null;
    draft.last().mergeStderr = true;
    return new Command(draft);
  }

  /** Sets the charset of text on the three streams. The default is UTF-8. */
  public Command charset(Charset charset) {
    Draft draft = stages.copy();
    for (Launch stage : draft.all()) {
      stage.charset = Objects.requireNonNull(charset, "charset");
    }
    return new Command(draft);
  }

  /**
   * Limits, in bytes and for each stream, what is captured, what is buffered for a live reader, and
   * the length of one line or record. The default is 1 MiB; a capture never exceeds 2 GiB.
   */
  public Command maxBuffer(long bytes) {
    if (bytes < 0) {
      throw new IllegalArgumentException("maxBuffer must not be negative, but is " + bytes + ".");
    }
    Draft draft = stages.copy();
    for (Launch stage : draft.all()) {
      stage.maxBuffer = bytes;
    }
    return new Command(draft);
  }

  /** Stops the child after that long, even if nobody waits for it. There is none by default. */
  public Command timeout(Duration timeout) {
    Draft draft = stages.copy();
    for (Launch stage : draft.all()) {
      stage.timeout = Checks.positive(timeout, "timeout");
    }
    return new Command(draft);
  }

  /**
   * Stops the child once it has written nothing for that long. Time for which a slow reader holds
   * it back does not count. Output for a file or the terminal then passes through the JVM, so that
   * it can be seen; what one stage of a pipeline writes to the next cannot be.
   */
  public Command idleTimeout(Duration timeout) {
    Draft draft = stages.copy();
    for (Launch stage : draft.all()) {
      stage.idleTimeout = Checks.positive(timeout, "idleTimeout");
    }
    return new Command(draft);
  }

  /** Sets the time between SIGTERM and SIGKILL when the child is stopped. The default is 5 s. */
  public Command killGrace(Duration grace) {
    Draft draft = stages.copy();
    for (Launch stage : draft.all()) {
      stage.killGrace = Checks.notNegative(grace, "killGrace");
    }
    return new Command(draft);
  }

  /** Accepts exactly these exit codes, in place of 0. */
  public Command okExitCodes(int... codes) {
    if (codes.length == 0) {
      throw new IllegalArgumentException("okExitCodes needs at least one code.");
    }
    Set<Integer> accepted = new HashSet<>();
    for (int code : codes) {
      accepted.add(code);
    }
    Draft draft = stages.copy();
    draft.last().okExitCodes = accepted;
    return new Command(draft);
  }

  /** Accepts every exit code. Death by a signal still fails, where the engine can tell. */
  public Command anyExitCode() {
    Draft draft = stages.copy();
    for (Launch stage : draft.all()) {
      stage.okExitCodes = null;
    }
    return new Command(draft);
  }

  /**
   * Lets the child use the terminal, for an editor or a prompt. It stays in the JVM's process
   * group, and inherits each stream that is not set. Stopping it reaches only the descendants that
   * are still linked to it.
   */
  public Command interactive() {
    Draft draft = stages.copy();
    for (Launch stage : draft.all()) {
      stage.interactive = true;
    }
    return new Command(draft);
  }

  /**
   * Lets the child outlive the JVM. It needs {@link #spawn}, and its streams must be files,
   * inherited, or the null device, which is the default. {@link Child#close} still stops it.
   */
  public Command detached() {
    Draft draft = stages.copy();
    for (Launch stage : draft.all()) {
      stage.detached = true;
    }
    return new Command(draft);
  }

  /**
   * Spares the child while shutdown hooks run, so that one of them can use it. The linux engine
   * kills it once the JVM is gone; on the portable one, that hook must stop it.
   */
  public Command keepDuringShutdown() {
    Draft draft = stages.copy();
    for (Launch stage : draft.all()) {
      stage.keepDuringShutdown = true;
    }
    return new Command(draft);
  }

  /** Reports each run of this command to a listener, besides those already added. */
  public Command listener(RunListener listener) {
    Draft draft = stages.copy();
    draft.addListener(Objects.requireNonNull(listener, "listener"));
    return new Command(draft);
  }

  /**
   * Joins this command's stdout to the next one's stdin by an OS pipe. Any stage's failure fails
   * the whole, except SIGPIPE in a stage whose reader had all that it wanted. The shortest timeout
   * of any stage holds for all.
   *
   * @throws IllegalArgumentException if either of the two streams is already set
   */
  public Command pipeTo(Command next) {
    return new Command(stages.pipeTo(next.stages));
  }

  /** Returns the program and its arguments, secrets included; for a pipeline, the last stage's. */
  public List<String> argv() {
    return Draft.texts(stages.last().argv);
  }

  /**
   * Runs the command and waits for it. An interrupt stops it and keeps the thread's flag.
   *
   * @throws ArgumentRejectedException if a value is refused; nothing has started
   * @throws StartException if it cannot start
   * @throws RunException if it fails; it has then ended
   */
  @CanIgnoreReturnValue
  public Result run() {
    return Execution.run(stages);
  }

  /**
   * Starts the command. The future fails with what {@link #run} would throw, except that a refused
   * value throws here. Cancelling it stops the child and returns once that is dead; completing it
   * by other means, such as {@code orTimeout}, stops the child without waiting.
   */
  public CompletableFuture<Result> runAsync() {
    try {
      return RunFuture.owning(Execution.start(stages, Mode.ASYNC));
    } catch (StartException e) {
      return CompletableFuture.failedFuture(e);
    }
  }

  /**
   * Starts the command, and returns the running child.
   *
   * @throws ArgumentRejectedException if a value is refused; nothing has started
   * @throws StartException if it cannot start
   */
  @CanIgnoreReturnValue
  public Child spawn() {
    return new Child(Execution.start(stages, Mode.SPAWN));
  }

  /** Names the programs, but no argument. */
  @Override
  public String toString() {
    return "Command[" + stages + "]";
  }
}
