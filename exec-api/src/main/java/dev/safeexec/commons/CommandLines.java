package dev.safeexec.commons;

import dev.safeexec.command.Command;
import dev.safeexec.validate.ArgumentRejectedException;
import java.io.File;
import java.lang.reflect.Field;
import java.lang.reflect.InaccessibleObjectException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.commons.exec.CommandLine;
import org.jspecify.annotations.Nullable;

/** Says in a {@link Command} what commons-exec says in a command line and an executor. */
final class CommandLines {
  private CommandLines() {}

  static Command command(
      CommandLine line,
      @Nullable Map<String, String> environment,
      @Nullable Path directory,
      int @Nullable [] exitValues) {
    String program = line.getExecutable();
    if (directory != null && program.indexOf(File.separatorChar) >= 0) {
      // The JDK on Unix looks for ./gradlew in the child's directory, and callers rely on it.
      File file = new File(program);
      program =
          file.isAbsolute() ? program : new File(directory.toFile(), program).getAbsolutePath();
    }
    Command command = Command.of(program, arguments(line));
    if (directory != null) {
      command = command.directory(directory);
    }
    if (environment != null) {
      command = replaceEnvironment(command, environment);
    }
    if (exitValues == null) {
      return command.anyExitCode();
    }
    return exitValues.length == 0 ? command : command.okExitCodes(exitValues);
  }

  /** Unchanged variables are inherited, since {@code getenv} may not have spelled their bytes. */
  private static Command replaceEnvironment(Command command, Map<String, String> environment) {
    List<String> inherited = new ArrayList<>();
    Map<String, String> changed = new LinkedHashMap<>();
    for (Map.Entry<String, String> variable : environment.entrySet()) {
      String name = Objects.toString(variable.getKey(), "");
      String value = Objects.toString(variable.getValue(), "");
      if (!value.equals(System.getenv(name))) {
        changed.put(name, value);
      } else if (!name.startsWith("=")) {
        // Those that do are where cmd.exe keeps each drive's directory.
        inherited.add(name);
      }
    }
    return command.cleanEnv(inherited.toArray(new String[0])).env(changed);
  }

  /** Returns the arguments without the quotes that the command line added. */
  static List<String> arguments(CommandLine line) {
    String[] arguments = line.getArguments();
    for (int i = 0; i < arguments.length; i++) {
      if (looksQuoted(arguments[i]) && handlesQuoting(line, i)) {
        arguments[i] = arguments[i].substring(1, arguments[i].length() - 1);
      }
    }
    return Arrays.asList(arguments);
  }

  /** Tells whether commons-exec's quoting can produce this text. */
  private static boolean looksQuoted(String argument) {
    int last = argument.length() - 1;
    if (last < 2 || argument.indexOf(argument.charAt(0), 1) != last) {
      return false;
    }
    return argument.charAt(0) == '\''
        ? argument.contains("\"")
        : argument.charAt(0) == '"' && (argument.contains(" ") || argument.contains("'"));
  }

  /** Nothing public tells added quotes from the caller's own, and a guess would corrupt one. */
  private static boolean handlesQuoting(CommandLine line, int index) {
    try {
      Object argument = ((List<?>) field(CommandLine.class, "arguments", line)).get(index);
      return (Boolean) field(argument.getClass(), "handleQuoting", argument);
    } catch (ReflectiveOperationException | InaccessibleObjectException e) {
      Module self = CommandLines.class.getModule();
      ArgumentRejectedException refusal =
          new ArgumentRejectedException(
              "Argument "
                  + (index + 1)
                  + " is in quotes, and commons-exec does not show whether it added them. Add it with addArgument(value, false), or run java with --add-opens org.apache.commons.exec/org.apache.commons.exec="
                  + (self.isNamed() ? self.getName() : "ALL-UNNAMED")
                  + ".");
      refusal.initCause(e);
      throw refusal;
    }
  }

  private static Object field(Class<?> type, String name, Object owner)
      throws ReflectiveOperationException {
    Field field = type.getDeclaredField(name);
    field.setAccessible(true);
    return field.get(owner);
  }
}
