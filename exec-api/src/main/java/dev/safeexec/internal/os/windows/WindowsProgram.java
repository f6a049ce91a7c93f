package dev.safeexec.internal.os.windows;

import dev.safeexec.internal.os.LaunchException;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;

/** The kinds of file that Windows can start, which it tells apart by name. */
enum WindowsProgram {
  EXE,
  COM,
  BAT,
  CMD;

  /** Returns the kind that the end of {@code name} stands for. */
  static Optional<WindowsProgram> of(String name) {
    String upper = name.toUpperCase(Locale.ROOT);
    for (WindowsProgram kind : values()) {
      if (upper.endsWith("." + kind.name())) {
        return Optional.of(kind);
      }
    }
    return Optional.empty();
  }

  /** Returns the kind of a program, unless Windows could take it for another kind, or none. */
  static WindowsProgram require(String program) throws LaunchException {
    try {
      checkName(program);
    } catch (IllegalArgumentException e) {
      throw refused(e);
    }
    Optional<WindowsProgram> kind = of(program);
    if (kind.isEmpty()) {
      throw refused(notRunnable());
    }
    return kind.get();
  }

  static LaunchException refused(IllegalArgumentException why) {
    return LaunchException.refused(String.valueOf(why.getMessage()));
  }

  /** Returns the directory of Windows itself. */
  static String systemRoot() {
    return Objects.requireNonNullElse(System.getenv("SystemRoot"), "C:\\Windows");
  }

  /** Returns the path of one of Windows' own programs, which no PATH or ComSpec can redirect. */
  static String ofSystem(String name) {
    return systemRoot() + "\\System32\\" + name;
  }

  /** Refuses a name or path that Windows would take for another one. */
  static void checkName(String program) {
    if (program.isEmpty()) {
      throw new IllegalArgumentException("The program's name is empty.");
    }
    if (program.endsWith(".") || program.endsWith(" ")) {
      throw new IllegalArgumentException(
          "The program's name ends in a dot or a space, which Windows would drop. Remove it.");
    }
    for (int i = 0; i < program.length(); i++) {
      char c = program.charAt(i);
      if (c < ' ' || "\"<>|?*".indexOf(c) >= 0) {
        throw new IllegalArgumentException(
            "The program's name holds a quote, a control character or one of < > | ? *, which no"
                + " Windows file name has. Give the name alone, without quotes.");
      }
      boolean drive = i == 1 && (program.startsWith("\\", 2) || program.startsWith("/", 2));
      if (c == ':' && !drive) {
        throw new IllegalArgumentException(
            "The program's name holds a colon that is not part of a drive such as C:\\. Windows"
                + " would read it as a stream, or as relative to a drive's current directory.");
      }
    }
  }

  static IllegalArgumentException notRunnable() {
    return new IllegalArgumentException(
        "Windows starts only .exe, .com, .bat and .cmd files. Run a script's interpreter, and"
            + " pass the script as an argument.");
  }

  /** Whether cmd.exe runs the file, and so parses its arguments. */
  boolean isBatch() {
    return this == BAT || this == CMD;
  }
}
