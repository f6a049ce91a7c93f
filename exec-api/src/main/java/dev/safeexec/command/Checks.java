package dev.safeexec.command;

import dev.safeexec.internal.base.MessageText;
import dev.safeexec.internal.base.Times;
import dev.safeexec.internal.os.OsString;
import dev.safeexec.internal.os.TerminalSize;
import dev.safeexec.internal.run.settings.Variable;
import dev.safeexec.validate.ArgumentRejectedException;
import java.nio.file.FileSystems;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Refuses settings that could not take effect exactly as given. */
final class Checks {
  private Checks() {}

  static OsString program(String program) {
    if (program.isBlank()) {
      throw new ArgumentRejectedException("The program's name is empty.");
    }
    String flaw = flaw(program);
    if (flaw != null) {
      throw new ArgumentRejectedException("The program's name" + flaw);
    }
    return OsString.of(program);
  }

  static List<OsString> arguments(List<String> args, int firstIndex) {
    List<OsString> words = new ArrayList<>(args.size());
    for (String arg : args) {
      int index = firstIndex + words.size();
      if (arg == null) {
        throw new NullPointerException("Argument " + index + " is null.");
      }
      String flaw = flaw(arg);
      if (flaw != null) {
        throw new ArgumentRejectedException("Argument " + index + flaw);
      }
      words.add(OsString.of(arg));
    }
    return words;
  }

  static List<Variable> variables(Map<String, String> variables) {
    List<Variable> words = new ArrayList<>();
    for (Map.Entry<String, String> variable : variables.entrySet()) {
      String name = name(variable.getKey());
      String flaw = flaw(variable.getValue());
      if (flaw != null) {
        throw new ArgumentRejectedException("The value of " + MessageText.escape(name) + flaw);
      }
      words.add(new Variable(name, OsString.of(variable.getValue())));
    }
    return words;
  }

  static Set<String> names(String... names) {
    Set<String> checked = new HashSet<>();
    for (String name : names) {
      checked.add(name(name));
    }
    return checked;
  }

  private static String name(String name) {
    String flaw =
        name.isEmpty() ? " is empty." : name.contains("=") ? " contains '='." : flaw(name);
    if (flaw != null) {
      throw new ArgumentRejectedException("The name of an environment variable" + flaw);
    }
    return name;
  }

  /** Returns the end of a sentence about why the OS cannot carry the text, or null if it can. */
  private static @Nullable String flaw(String text) {
    int nul = text.indexOf(0);
    if (nul >= 0) {
      return " has a NUL character at index " + nul + ", which would cut it short.";
    }
    int half = OsString.unpairedSurrogate(text);
    return half < 0
        ? null
        : " has an unpaired surrogate at index " + half + ", which has no encoding.";
  }

  static Path path(Path path) {
    if (!path.getFileSystem().equals(FileSystems.getDefault())) {
      throw new ArgumentRejectedException(
          "The path is not on the default file system, so another program cannot reach it.");
    }
    return path;
  }

  static long size(long bytes, String name) {
    if (bytes < 0) {
      throw new IllegalArgumentException(name + " must not be negative, but is " + bytes + ".");
    }
    return bytes;
  }

  static TerminalSize terminalSize(int columns, int rows) {
    if (Math.min(columns, rows) < 1 || Math.max(columns, rows) > Short.MAX_VALUE) {
      throw new IllegalArgumentException(
          "A terminal has 1 to 32767 columns and rows, not " + columns + " and " + rows + ".");
    }
    return new TerminalSize(columns, rows);
  }

  static long positive(Duration duration, String name) {
    if (duration.isZero()) {
      throw new IllegalArgumentException(name + " must be positive, but is zero.");
    }
    return notNegative(duration, name);
  }

  /** Returns nanoseconds, saturated. */
  static long notNegative(Duration duration, String name) {
    if (duration.isNegative()) {
      throw new IllegalArgumentException(name + " must not be negative, but is " + duration + ".");
    }
    return Times.nanos(duration);
  }
}
