package dev.safeexec.maven;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.spi.ToolProvider;

/**
 * The main class of the JVM that compiles. One JVM serves all modules, so that Error Prone is
 * loaded once. It uses no class of Maven's.
 */
final class CompilerMain {
  /** The files in the directory of each compilation. The last exists only if it succeeded. */
  static final String ARGUMENTS = "arguments";

  static final String LOG = "javac.log";
  static final String SUCCEEDED = "succeeded";

  /** Separates what the input files list: unlike a line break, no path or option holds it. */
  static final String SEPARATOR = "\0";

  private CompilerMain() {}

  /** Takes a file that lists the directories of the compilations, in order. */
  public static void main(String[] args) throws IOException {
    ToolProvider javac = ToolProvider.findFirst("javac").orElseThrow();
    for (String name : read(Path.of(args[0]))) {
      Path directory = Path.of(name);
      try (var log = new PrintWriter(Files.newBufferedWriter(directory.resolve(LOG), UTF_8))) {
        if (javac.run(log, log, read(directory.resolve(ARGUMENTS))) == 0) {
          Files.createFile(directory.resolve(SUCCEEDED));
        }
      }
    }
    // An annotation processor may have left a thread running.
    System.exit(0);
  }

  private static String[] read(Path list) throws IOException {
    return Files.readString(list).split(SEPARATOR, -1);
  }
}
