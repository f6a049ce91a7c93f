package dev.safeexec.command;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import com.google.errorprone.annotations.CheckReturnValue;
import dev.safeexec.internal.os.Engine;
import dev.safeexec.internal.os.OsString;
import dev.safeexec.internal.run.settings.Chain;
import dev.safeexec.internal.run.settings.Setting;
import dev.safeexec.internal.run.settings.Variable;
import dev.safeexec.lint.ShellScript;
import dev.safeexec.sandbox.Limits;
import dev.safeexec.sandbox.Sandbox;
import dev.safeexec.validate.ArgumentRejectedException;
import dev.safeexec.validate.Policy;
import dev.safeexec.validate.Validator;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.StringJoiner;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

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
public final class Command extends CommandSettings {
  final List<RunListener> listeners;

  /** Chooses an engine in place of the real one. Only the fakes set it. */
  final @Nullable Function<Command, @Nullable Engine> engine;

  private Command(
      List<CommandStage> stages,
      List<RunListener> listeners,
      @Nullable Function<Command, @Nullable Engine> engine) {
    super(stages);
    this.listeners = listeners;
    this.engine = engine;
  }

  private Command(OsString program) {
    this(List.of(new CommandStage(program)), List.of(), null);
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
    return new Command(Checks.program(program)).args(args);
  }

  /** Describes the program in a file. */
  public static Command of(Path program, String... args) {
    return new Command(OsString.of(Checks.path(program)))
        .withLast(Setting.HAS_RELATIVE_PATH, !program.isAbsolute())
        .args(args);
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
    return new Command(OsString.of("/bin/sh"))
        .withLast(Setting.SHELL, true)
        .args("-c", script, "sh")
        .args(values);
  }

  /** Appends arguments. */
  public Command args(String... args) {
    return args(Arrays.asList(args));
  }

  /** Appends arguments. */
  public Command args(List<String> args) {
    return args.isEmpty()
        ? this
        : with(stages.size() - 1, last().plus(Setting.ARGUMENTS, checked(args)));
  }

  /**
   * Appends a file as an absolute path, which cannot be read as an option, in the name's exact
   * bytes. A relative path is refused together with {@link #directory}, where it is ambiguous.
   */
  public Command arg(Path path) {
    Command longer =
        with(
            stages.size() - 1,
            last().plus(Setting.ARGUMENTS, List.of(OsString.of(Checks.path(path)))));
    return path.isAbsolute() ? longer : longer.withLast(Setting.HAS_RELATIVE_PATH, true);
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
    List<OsString> value = checked(Arrays.asList(secret));
    return with(
        stages.size() - 1, last().plus(Setting.ARGUMENTS, value).plus(Setting.SECRETS, value));
  }

  /**
   * On Windows, passes arguments that a program which reads them in an ANSI code page could take
   * for quotes or separators. They are refused by default. Elsewhere it changes nothing.
   */
  public Command allowLossyArguments() {
    return withAll(Setting.LOSSY_ARGUMENTS, true);
  }

  /** Adds an allowlist that is checked just before each launch. Every policy added must agree. */
  public Command policy(Policy policy) {
    Objects.requireNonNull(policy, "policy");
    return withEach(stage -> stage.plus(policy));
  }

  /** Sets the working directory. The default is the JVM's. */
  public Command directory(Path directory) {
    return withAll(Setting.DIRECTORY, Checks.path(directory).toAbsolutePath());
  }

  /** Sets an environment variable. The others are inherited, byte for byte. */
  public Command env(String name, String value) {
    return env(Map.of(name, value));
  }

  /** Sets environment variables. */
  public Command env(Map<String, String> variables) {
    return plusAll(Setting.VARIABLES, Checks.variables(variables));
  }

  /** As {@link #env(String, String)}, and masks the value as {@link #secretArg} does. */
  public Command secretEnv(String name, String value) {
    return env(name, value).plusAll(Setting.SECRETS, List.of(OsString.of(value)));
  }

  /** Removes environment variables, whether inherited or set. */
  public Command withoutEnv(String... names) {
    List<Variable> removals = new ArrayList<>();
    for (String name : Checks.names(names)) {
      removals.add(new Variable(name, null));
    }
    return plusAll(Setting.VARIABLES, removals);
  }

  /** Inherits only the named variables. Those set by {@link #env} stay. */
  public Command cleanEnv(String... keep) {
    return withAll(Setting.KEPT_VARIABLES, Checks.names(keep));
  }

  /** Sets stdin. The default is the null device. */
  public Command stdin(Source source) {
    return with(0, stages.get(0).with(Setting.STDIN, source.input));
  }

  /** Sets where stdout goes. By default it is captured, or live after {@link #spawn}. */
  public Command stdout(Sink sink) {
    return withLast(Setting.STDOUT, sink.destinations);
  }

  /**
   * Sets where stderr goes. By default its last {@link #maxBuffer} bytes are kept, or it is live
   * after {@link #spawn}. {@link Sink#capture} makes more than that a failure.
   */
  public Command stderr(Sink sink) {
    return withLast(Setting.STDERR, sink.destinations).withLast(Setting.MERGE_STDERR, false);
  }

  /** Sends stderr wherever stdout goes, through the same pipe and so in order. */
  public Command mergeStderr() {
    return withLast(Setting.STDERR, null).withLast(Setting.MERGE_STDERR, true);
  }

  /** Sets the charset of text on the three streams. The default is UTF-8. */
  public Command charset(Charset charset) {
    return withAll(Setting.CHARSET, Objects.requireNonNull(charset, "charset"));
  }

  /**
   * Limits, in bytes and for each stream, what is captured, what is buffered for a live reader, and
   * the length of one line or record. The default is 1 MiB; a capture never exceeds 2 GiB.
   */
  public Command maxBuffer(long bytes) {
    return withAll(Setting.MAX_BUFFER, Checks.size(bytes, "maxBuffer"));
  }

  /** Stops the child after that long, even if nobody waits for it. There is none by default. */
  public Command timeout(Duration timeout) {
    return withAll(Setting.TIMEOUT, Checks.positive(timeout, "timeout"));
  }

  /**
   * Stops the child once it has written nothing for that long. Time for which a slow reader holds
   * it back does not count. Output for a file or the terminal then passes through the JVM, so that
   * it can be seen; what one stage of a pipeline writes to the next cannot be.
   */
  public Command idleTimeout(Duration timeout) {
    return withAll(Setting.IDLE_TIMEOUT, Checks.positive(timeout, "idleTimeout"));
  }

  /** Sets the time between SIGTERM and SIGKILL when the child is stopped. The default is 5 s. */
  public Command killGrace(Duration grace) {
    return withAll(Setting.KILL_GRACE, Checks.notNegative(grace, "killGrace"));
  }

  /**
   * Has a stop begin with the program's own request, to the child alone, in place of SIGTERM to the
   * tree. After {@code killGrace}, or once the child has exited, the rest of the tree is ended.
   */
  public Command stopBy(Stop request) {
    return withAll(Setting.STOP_REQUEST, request.request);
  }

  /** Says what becomes of the processes that the child leaves running when it exits by itself. */
  public Command leftovers(Leftovers leftovers) {
    return withAll(Setting.LEFTOVERS, leftovers.rule);
  }

  /**
   * Confines the child and all that it starts, none of which outlives the run. A second sandbox can
   * only narrow the first. Where the system cannot confine as asked, the start fails.
   */
  public Command sandbox(Sandbox sandbox) {
    Objects.requireNonNull(sandbox, "sandbox");
    return withEach(stage -> stage.plus(sandbox));
  }

  /**
   * Limits what each stage's process tree may use. Of two values for one limit, the lower holds.
   */
  public Command limits(Limits limits) {
    Objects.requireNonNull(limits, "limits");
    return withEach(stage -> stage.plus(limits));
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
    return withLast(Setting.OK_EXIT_CODES, accepted).withLast(Setting.ACCEPTS_SIGNALS, false);
  }

  /** Accepts every exit code. Death by a signal still fails, where the engine can tell. */
  public Command anyExitCode() {
    return withAll(Setting.OK_EXIT_CODES, Set.of()).withAll(Setting.ACCEPTS_SIGNALS, false);
  }

  /** Accepts every exit code, and death by a signal too. A timeout or a limit still fails. */
  public Command anyExit() {
    return anyExitCode().withAll(Setting.ACCEPTS_SIGNALS, true);
  }

  /** As {@link #terminal(int, int)}, with 80 columns and 24 rows. */
  public Command terminal() {
    return terminal(80, 24);
  }

  /**
   * Puts the child on a new pseudo-terminal. stdout and stderr arrive merged on stdout, with CRLF
   * line ends, and stdin is the keyboard. Where the engine has no terminals, the start fails.
   */
  public Command terminal(int columns, int rows) {
    return withAll(Setting.TERMINAL, Checks.terminalSize(columns, rows));
  }

  /**
   * Lets the child use the terminal, for an editor or a prompt. It stays in the JVM's process
   * group, and inherits each stream that is not set.
   */
  public Command interactive() {
    return withAll(Setting.INTERACTIVE, true);
  }

  /**
   * Lets the child outlive the JVM. It needs {@link #spawn}, and its streams must be files,
   * inherited, or the null device, which is the default. {@link Child#close} still stops it.
   */
  public Command detached() {
    return withAll(Setting.DETACHED, true);
  }

  /**
   * Spares the child while shutdown hooks run, so that one of them can use it. The linux engine
   * kills it once the JVM is gone; on the portable one, that hook must stop it.
   */
  public Command keepDuringShutdown() {
    return withAll(Setting.KEEP_DURING_SHUTDOWN, true);
  }

  /** Names the command's purpose in its {@link RunEvent}s, as a tag for metrics. */
  public Command label(String label) {
    return withAll(Setting.LABEL, Objects.requireNonNull(label, "label"));
  }

  /** Reports each run of this command to a listener, besides those already added. */
  public Command listener(RunListener listener) {
    Objects.requireNonNull(listener, "listener");
    return listeners.contains(listener)
        ? this
        : new Command(stages, CommandStage.append(listeners, listener), engine);
  }

  /**
   * Joins this command's stdout to the next one's stdin by an OS pipe. Any stage's failure fails
   * the whole, except SIGPIPE in a stage whose own reader had left. The shortest timeout of any
   * stage holds for all.
   *
   * @throws IllegalArgumentException if either of the two streams is already set
   */
  public Command pipeTo(Command next) {
    if (stdout().isPresent() || next.stdin().isPresent()) {
      throw new IllegalArgumentException(
          "pipeTo joins one command's stdout to the next one's stdin, so neither may be set.");
    }
    List<CommandStage> both = new ArrayList<>(stages);
    both.addAll(next.stages);
    Command joined = new Command(both, listeners, engine != null ? engine : next.engine);
    for (RunListener listener : next.listeners) {
      joined = joined.listener(listener);
    }
    return joined;
  }

  /** Returns each stage of a pipeline as a command of its own. A plain command has one. */
  public List<Command> stages() {
    return stages.stream().map(stage -> new Command(List.of(stage), listeners, engine)).toList();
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
    return Execution.run(this);
  }

  /**
   * Starts the command. The future fails with what {@link #run} would throw, except that a refused
   * value throws here. Cancelling it, or completing it by other means such as {@code orTimeout},
   * begins to stop the child and returns at once.
   */
  public CompletableFuture<Result> runAsync() {
    try {
      return Execution.runAsync(this);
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
    return Execution.spawn(this);
  }

  /** Names the programs, but no argument. */
  @Override
  public String toString() {
    StringJoiner names = new StringJoiner(" | ", "Command[", "]");
    for (CommandStage stage : stages) {
      names.add(stage.settings().cautiousName());
    }
    return names.toString();
  }

  private List<OsString> checked(List<String> args) {
    return Checks.arguments(args, 1 + last().settings().get(Setting.ARGUMENTS).size());
  }

  private Command with(int index, CommandStage stage) {
    List<CommandStage> changed = new ArrayList<>(stages);
    changed.set(index, stage);
    return new Command(changed, listeners, engine);
  }

  private <T> Command withLast(Setting<T> setting, @Nullable T value) {
    return with(stages.size() - 1, last().with(setting, value));
  }

  /** This and the next have no lambda, which would slow a new JVM's first command. */
  <T> Command withAll(Setting<T> setting, T value) {
    List<CommandStage> changed = new ArrayList<>(stages.size());
    for (CommandStage stage : stages) {
      changed.add(stage.with(setting, value));
    }
    return new Command(changed, listeners, engine);
  }

  private <T> Command plusAll(Setting<Chain<T>> setting, List<T> more) {
    List<CommandStage> changed = new ArrayList<>(stages.size());
    for (CommandStage stage : stages) {
      changed.add(stage.plus(setting, more));
    }
    return new Command(changed, listeners, engine);
  }

  private Command withEach(UnaryOperator<CommandStage> change) {
    return new Command(stages.stream().map(change).toList(), listeners, engine);
  }

  Command withEngine(Function<Command, @Nullable Engine> choice) {
    return new Command(stages, listeners, choice);
  }
}
