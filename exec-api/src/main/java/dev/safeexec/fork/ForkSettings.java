package dev.safeexec.fork;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.safeexec.command.Command;
import dev.safeexec.internal.ipc.jvm.JvmSettings;
import dev.safeexec.internal.ipc.link.QueueLimits;
import dev.safeexec.sandbox.Limits;
import dev.safeexec.sandbox.Sandbox;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * How to launch a JVM: the settings that the builders of forks, pools and clusters share. A builder
 * is not thread-safe, and may be started more than once.
 *
 * <p>By default the new JVM is this one's JDK, with this one's class path, module options, time
 * zone, locale, charset, line separator, home and temporary directories, and this library's own
 * properties. It inherits no agent, heap size, or other option, whether from the command line or
 * from {@code JAVA_TOOL_OPTIONS}, {@code JDK_JAVA_OPTIONS} or {@code _JAVA_OPTIONS}.
 *
 * @param <B> the builder's own type
 */
public abstract class ForkSettings<B extends ForkSettings<B>> {
  private static final long MIN_HEAP = 4L << 20;
  private static final long MAX_BYTES = 1L << 30;

  private final List<String> options = new ArrayList<>();
  private final List<String> args = new ArrayList<>();
  private final List<Path> addedClassPath = new ArrayList<>();
  private final List<UnaryOperator<Command>> adjustments = new ArrayList<>();
  private final List<Sandbox> sandboxes = new ArrayList<>();
  private @Nullable Limits resourceLimits;
  private @Nullable List<Path> classPath;
  private @Nullable Path javaHome;
  private QueueLimits limits = QueueLimits.DEFAULT;
  private Duration startTimeout = Duration.ofMinutes(1);

  /** For this library's builders. */
  protected ForkSettings() {}

  /** Sets the most heap, in bytes, as {@code -Xmx} does. The JVM's default is 1/4 of memory. */
  @CanIgnoreReturnValue
  public final B heap(long bytes) {
    return jvmOptions("-Xmx" + within("heap", bytes, MIN_HEAP, Long.MAX_VALUE));
  }

  /** Adds options for the JVM, such as {@code -Dmode=test}. They come last, so they prevail. */
  @CanIgnoreReturnValue
  public final B jvmOptions(String... options) {
    return jvmOptions(List.of(options));
  }

  /** Adds options for the JVM. One that takes a value is written {@code --name=value}. */
  @CanIgnoreReturnValue
  public final B jvmOptions(List<String> options) {
    for (String option : options) {
      if (!option.startsWith("-") || option.indexOf('\0') >= 0) {
        throw new IllegalArgumentException(
            "A JVM option must start with '-' and hold no NUL. Join an option to its value, as in"
                + " --add-opens=java.base/java.lang=ALL-UNNAMED, and pass arguments with args.");
      }
    }
    this.options.addAll(options);
    return self();
  }

  /** Adds arguments for {@link Channel#args}. They arrive exactly, and {@code ps} shows none. */
  @CanIgnoreReturnValue
  public final B args(String... args) {
    return args(List.of(args));
  }

  /** Adds arguments for {@link Channel#args}. */
  @CanIgnoreReturnValue
  public final B args(List<String> args) {
    this.args.addAll(List.copyOf(args));
    return self();
  }

  /** Uses these jars and directories, and this library's jar, in place of the inherited paths. */
  @CanIgnoreReturnValue
  public final B classPath(Path... entries) {
    return classPath(List.of(entries));
  }

  /** Uses these jars and directories, and this library's jar, in place of the inherited paths. */
  @CanIgnoreReturnValue
  public final B classPath(List<Path> entries) {
    classPath = List.copyOf(entries);
    return self();
  }

  /** Adds jars and directories after the rest of the class path. */
  @CanIgnoreReturnValue
  public final B addClassPath(Path... entries) {
    addedClassPath.addAll(List.of(entries));
    return self();
  }

  /** Runs {@code bin/java} of another JDK, which must be version 17 or later. */
  @CanIgnoreReturnValue
  public final B javaHome(Path home) {
    javaHome = home.toAbsolutePath();
    return self();
  }

  /**
   * Adjusts the command that starts the JVM: its directory, environment, streams, timeout or grace.
   * Adjustments apply in order, at each launch. Without one, stdin is the null device, and stdout
   * and stderr are relayed through {@link System#out} and {@link System#err}.
   */
  @CanIgnoreReturnValue
  public final B command(UnaryOperator<Command> adjustment) {
    adjustments.add(Objects.requireNonNull(adjustment));
    return self();
  }

  /**
   * Confines the JVM and all that it starts, as {@link Command#sandbox} does. It may also read its
   * JDK and its class path, and has a private temporary directory. This JVM then treats all that it
   * sends as untrusted.
   *
   * <p>Its stdin carries the messages, so its command can have no other. A second sandbox can only
   * narrow the first.
   */
  @CanIgnoreReturnValue
  public final B sandbox(Sandbox sandbox) {
    sandboxes.add(Objects.requireNonNull(sandbox));
    return self();
  }

  /**
   * Limits what each JVM and all that it starts may use in its life, as {@link Command#limits}
   * does. Unless {@link #heap} is set, the heap is sized for a machine with the limit's memory. Of
   * two limits, the tighter holds.
   */
  @CanIgnoreReturnValue
  public final B limits(Limits limits) {
    resourceLimits =
        resourceLimits == null ? Objects.requireNonNull(limits) : resourceLimits.and(limits);
    return self();
  }

  /** Sets how long a JVM may take to become ready before it is stopped. The default is 1 minute. */
  @CanIgnoreReturnValue
  public final B startTimeout(Duration timeout) {
    startTimeout = positive("startTimeout", timeout);
    return self();
  }

  /** Sets the size of the largest encoded message. The default is 64 MiB, and the most 1 GiB. */
  @CanIgnoreReturnValue
  public final B maxMessageSize(long bytes) {
    int size = (int) within("maxMessageSize", bytes, 1, MAX_BYTES);
    limits = new QueueLimits(size, limits.queuedMessages(), limits.queuedBytes());
    return self();
  }

  /** Sets how many messages or tasks may wait before their sender does. The default is 1,024. */
  @CanIgnoreReturnValue
  public final B queueCapacity(int count) {
    within("queueCapacity", count, 1, Integer.MAX_VALUE);
    limits = new QueueLimits(limits.messageBytes(), count, limits.queuedBytes());
    return self();
  }

  /**
   * Sets how many encoded bytes may wait before their sender does. The default is 64 MiB, and the
   * most 1 GiB. An empty queue takes any one message.
   */
  @CanIgnoreReturnValue
  public final B maxQueuedBytes(long bytes) {
    int size = (int) within("maxQueuedBytes", bytes, 1, MAX_BYTES);
    limits = new QueueLimits(limits.messageBytes(), limits.queuedMessages(), size);
    return self();
  }

  /** Returns a copy of the settings as they stand. */
  final JvmSettings snapshot() {
    return new JvmSettings(
        javaHome,
        List.copyOf(options),
        List.copyOf(args),
        classPath,
        List.copyOf(addedClassPath),
        List.copyOf(adjustments),
        limits,
        startTimeout,
        List.copyOf(sandboxes),
        resourceLimits);
  }

  /** For this library's builders: returns the value, or refuses one outside the range. */
  protected static long within(String setting, long value, long least, long most) {
    if (value < least || value > most) {
      String bound = value < least ? "at least " + least : "at most " + most;
      throw new IllegalArgumentException(setting + " must be " + bound + ", not " + value + ".");
    }
    return value;
  }

  /** For this library's builders: returns the duration, or refuses one that is zero or less. */
  protected static Duration positive(String setting, Duration value) {
    if (value.isNegative() || value.isZero()) {
      throw new IllegalArgumentException(setting + " must be positive, not " + value + ".");
    }
    return value;
  }

  @SuppressWarnings("unchecked")
  private B self() {
    return (B) this;
  }
}
