package dev.safeexec.errorprone.reports;

import com.sun.source.tree.CompilationUnitTree;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;

/** Names files so that a baseline or a report means the same in every checkout. */
final class SourcePaths {
  private SourcePaths() {}

  static Path of(CompilationUnitTree unit) {
    return real(Path.of(unit.getSourceFile().getName()));
  }

  /**
   * An absolute path with no links among its directories. The file's own name stays, since some
   * build tools link each source into a sandbox.
   */
  static Path real(Path path) {
    Path absolute = path.toAbsolutePath();
    Path parent = absolute.getParent();
    if (parent == null) {
      return absolute;
    }
    try {
      return (absolute.toFile().isDirectory()
          ? absolute.toRealPath()
          : parent.toRealPath().resolve(absolute.getFileName()));
    } catch (IOException missing) {
      return real(parent).resolve(absolute.getFileName()).normalize();
    }
  }

  /** A path from a directory, with forward slashes on every system. */
  static String relative(Path directory, Path file) {
    boolean sameDrive = directory.getRoot().equals(file.getRoot());
    return (sameDrive ? directory.relativize(file) : file)
        .toString()
        .replace(File.separatorChar, '/');
  }
}
