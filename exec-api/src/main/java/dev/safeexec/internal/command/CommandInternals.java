package dev.safeexec.internal.command;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.safeexec.command.Child;
import dev.safeexec.command.Command;
import dev.safeexec.command.Sink;
import dev.safeexec.internal.os.Engine;
import dev.safeexec.internal.run.Run;
import dev.safeexec.internal.run.outcome.Failure;
import dev.safeexec.internal.run.settings.Destination;
import dev.safeexec.internal.run.settings.Input;
import dev.safeexec.internal.run.settings.LeftoverRule;
import dev.safeexec.internal.run.settings.Setting;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What forks, pools, clusters, the bridge and the fakes need of commands, and users do not. Java
 * has no visibility between one package and the whole world, so this calls the package-private
 * methods of {@code command.Internals} by reflection.
 */
public final class CommandInternals {
  private static final Map<String, Method> METHODS = methods();

  private CommandInternals() {}

  /** Returns the run behind a child. */
  public static Run run(Child child) {
    return (Run) call("run", child);
  }

  /** Begins to stop a child's tree, and does not wait. */
  public static void beginStop(Child child) {
    run(child).requestStop(Failure.ON_REQUEST);
  }

  /** Begins to kill a child's tree, and does not wait. */
  public static void beginKill(Child child) {
    run(child).requestKill();
  }

  /** Quotes the last output of a command's child that has ended, fit for the end of a message. */
  public static String lastOutput(Command command, Child child) {
    return (String) call("lastOutput", command, child);
  }

  /** Returns the places that a sink stands for. */
  @SuppressWarnings("unchecked")
  public static List<Destination> destinations(Sink sink) {
    return (List<Destination>) call("destinations", sink);
  }

  /** Sets a value that {@link Command} has no method for, on every stage. */
  public static <T> Command with(Command command, Setting<T> setting, T value) {
    return (Command) call("with", command, setting, value);
  }

  /** Makes an open descriptor, which the caller keeps open, the stdin of each child. */
  public static Command withStdinDescriptor(Command command, int descriptor) {
    return with(command, Setting.STDIN, new Input.FromDescriptor(descriptor));
  }

  /** Has a supervised process's tree end with it, unless the command says otherwise. */
  public static Command asWorker(Command command) {
    return command.leftovers().isPresent()
        ? command
        : with(command, Setting.LEFTOVERS, LeftoverRule.STOP_WITH_WORKER);
  }

  /**
   * Has a command, and those made from it, ask a function for the engine of each run. The function
   * gets the command that is about to run, and returns null for the real engine.
   */
  public static Command withEngine(Command command, Function<Command, @Nullable Engine> choice) {
    return (Command) call("withEngine", command, choice);
  }

  /** The same for every command that has no choice of its own. Null undoes it. */
  public static void overrideEngine(@Nullable Function<Command, @Nullable Engine> choice) {
    call("overrideEngine", choice);
  }

  @CanIgnoreReturnValue
  private static Object call(String name, @Nullable Object... arguments) {
    try {
      return Objects.requireNonNull(METHODS.get(name)).invoke(null, arguments);
    } catch (InvocationTargetException e) {
      if (e.getCause() instanceof Error error) {
        throw error;
      }
      throw (RuntimeException) Objects.requireNonNull(e.getCause());
    } catch (IllegalAccessException e) {
      throw new LinkageError("command.Internals is in the same module.", e);
    }
  }

  private static Map<String, Method> methods() {
    Map<String, Method> methods = new HashMap<>();
    Class<?> type = Class.forName(Command.class.getModule(), "dev.safeexec.command.Internals");
    for (Method method : type.getDeclaredMethods()) {
      method.setAccessible(true);
      methods.put(method.getName(), method);
    }
    return methods;
  }
}
