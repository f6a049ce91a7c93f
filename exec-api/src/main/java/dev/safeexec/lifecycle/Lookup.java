package dev.safeexec.lifecycle;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.safeexec.engine.Engine;
import dev.safeexec.engine.LaunchException;
import dev.safeexec.engine.LaunchException.Kind;
import dev.safeexec.engine.Word;
import dev.safeexec.engine.portable.WindowsLookup;
import java.io.File;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Finds the file that a program's name stands for. What it finds is never cached. */
public final class Lookup {
  static final boolean WINDOWS = File.separatorChar == '\\';

  private static final Word DEFAULT_PATH = Word.of("/usr/local/bin:/usr/bin:/bin");

  private static volatile @Nullable SearchPath lastUsed;

  private Lookup() {}

  /** The absolute entries of a PATH. */
  private record SearchPath(Word spelling, List<Path> directories) {}

  static Path find(Launch launch, Engine engine) throws LaunchException {
    Word program = launch.argv.get(0);
    String name = program.text();
    boolean isPath = name.indexOf('/') >= 0 || name.indexOf(File.separatorChar) >= 0;
    if (isPath && launch.directory != null && !new File(name).isAbsolute()) {
      throw new LaunchException(
          Kind.REFUSED,
          "a relative program path is ambiguous together with directory(). Make it absolute, as in repo.resolve(\"gradlew\").toAbsolutePath().");
    }
    Word path = variable(launch, "PATH");
    if (path == null) {
      path = engine.inheritedPath();
    }
    if (WINDOWS) {
      return findOnWindows(launch, path, isPath);
    }
    if (isPath) {
      return firstExecutable(List.of(program.toPath()), null, launch);
    }
    Path fileName = program.isAscii() ? Path.of(name) : program.toPath().getFileName();
    return firstExecutable(directories(path == null ? DEFAULT_PATH : path), fileName, launch);
  }

  private static Path firstExecutable(List<Path> places, @Nullable Path name, Launch launch)
      throws LaunchException {
    Path denied = null;
    for (Path place : places) {
      Path candidate = name == null ? place : place.resolve(name);
      if (Files.isRegularFile(candidate)) {
        if (Files.isExecutable(candidate)) {
          return candidate;
        }
        denied = denied == null ? candidate : denied;
      } else if (name == null && Files.exists(candidate)) {
        throw new LaunchException(
            Kind.NOT_EXECUTABLE, "it is a directory or a device, so it is not executable.");
      }
    }
    if (denied != null) {
      throw new LaunchException(
          Kind.NOT_EXECUTABLE,
          denied + " is not executable. Give it that permission with chmod +x.");
    }
    throw notFound(launch, name == null);
  }

  private static List<Path> directories(Word path) {
    SearchPath known = lastUsed;
    if (known == null || !Arrays.equals(known.spelling.bytes(), path.bytes())) {
      List<Path> directories = new ArrayList<>();
      for (String entry : new String(path.bytes(), ISO_8859_1).split(":", -1)) {
        if (entry.startsWith("/")) {
          directories.add(Word.of(entry.getBytes(ISO_8859_1)).toPath());
        }
      }
      known = new SearchPath(path, directories);
      lastUsed = known;
    }
    return known.directories;
  }

  private static Path findOnWindows(Launch launch, @Nullable Word path, boolean isPath)
      throws LaunchException {
    Word extensions = variable(launch, "PATHEXT");
    Path found;
    try {
      found =
          WindowsLookup.find(
                  FileSystems.getDefault(),
                  launch.argv.get(0).text(),
                  path == null ? null : path.text(),
                  extensions == null ? System.getenv("PATHEXT") : extensions.text())
              .orElse(null);
    } catch (IllegalArgumentException e) {
      throw new LaunchException(Kind.REFUSED, String.valueOf(e.getMessage()));
    }
    if (found == null) {
      throw notFound(launch, isPath);
    }
    return found;
  }

  private static @Nullable Word variable(Launch launch, String name) {
    Word value = null;
    for (Map.Entry<String, @Nullable Word> entry : launch.variables.entrySet()) {
      if (WINDOWS ? entry.getKey().equalsIgnoreCase(name) : entry.getKey().equals(name)) {
        value = entry.getValue();
      }
    }
    return value;
  }

  private static LaunchException notFound(Launch launch, boolean isPath) {
    String remedy;
    if (firstSpace(launch.program()) > 0) {
      remedy =
          "The name holds a space. A command is never split into words, so pass each argument separately, as in Command.of(\"ls\", \"-la\").";
    } else {
      remedy = isPath ? "Check the path." : "Install it, or give its absolute path.";
    }
    return new LaunchException(
        Kind.PROGRAM_NOT_FOUND,
        "the program was not found" + (isPath ? ". " : " on the PATH. ") + remedy);
  }

  /** Names a program that may not exist. What follows a space may then be somebody's arguments. */
  public static String cautiousName(Launch launch) {
    String name = launch.program();
    int space = firstSpace(name);
    if (space <= 0) {
      return name;
    }
    File firstWord = new File(name.substring(0, space));
    boolean spacedPath = firstWord.isAbsolute() && !firstWord.isFile() && !name.contains(" -");
    return spacedPath || new File(name).exists() ? name : name.substring(0, space) + " ...";
  }

  private static int firstSpace(String name) {
    return name.indexOf(' ', 1);
  }
}
