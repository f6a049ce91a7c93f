package dev.safeexec;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.safeexec.command.Child;
import dev.safeexec.command.Command;
import dev.safeexec.command.EngineInfo;
import dev.safeexec.command.Result;
import dev.safeexec.command.RunException;
import dev.safeexec.command.StartException;
import dev.safeexec.fork.Fork;
import dev.safeexec.fork.ForkMain;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Runs programs with the default settings. Every method acts at once; use {@link Command} for
 * anything more.
 *
 * <pre>{@code
 * String head = Exec.file("git", "rev-parse", "HEAD").stdout().trimmed();
 * Exec.spawn("git", "ls-files").stdout().lines().forEach(System.out::println);
 * }</pre>
 */
public final class Exec {
  private Exec() {}

  /**
   * Runs a program without a shell, waits for it, and returns up to 1 MiB of each stream.
   *
   * @throws StartException if it cannot start
   * @throws RunException if it fails, which an exit code other than 0 does
   */
  @CanIgnoreReturnValue
  public static Result file(String program, String... args) {
    return Command.of(program, args).run();
  }

  /** As {@link #file(String, String...)}. */
  @CanIgnoreReturnValue
  public static Result file(String program, List<String> args) {
    return Command.of(program, args).run();
  }

  /**
   * Starts a program without a shell, and returns it with its output live.
   *
   * @throws StartException if it cannot start
   */
  @CanIgnoreReturnValue
  public static Child spawn(String program, String... args) {
    return Command.of(program, args).spawn();
  }

  /** As {@link #spawn(String, String...)}. */
  @CanIgnoreReturnValue
  public static Child spawn(String program, List<String> args) {
    return Command.of(program, args).spawn();
  }

  /**
   * Starts a class in a new JVM, with a typed channel to it. {@link Fork#of} has the settings.
   *
   * @throws StartException if the JVM cannot start
   */
  public static <I extends @Nullable Object, O extends @Nullable Object> Fork<I, O> fork(
      Class<? extends ForkMain<I, O>> main) {
    return Fork.of(main).start();
  }

  /** Describes the engine in use: its name, its guarantees, and why it was chosen. */
  public static EngineInfo engine() {
    return EngineInfo.current();
  }
}
