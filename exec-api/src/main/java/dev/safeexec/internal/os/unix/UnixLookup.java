package dev.safeexec.internal.os.unix;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.safeexec.internal.os.Engine;
import dev.safeexec.internal.os.LaunchException;
import dev.safeexec.internal.os.OsString;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Finds the file that a program's name stands for on Unix. What it finds is never cached. */
public final class UnixLookup {
  private static final OsString DEFAULT_PATH = OsString.of("/usr/local/bin:/usr/bin:/bin");

  private static volatile @Nullable SearchPath lastUsed;

  private UnixLookup() {}

  /**
   * A PATH, taken apart.
   *
   * @param directories its absolute entries
   * @param skipped a sentence about the other entries, or the empty string if there are none
   */
  private record SearchPath(OsString spelling, List<Path> directories, String skipped) {}

  /** As {@link Engine#findProgram}, given the JVM's own PATH. */
  public static Path find(
      OsString program, Map<String, @Nullable OsString> variables, @Nullable OsString inheritedPath)
      throws LaunchException {
    String name = program.text();
    if (name.indexOf('/') >= 0) {
      Path file = program.toPath();
      Path found = firstExecutable(List.of(file), null);
      if (found == null) {
        throw Files.exists(file)
            ? LaunchException.notExecutable(
                "it is a directory or a device, so it is not executable.")
            : LaunchException.programNotFound(name, true, "");
      }
      return found;
    }
    OsString path = variables.get("PATH");
    path = path != null ? path : inheritedPath != null ? inheritedPath : DEFAULT_PATH;
    SearchPath search = parse(path);
    Path fileName = program.isAscii() ? Path.of(name) : program.toPath().getFileName();
    Path found = firstExecutable(search.directories, fileName);
    if (found == null) {
      throw LaunchException.programNotFound(name, false, search.skipped);
    }
    return found;
  }

  private static @Nullable Path firstExecutable(List<Path> places, @Nullable Path name)
      throws LaunchException {
    Path denied = null;
    for (Path place : places) {
      Path candidate = name == null ? place : place.resolve(name);
      if (Files.isRegularFile(candidate)) {
        if (Files.isExecutable(candidate)) {
          return candidate;
        }
        denied = denied == null ? candidate : denied;
      }
    }
    if (denied != null) {
      throw LaunchException.notExecutable(
          denied + " is not executable. Give it that permission with chmod +x.");
    }
    return null;
  }

  private static SearchPath parse(OsString path) {
    SearchPath known = lastUsed;
    if (known == null || !Arrays.equals(known.spelling.bytes(), path.bytes())) {
      List<Path> directories = new ArrayList<>();
      String skipped = "";
      for (String entry : new String(path.bytes(), ISO_8859_1).split(":", -1)) {
        if (entry.startsWith("/")) {
          directories.add(OsString.of(entry.getBytes(ISO_8859_1)).toPath());
        } else if (entry.startsWith("~")) {
          skipped =
              "An entry that begins with ~ was skipped, because only a shell expands that; write the home directory out. ";
        } else if (skipped.isEmpty()) {
          skipped =
              "A relative entry was skipped, because it would run files from the current directory. ";
        }
      }
      known = new SearchPath(path, directories, skipped);
      lastUsed = known;
    }
    return known;
  }
}
