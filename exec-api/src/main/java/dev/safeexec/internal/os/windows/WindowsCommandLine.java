package dev.safeexec.internal.os.windows;

import dev.safeexec.internal.os.LaunchException;
import dev.safeexec.internal.os.ProcessSpec;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/**
 * The one string that a Windows program gets in place of an argv, and splits again by itself. Each
 * argument arrives exactly in a batch file, and in a program that splits as the C runtime does, or
 * is refused. No message holds a value.
 *
 * @param application the file to start, which for a batch file is cmd.exe
 * @param words the arguments, each as it stands on the line
 * @param forCmd whether cmd.exe reads the words, which knows no backslash escapes
 */
record WindowsCommandLine(String application, List<String> words, boolean forCmd) {
  /** The limit of {@code CreateProcess}, less the closing NUL. */
  private static final int MAX_LINE = 32_766;

  private static final int MAX_CMD_LINE = 8_191;

  static WindowsCommandLine of(ProcessSpec spec) throws LaunchException {
    List<String> arguments = arguments(spec);
    String program = spec.program().toString();
    if (!spec.allowsLossyArguments() && !isCmd(program)) {
      BestFit.ofThisSystem().requireHarmless(arguments);
    }
    Path directory = spec.directory();
    return of(
        program,
        arguments,
        (directory != null ? directory : Path.of("")).toAbsolutePath().toString());
  }

  /** Takes the program as {@link WindowsLookup} found it, and the child's working directory. */
  static WindowsCommandLine of(String program, List<String> arguments, String directory)
      throws LaunchException {
    WindowsCommandLine line;
    if (WindowsProgram.require(program).isBatch()) {
      line =
          new WindowsCommandLine(
              WindowsProgram.ofSystem("cmd.exe"),
              BatchCall.words(program, arguments, directory),
              true);
    } else {
      boolean forCmd = isCmd(program);
      List<String> words = new ArrayList<>(arguments.size());
      for (String argument : arguments) {
        words.add(forCmd ? scriptWord(argument) : programWord(argument));
      }
      line = new WindowsCommandLine(program, words, forCmd);
    }
    int limit = line.forCmd ? MAX_CMD_LINE : MAX_LINE;
    if (line.text().length() > limit) {
      throw LaunchException.argumentsTooLong(
          "the command line is longer than the "
              + limit
              + " characters that Windows allows this program. Pass the data in a file or on stdin.");
    }
    return line;
  }

  /** Returns the arguments after the program, as the child should see them. */
  static List<String> arguments(ProcessSpec spec) {
    List<String> arguments = new ArrayList<>(spec.argv().size());
    for (int i = 1; i < spec.argv().size(); i++) {
      arguments.add(spec.argv().get(i).text());
    }
    return arguments;
  }

  /** Returns the whole line. */
  String text() {
    StringBuilder text = new StringBuilder().append('"').append(application).append('"');
    for (String word : words) {
      text.append(' ').append(word);
    }
    return text.toString();
  }

  private static boolean isCmd(String program) {
    return program.toLowerCase(Locale.ROOT).endsWith("\\cmd.exe");
  }

  /** Whoever names cmd.exe is writing a script, and the quotes in it are the script's own. */
  private static String scriptWord(String value) {
    return (value.isEmpty() || hasBlank(value)) && !isQuoted(value) ? '"' + value + '"' : value;
  }

  private static String programWord(String value) {
    if (!needsQuotes(value)) {
      return value;
    }
    // The backslashes before the closing quote are doubled like those before any other.
    String escaped = escapeQuotes(value + '"');
    return '"' + escaped.substring(0, escaped.length() - 2) + '"';
  }

  /**
   * Outside quotes, java.exe and MinGW's programs expand wildcards, and Cygwin's also read braces
   * and apostrophes. A code page turns the characters that it lacks into question marks.
   */
  private static boolean needsQuotes(String value) {
    for (int i = 0; i < value.length(); i++) {
      char c = value.charAt(i);
      if (c <= ' ' || c > '~' || "\"*?[{'".indexOf(c) >= 0) {
        return true;
      }
    }
    return value.isEmpty();
  }

  /** Puts a backslash before each quote, and doubles the backslashes that were already there. */
  static String escapeQuotes(String value) {
    StringBuilder escaped = new StringBuilder();
    int backslashes = 0;
    for (int i = 0; i < value.length(); i++) {
      char c = value.charAt(i);
      if (c == '"') {
        escaped.append("\\".repeat(backslashes + 1));
      }
      backslashes = c == '\\' ? backslashes + 1 : 0;
      escaped.append(c);
    }
    return escaped.toString();
  }

  static boolean hasBlank(String value) {
    return value.indexOf(' ') >= 0 || value.indexOf('\t') >= 0;
  }

  static boolean isQuoted(String value) {
    return value.length() > 1 && value.startsWith("\"") && value.endsWith("\"");
  }
}
