package dev.safeexec.internal.os.windows;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.safeexec.internal.os.Engine;
import dev.safeexec.internal.os.LaunchException;
import dev.safeexec.internal.os.OsString;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Finds a program on Windows. Left to itself, {@code CreateProcess} would try the JVM's current
 * directory before PATH, and only the extension {@code .exe}.
 */
public final class WindowsLookup {
  private static final String DEFAULT_EXTENSIONS = ".COM;.EXE;.BAT;.CMD";

  private WindowsLookup() {}

  /** As {@link Engine#findProgram}. */
  public static Path find(OsString program, Map<String, @Nullable OsString> variables)
      throws LaunchException {
    String name = program.text();
    Optional<Path> found;
    try {
      found =
          find(
              FileSystems.getDefault(),
              name,
              variable(variables, "PATH"),
              variable(variables, "PATHEXT"));
    } catch (IllegalArgumentException e) {
      throw WindowsProgram.refused(e);
    }
    if (found.isEmpty()) {
      throw LaunchException.programNotFound(
          name, name.indexOf('/') >= 0 || name.indexOf('\\') >= 0, "");
    }
    return found.get();
  }

  /** Returns the command's own value, or else the JVM's. */
  private static @Nullable String variable(Map<String, @Nullable OsString> variables, String name) {
    OsString value = null;
    for (Map.Entry<String, @Nullable OsString> entry : variables.entrySet()) {
      if (entry.getKey().equalsIgnoreCase(name)) {
        value = entry.getValue();
      }
    }
    return value == null ? System.getenv(name) : value.text();
  }

  /**
   * Returns the absolute path, with its extension, of the file that {@code program} names.
   *
   * @param program a bare name, which is sought in the absolute entries of {@code path} alone, or a
   *     path, which if relative starts at the current directory
   * @param path the value of PATH, or null if it is unset
   * @param pathExt the value of PATHEXT, or null or empty for Windows' default. Extensions that
   *     need an interpreter, such as {@code .JS}, are skipped
   * @throws IllegalArgumentException if Windows would misread the name, or it is the path of a file
   *     that Windows cannot start. The message does not hold the name
   */
  public static Optional<Path> find(
      FileSystem fs, String program, @Nullable String path, @Nullable String pathExt) {
    WindowsProgram.checkName(program);
    List<String> names = withExtensions(program, pathExt);
    if (program.indexOf('\\') >= 0 || program.indexOf('/') >= 0) {
      return atPath(fs, program, names);
    }
    for (String entry : entries(path == null ? "" : path)) {
      try {
        Path directory = fs.getPath(entry);
        if (directory.isAbsolute()) {
          Optional<Path> found = firstFile(directory, names);
          if (found.isPresent()) {
            return found;
          }
        }
      } catch (InvalidPathException malformed) {
        // Installers leave such entries behind, and Windows passes over them too.
      }
    }
    return Optional.empty();
  }

  private static Optional<Path> atPath(FileSystem fs, String program, List<String> names) {
    try {
      Path current = fs.getPath("").toAbsolutePath();
      Optional<Path> found = firstFile(current, names);
      if (found.isEmpty() && isFile(current.resolve(program))) {
        throw WindowsProgram.notRunnable();
      }
      return found;
    } catch (InvalidPathException quotesTheName) {
      throw new IllegalArgumentException("The program's path is not a valid Windows path.");
    }
  }

  private static List<String> withExtensions(String program, @Nullable String pathExt) {
    if (WindowsProgram.of(program).isPresent()) {
      return List.of(program);
    }
    List<String> names = new ArrayList<>();
    for (String entry :
        entries(pathExt == null || pathExt.isBlank() ? DEFAULT_EXTENSIONS : pathExt)) {
      String extension = entry.strip().toLowerCase(Locale.ROOT);
      if (extension.length() == ".exe".length() && WindowsProgram.of(extension).isPresent()) {
        names.add(program + extension);
      }
    }
    return List.copyOf(names);
  }

  /** Splits at the semicolons outside quotes, and drops the quotes. */
  private static List<String> entries(String list) {
    List<String> entries = new ArrayList<>();
    StringBuilder entry = new StringBuilder();
    boolean quoted = false;
    for (int i = 0; i < list.length(); i++) {
      char c = list.charAt(i);
      if (c == '"') {
        quoted = !quoted;
      } else if (c == ';' && !quoted) {
        entries.add(entry.toString());
        entry.setLength(0);
      } else {
        entry.append(c);
      }
    }
    entries.add(entry.toString());
    return entries;
  }

  private static Optional<Path> firstFile(Path directory, List<String> names) {
    for (String name : names) {
      Path candidate = directory.resolve(name).toAbsolutePath().normalize();
      if (isFile(candidate)) {
        return Optional.of(candidate);
      }
    }
    return Optional.empty();
  }

  /** Not {@code isRegularFile}: a Store app's alias is a reparse point that Java cannot follow. */
  private static boolean isFile(Path path) {
    return Files.exists(path, NOFOLLOW_LINKS) && !Files.notExists(path) && !Files.isDirectory(path);
  }
}
