package dev.safeexec.internal.run.settings;

import static dev.safeexec.internal.base.Times.NEVER;
import static dev.safeexec.internal.base.Times.SECOND;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.safeexec.internal.base.Clock;
import dev.safeexec.internal.os.LimitsSpec;
import dev.safeexec.internal.os.OsString;
import dev.safeexec.internal.os.SandboxSpec;
import dev.safeexec.internal.os.TerminalSize;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The key of one value in {@link StageSettings}, with its default if it has one. */
public final class Setting<T> {
  /** The defaults by index. It is complete once the constants below are. */
  private static final List<@Nullable Object> DEFAULTS = new ArrayList<>();

  /** The program's name or path. */
  public static final Setting<OsString> PROGRAM = new Setting<>(null);

  public static final Setting<Chain<OsString>> ARGUMENTS = new Setting<>(Chain.of(List.of()));

  /** Values to mask in messages. */
  public static final Setting<Chain<OsString>> SECRETS = new Setting<>(Chain.of(List.of()));

  public static final Setting<Boolean> SHELL = new Setting<>(false);
  public static final Setting<Boolean> HAS_RELATIVE_PATH = new Setting<>(false);
  public static final Setting<Boolean> LOSSY_ARGUMENTS = new Setting<>(false);
  public static final Setting<Path> DIRECTORY = new Setting<>(null);

  /** The only inherited variables to pass on. Unset, all are. */
  public static final Setting<Set<String>> KEPT_VARIABLES = new Setting<>(null);

  public static final Setting<Chain<Variable>> VARIABLES = new Setting<>(Chain.of(List.of()));

  // The defaults of the three streams depend on how the command is run.
  public static final Setting<Input> STDIN = new Setting<>(null);
  public static final Setting<List<Destination>> STDOUT = new Setting<>(null);
  public static final Setting<List<Destination>> STDERR = new Setting<>(null);

  public static final Setting<Boolean> MERGE_STDERR = new Setting<>(false);
  public static final Setting<Charset> CHARSET = new Setting<>(UTF_8);
  public static final Setting<Long> MAX_BUFFER = new Setting<>(1L << 20);
  public static final Setting<Long> TIMEOUT = new Setting<>(NEVER);
  public static final Setting<Long> IDLE_TIMEOUT = new Setting<>(NEVER);
  public static final Setting<Long> KILL_GRACE = new Setting<>(5 * SECOND);
  public static final Setting<StopRequest> STOP_REQUEST = new Setting<>(null);

  /** Unset, it is {@link LeftoverRule#SPARE}, or what a sandbox implies. */
  public static final Setting<LeftoverRule> LEFTOVERS = new Setting<>(null);

  /** The empty set accepts every code. */
  public static final Setting<Set<Integer>> OK_EXIT_CODES = new Setting<>(Set.of(0));

  public static final Setting<Boolean> ACCEPTS_SIGNALS = new Setting<>(false);
  public static final Setting<Boolean> INTERACTIVE = new Setting<>(false);
  public static final Setting<Boolean> DETACHED = new Setting<>(false);
  public static final Setting<Boolean> KEEP_DURING_SHUTDOWN = new Setting<>(false);
  public static final Setting<TerminalSize> TERMINAL = new Setting<>(null);
  public static final Setting<SandboxSpec> SANDBOX = new Setting<>(null);
  public static final Setting<LimitsSpec> LIMITS = new Setting<>(null);
  public static final Setting<String> LABEL = new Setting<>("");
  public static final Setting<Clock> CLOCK = new Setting<>(Clock.system());

  final int index = DEFAULTS.size();

  private Setting(@Nullable T defaultValue) {
    DEFAULTS.add(defaultValue);
  }

  static @Nullable Object[] defaults() {
    return DEFAULTS.toArray();
  }
}
