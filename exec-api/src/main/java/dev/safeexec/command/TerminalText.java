package dev.safeexec.command;

import java.util.regex.Pattern;

/** Text that was written for a terminal. */
final class TerminalText {
  /** ECMA-48: control sequences, control strings up to their terminator, and short escapes. */
  private static final Pattern ESCAPES =
      Pattern.compile(
          "(?:\\e\\[|\\x9b)[0-?]*+[ -/]*+(?:[@-~]|\\z)"
              + "|\\e[\\]PX^_][^\\a\\e\\n]*+(?:\\a|\\e\\\\|\\z)"
              + "|\\e[ -/]*+(?:[0-~]|\\z)");

  /** A terminal adds a CR of its own, also to a program's CRLF. */
  private static final Pattern LINE_ENDS = Pattern.compile("\\r++\\n?");

  private TerminalText() {}

  static String withoutEscapes(String text) {
    return ESCAPES.matcher(text).replaceAll("");
  }

  /** Also ends each line with LF alone. */
  static String plain(String text) {
    return LINE_ENDS.matcher(withoutEscapes(text)).replaceAll("\n");
  }
}
