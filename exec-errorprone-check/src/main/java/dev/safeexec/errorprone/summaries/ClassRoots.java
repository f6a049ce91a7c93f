package dev.safeexec.errorprone.summaries;

import com.google.common.collect.Iterables;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import javax.tools.JavaFileManager;
import javax.tools.StandardJavaFileManager;
import javax.tools.StandardLocation;
import org.jspecify.annotations.Nullable;

/**
 * The directories and jars from which javac reads a project's classes.
 *
 * @param output the directory that it writes classes to, if there is one
 * @param all that directory and then the others, in the order of the search
 */
record ClassRoots(@Nullable Path output, Set<Path> all) {
  static ClassRoots of(JavaFileManager manager) {
    Set<Path> all = new LinkedHashSet<>();
    if (!(manager instanceof StandardJavaFileManager files)) {
      return new ClassRoots(null, all);
    }
    add(files, StandardLocation.CLASS_OUTPUT, all);
    Path output = Iterables.getFirst(all, null);
    add(files, StandardLocation.CLASS_PATH, all);
    for (StandardLocation modules :
        List.of(StandardLocation.PATCH_MODULE_PATH, StandardLocation.MODULE_PATH)) {
      try {
        if (files.hasLocation(modules)) {
          files
              .listLocationsForModules(modules)
              .forEach(group -> group.forEach(module -> add(files, module, all)));
        }
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
    return new ClassRoots(output, all);
  }

  private static void add(
      StandardJavaFileManager files, JavaFileManager.Location location, Set<Path> all) {
    if (files.hasLocation(location)) {
      files
          .getLocationAsPaths(location)
          .forEach(path -> all.add(path.toAbsolutePath().normalize()));
    }
  }
}
