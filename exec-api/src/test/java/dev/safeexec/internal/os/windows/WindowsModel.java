package dev.safeexec.internal.os.windows;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/**
 * A model of the way from {@code ProcessBuilder} to a child's {@code main} on Windows.
 *
 * @param oldRuntime whether two quotes inside a quoted part also end that part, as in msvcrt.dll
 */
record WindowsModel(JdkQuoting mode, boolean oldRuntime) {
  private static final Pattern QUOTE = Pattern.compile("(\\\\*)\"");
  private static final Pattern LAST_BACKSLASHES = Pattern.compile("(\\\\+)\\z");

  static List<WindowsModel> all() {
    List<WindowsModel> all = new ArrayList<>();
    for (JdkQuoting mode : JdkQuoting.values()) {
      all.add(new WindowsModel(mode, true));
      all.add(new WindowsModel(mode, false));
    }
    return all;
  }

  /** Returns the arguments that the child sees. */
  List<String> deliver(List<String> command) {
    return split(line(command).substring(command.get(0).length() + 2));
  }

  /** Returns the line that the JDK builds. */
  String line(List<String> command) {
    String program = command.get(0);
    boolean batchRules = mode == JdkQuoting.STRICT && !program.endsWith(".exe");
    StringBuilder line = new StringBuilder('"' + program + '"');
    for (String argument : command.subList(1, command.size())) {
      line.append(' ').append(quote(argument, batchRules));
    }
    return line.toString();
  }

  private String quote(String argument, boolean batchRules) {
    boolean quoted = argument.length() > 1 && argument.startsWith("\"") && argument.endsWith("\"");
    String inside = quoted ? argument.substring(1, argument.length() - 1) : argument;
    if (inside.contains("\"") && (batchRules || (quoted && mode == JdkQuoting.STRICT))) {
      throw new AssertionError("The JDK would throw, with the value in its message: " + argument);
    }
    String special =
        " \t\n\u00a0" + (batchRules ? "\"<>&|^" : mode == JdkQuoting.LEGACY ? "" : "\"<>");
    if (quoted || (!inside.isEmpty() && inside.chars().allMatch(c -> special.indexOf(c) < 0))) {
      return argument;
    }
    if (mode == JdkQuoting.STRICT && !batchRules) {
      inside = QUOTE.matcher(inside).replaceAll("$1$1\\\\\"");
    }
    if (!batchRules) {
      inside = LAST_BACKSLASHES.matcher(inside).replaceFirst("$1$1");
    }
    return '"' + inside + '"';
  }

  /** Splits as the C runtime does. */
  List<String> split(String line) {
    List<String> arguments = new ArrayList<>();
    StringBuilder word = null;
    boolean quoted = false;
    int backslashes = 0;
    for (int i = 0; i < line.length(); i++) {
      char c = line.charAt(i);
      if (!quoted && (c == ' ' || c == '\t')) {
        if (word != null) {
          arguments.add(word.toString());
        }
        word = null;
      } else {
        word = word == null ? new StringBuilder() : word;
        if (c != '"') {
          word.append(c);
        } else {
          word.setLength(word.length() - (backslashes + 1) / 2);
          if (backslashes % 2 == 1) {
            word.append('"');
          } else if (quoted && line.startsWith("\"", i + 1)) {
            word.append(line.charAt(++i));
            quoted = !oldRuntime;
          } else {
            quoted = !quoted;
          }
        }
      }
      backslashes = c == '\\' ? backslashes + 1 : 0;
    }
    if (word != null) {
      arguments.add(word.toString());
    }
    return arguments;
  }
}
