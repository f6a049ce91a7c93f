package dev.safeexec.internal.os.windows;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Prepares an argv for {@code ProcessBuilder} on Windows, where the JDK joins it into one line and
 * the child splits that line again. Each argument arrives exactly in a program that splits as the C
 * runtime does, or is refused. No message holds a value.
 */
public final class WindowsCommandLine {
  /** The limit of {@code CreateProcess}, less the closing NUL. */
  private static final int MAX_LINE = 32_766;

  /** The 8,191 of cmd.exe, less room for its own path and switches. */
  private static final int MAX_BATCH_LINE = 8_000;

  private static final String BATCH_PUNCTUATION = " _-.:\\/@+~#";

  /** Harmless to cmd.exe, but outside quotes they separate a batch file's arguments. */
  private static final String BATCH_SEPARATORS = "=,;";

  private WindowsCommandLine() {}

  /** A batch file was refused, because cmd.exe could read its path or an argument as code. */
  public static final class UnsafeBatchFileException extends IllegalArgumentException {
    private static final long serialVersionUID = 1L;

    private UnsafeBatchFileException(String reason) {
      super(
          "The program is a batch file, so cmd.exe would parse its command line, and "
              + reason
              + ". Run the program that the batch file wraps.");
    }
  }

  /** How the JDK quotes. It decides at each start, from a property that anybody may change. */
  enum Mode {
    /** The default: adds quotes around white space, and escapes nothing. */
    LEGACY,
    /** Escapes quotes, but takes those at both ends of an argument for the caller's quoting. */
    STRICT,
    /** A security manager with ambiguous commands allowed: adds quotes, and escapes nothing. */
    MANAGED;

    static Mode of(@Nullable String allowAmbiguousCommands, boolean securityManager) {
      if (allowAmbiguousCommands == null) {
        return securityManager ? STRICT : LEGACY;
      }
      if (allowAmbiguousCommands.equalsIgnoreCase("false")) {
        return STRICT;
      }
      return securityManager ? MANAGED : LEGACY;
    }
  }

  /**
   * Returns what to hand to {@code ProcessBuilder}, in the mode that the JDK is in now.
   *
   * @param argv the program as {@link WindowsLookup} found it, then its arguments
   * @throws UnsafeBatchFileException if the program is a batch file, and its path or an argument
   *     has a character outside a strict allowlist
   * @throws IllegalArgumentException if an argument cannot arrive exactly, or the line is too long
   */
  @SuppressWarnings("removal") // Up to JDK 23, a security manager changes the quoting.
  public static List<String> forProcessBuilder(List<String> argv) {
    String property = System.getProperty("jdk.lang.Process.allowAmbiguousCommands");
    return forProcessBuilder(argv, Mode.of(property, System.getSecurityManager() != null));
  }

  static List<String> forProcessBuilder(List<String> argv, Mode mode) {
    String program = argv.get(0);
    WindowsProgram.checkName(program);
    WindowsProgram kind = WindowsProgram.of(program).orElseThrow(WindowsProgram::notRunnable);
    if (kind.isBatch() && !onlyLettersDigitsAnd(BATCH_PUNCTUATION, program)) {
      throw new UnsafeBatchFileException("its path " + holdsMoreThan(BATCH_PUNCTUATION));
    }
    List<String> prepared = new ArrayList<>(List.of(program));
    long length = program.length() + 2L;
    for (int i = 1; i < argv.size(); i++) {
      String value = argv.get(i);
      prepared.add(kind.isBatch() ? forBatchFile(value, i) : forProgram(value, i, kind, mode));
      length += 1 + lengthOnTheLine(value);
    }
    int limit = kind.isBatch() ? MAX_BATCH_LINE : MAX_LINE;
    if (length > limit) {
      throw new IllegalArgumentException(
          "The command line is longer than the "
              + limit
              + " characters that Windows allows this program. Pass the data in a file or on"
              + " stdin.");
    }
    return List.copyOf(prepared);
  }

  private static String forProgram(String value, int index, WindowsProgram kind, Mode mode) {
    if (value.indexOf('\0') >= 0) {
      throw new IllegalArgumentException("Argument " + index + " holds a NUL character.");
    }
    if (mode == Mode.LEGACY) {
      // The result never starts with a quote, so the JDK adds the outer ones where they are needed.
      return escapeQuotes(value);
    }
    if (mode == Mode.STRICT && kind == WindowsProgram.EXE) {
      if (value.length() > 1 && value.startsWith("\"") && value.endsWith("\"")) {
        throw inexact(index, "starts and ends with a quote");
      }
    } else if (value.indexOf('"') >= 0) {
      throw inexact(index, "holds a quote");
    } else if (value.endsWith("\\") && mayBeQuoted(value)) {
      throw inexact(index, "needs quoting and ends in a backslash");
    }
    return value;
  }

  private static String forBatchFile(String value, int index) {
    String allowed = BATCH_PUNCTUATION + BATCH_SEPARATORS;
    if (!onlyLettersDigitsAnd(allowed, value)) {
      throw new UnsafeBatchFileException("argument " + index + " " + holdsMoreThan(allowed));
    }
    if (!mayBeQuoted(value)) {
      return value;
    }
    // cmd.exe keeps such a backslash, while a program that the script passes it on to does not.
    if (value.endsWith("\\")) {
      throw new UnsafeBatchFileException(
          "argument " + index + " needs quoting and ends in a backslash");
    }
    return '"' + value + '"';
  }

  /** Puts a backslash before each quote, and doubles the backslashes that were already there. */
  private static String escapeQuotes(String value) {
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

  /** An upper bound for every mode, exact for an argument with nothing special in it. */
  private static int lengthOnTheLine(String value) {
    // One quote more, escaped, is as long as the outer pair with the last backslashes doubled.
    return mayBeQuoted(value) ? escapeQuotes(value + '"').length() : value.length();
  }

  /** Whether this class, or some JDK in some mode, puts the value in quotes. */
  private static boolean mayBeQuoted(String value) {
    for (int i = 0; i < value.length(); i++) {
      char c = value.charAt(i);
      boolean space = Character.isWhitespace(c) || Character.isSpaceChar(c);
      if (space || "\"<>&|^".indexOf(c) >= 0 || BATCH_SEPARATORS.indexOf(c) >= 0) {
        return true;
      }
    }
    return value.isEmpty();
  }

  private static boolean onlyLettersDigitsAnd(String punctuation, String value) {
    for (int i = 0; i < value.length(); i++) {
      char c = value.charAt(i);
      if (!Character.isLetterOrDigit(c) && punctuation.indexOf(c) < 0) {
        return false;
      }
    }
    return true;
  }

  private static String holdsMoreThan(String punctuation) {
    return "holds a character other than letters, digits, spaces and " + punctuation.strip();
  }

  private static IllegalArgumentException inexact(int index, String reason) {
    return new IllegalArgumentException(
        "Argument "
            + index
            + " "
            + reason
            + ", which the JDK would alter under this setting of"
            + " jdk.lang.Process.allowAmbiguousCommands. Pass the value in a file or on stdin.");
  }
}
