package dev.safeexec.internal.run;

import dev.safeexec.internal.os.Engine;
import dev.safeexec.internal.os.LaunchException;
import dev.safeexec.internal.os.OsString;
import java.io.File;
import java.nio.file.Path;

/** Finds a program. */
public final class Lookup {
  private Lookup() {}

  static Path find(Launch launch, Engine engine) throws LaunchException {
    OsString program = launch.argv.get(0);
    String name = program.text();
    boolean isPath = name.indexOf('/') >= 0 || name.indexOf(File.separatorChar) >= 0;
    if (isPath && launch.directory != null && !new File(name).isAbsolute()) {
      throw LaunchException.refused(
          "a relative program path is ambiguous together with directory(). Make it absolute, as in repo.resolve(\"gradlew\").toAbsolutePath().");
    }
    return engine.findProgram(program, launch.variables);
  }

  /** Names a program that may not exist. What follows a space may then be somebody's arguments. */
  public static String cautiousName(Launch launch) {
    String name = launch.program();
    int space = name.indexOf(' ', 1);
    if (space <= 0) {
      return name;
    }
    File firstWord = new File(name.substring(0, space));
    boolean spacedPath = firstWord.isAbsolute() && !firstWord.isFile() && !name.contains(" -");
    return spacedPath || new File(name).exists() ? name : name.substring(0, space) + " ...";
  }
}
