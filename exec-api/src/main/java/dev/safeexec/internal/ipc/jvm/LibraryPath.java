package dev.safeexec.internal.ipc.jvm;

import dev.safeexec.command.Command;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;

/**
 * Keeps a {@code java} that was built for musl from starting itself anew, as it does unless {@code
 * LD_LIBRARY_PATH} begins with its own libraries. It would put the {@link ArgumentFile}'s options
 * on its command line, where every user can read them and a long class path does not fit.
 */
final class LibraryPath {
  private static final String NAME = "LD_LIBRARY_PATH";

  private LibraryPath() {}

  /** Gives the command that variable as its launcher would, if this JVM's launcher has done so. */
  static Command set(Command command, Path javaHome) throws IOException {
    String ours = System.getenv(NAME);
    if (ours == null
        || !beginsWith(ours, librariesOf(Path.of(System.getProperty("java.home"))))
        || !Files.exists(javaHome)) {
      return command;
    }
    String given = command.env().getOrDefault(NAME, isInherited(command) ? ours : "");
    String wanted = librariesOf(javaHome.toRealPath());
    return beginsWith(given, wanted)
        ? command
        : command.env(NAME, given.isEmpty() ? wanted : wanted + ":" + given);
  }

  private static String librariesOf(Path javaHome) {
    return javaHome + "/lib/server:" + javaHome + "/lib";
  }

  private static boolean beginsWith(String path, String entries) {
    return path.equals(entries) || path.startsWith(entries + ":");
  }

  private static boolean isInherited(Command command) {
    Set<String> byDefault = command.sandboxes().isEmpty() ? Set.of(NAME) : Set.of();
    return command.keptEnv().orElse(byDefault).contains(NAME)
        && !command.removedEnv().contains(NAME);
  }
}
