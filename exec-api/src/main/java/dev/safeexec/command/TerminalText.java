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

  /** Compilers and grep follow each colour with "erase to the end of the line". */
  private static final Pattern COLOURS = Pattern.compile("\\e\\[[0-9;:]*+[mK]");

  /** A terminal adds a CR of its own, also to a program's CRLF. */
  private static final Pattern LINE_ENDS = Pattern.compile("\\r++\\n?");

  private TerminalText() {}

  static String withoutColours(String text) {
    return COLOURS.matcher(text).replaceAll("");
  }

  /** Leaves out every escape sequence, and ends each line with LF alone. */
  static String plain(String text) {
    return LINE_ENDS.matcher(ESCAPES.matcher(text).replaceAll("")).replaceAll("\n");
  }
}
