package dev.safeexec.internal.os.windows;

import static dev.safeexec.internal.os.windows.WindowsCommandLine.escapeQuotes;
import static dev.safeexec.internal.os.windows.WindowsCommandLine.hasBlank;
import static dev.safeexec.internal.os.windows.WindowsCommandLine.isQuoted;

import dev.safeexec.internal.os.LaunchException;
import dev.safeexec.internal.os.ProcessSpec;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Gets a {@link WindowsCommandLine} through {@code ProcessBuilder}, which takes no finished line
 * but quotes each word in one of two ways. It chooses at each start, from a property that anybody
 * may change. In both it copies a word that is in quotes and has none inside.
 */
public enum JdkQuoting {
  /** The default: adds quotes around blanks, and escapes nothing. */
  LEGACY,
  /** Escapes quotes, but takes those at both ends of a word for the caller's quoting. */
  STRICT;

  /** Returns the command for {@code ProcessBuilder}, in the mode that the JDK is in now. */
  public static List<String> command(ProcessSpec spec) throws LaunchException {
    String property = System.getProperty("jdk.lang.Process.allowAmbiguousCommands");
    return of(property).command(WindowsCommandLine.of(spec), WindowsCommandLine.arguments(spec));
  }

  static JdkQuoting of(@Nullable String allowAmbiguousCommands) {
    return "false".equalsIgnoreCase(allowAmbiguousCommands) ? STRICT : LEGACY;
  }

  List<String> command(WindowsCommandLine line, List<String> arguments) throws LaunchException {
    List<String> command = new ArrayList<>(List.of(line.application()));
    boolean escapes =
        this == STRICT && WindowsProgram.require(line.application()) == WindowsProgram.EXE;
    for (int i = 0; i < line.words().size(); i++) {
      String word = line.words().get(i);
      if (!line.forCmd()) {
        command.add(forProgram(arguments.get(i), word, i + 1, escapes));
      } else if (this == LEGACY || unquoted(word).indexOf('"') < 0) {
        command.add(word);
      } else {
        throw inexact(i + 1, "holds a quote");
      }
    }
    return command;
  }

  private String forProgram(String value, String word, int index, boolean escapes)
      throws LaunchException {
    if (this == LEGACY) {
      // The JDK adds the outer quotes itself around a blank.
      return hasBlank(value) ? escapeQuotes(value) : word;
    }
    if (value.indexOf('"') >= 0) {
      if (!escapes || isQuoted(value)) {
        throw inexact(index, escapes ? "starts and ends with a quote" : "holds a quote");
      }
      return value;
    }
    if (!value.endsWith("\\") || (word.equals(value) && !holdsAny(value, "<>&|^"))) {
      return word;
    }
    if (!escapes || (!hasBlank(value) && holdsAny(value, "*?"))) {
      throw inexact(index, "needs quotes and ends in a backslash");
    }
    return value;
  }

  private static String unquoted(String word) {
    return isQuoted(word) ? word.substring(1, word.length() - 1) : word;
  }

  private static boolean holdsAny(String value, String characters) {
    for (int i = 0; i < characters.length(); i++) {
      if (value.indexOf(characters.charAt(i)) >= 0) {
        return true;
      }
    }
    return false;
  }

  private static LaunchException inexact(int index, String reason) {
    return LaunchException.refused(
        "argument "
            + index
            + " "
            + reason
            + ", which the JDK would alter under this setting of jdk.lang.Process.allowAmbiguousCommands. Pass the value in a file or on stdin.");
  }
}
