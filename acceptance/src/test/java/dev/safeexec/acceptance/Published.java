package dev.safeexec.acceptance;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** The files that {@code mvn install} would publish from this build. */
final class Published {
  static final List<String> MODULES = List.of("exec-api", "exec-testing", "exec-errorprone-check");

  private static final String VERSION = System.getProperty("checkout.version");

  private Published() {}

  /** Returns a module's jar; the suffix is empty or a classifier such as "-sources". */
  static Path jar(String module, String suffix) {
    return Page.CHECKOUT.resolve("%s/target/%1$s-%s%s.jar".formatted(module, VERSION, suffix));
  }

  static Path pom(String module) {
    return Page.CHECKOUT.resolve(module + "/target/flattened.pom");
  }

  /**
   * Makes a local repository that has these files and nothing else of ours. All other groups are
   * links into the user's own repository, which saves downloading them again.
   */
  static void install(Path repository) throws IOException {
    Path users = Path.of(System.getProperty("maven.repository"));
    linkAllBut("dev", users, repository);
    linkAllBut("safeexec", users.resolve("dev"), repository.resolve("dev"));
    for (String module : MODULES) {
      Path directory =
          Files.createDirectories(repository.resolve("dev/safeexec/" + module + "/" + VERSION));
      Files.copy(jar(module, ""), directory.resolve(module + "-" + VERSION + ".jar"));
      Files.copy(pom(module), directory.resolve(module + "-" + VERSION + ".pom"));
    }
  }

  private static void linkAllBut(String name, Path from, Path to) throws IOException {
    Files.createDirectories(to);
    try (Stream<Path> entries = Files.isDirectory(from) ? Files.list(from) : Stream.empty()) {
      for (Path entry : entries.filter(entry -> !entry.endsWith(name)).toList()) {
        Files.createSymbolicLink(to.resolve(entry.getFileName()), entry.toAbsolutePath());
      }
    }
  }

  /** Removes the links, so that nothing that cleans up can follow them. */
  static void unlink(Path repository) throws IOException {
    try (Stream<Path> entries = Files.walk(repository, 2)) {
      for (Path link : entries.filter(Files::isSymbolicLink).toList()) {
        Files.delete(link);
      }
    }
  }
}
