package dev.safeexec.errorprone.reports;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ListMultimap;
import com.google.common.io.MoreFiles;
import com.google.common.net.UrlEscapers;
import java.io.IOException;
import java.net.URI;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Turns files into SARIF's artifact locations, and back. */
final class SarifLocations {
  static final String ROOT_ID = "SRCROOT";

  private final @Nullable Path root;

  /** The Java files under the root, by name. Listed only if a step needs them. */
  private @Nullable ListMultimap<String, Path> sources;

  SarifLocations(@Nullable Path root) {
    this.root = root;
  }

  /** A file's location: relative if it is under the root. */
  Map<String, String> of(Path file) {
    return root != null && file.startsWith(root)
        ? ImmutableMap.of("uri", escape(SourcePaths.relative(root, file)), "uriBaseId", ROOT_ID)
        : ImmutableMap.of("uri", file.toUri().toASCIIString());
  }

  /** The location of a step. One from an earlier compilation has only its package and name. */
  Map<String, String> ofStep(String file) {
    Path path = Path.of(file);
    if (Files.exists(path)) {
      return of(SourcePaths.real(path));
    }
    List<Path> candidates =
        sources().get(String.valueOf(path.getFileName())).stream()
            .filter(source -> source.endsWith(path))
            .toList();
    return candidates.size() == 1 ? of(candidates.get(0)) : ImmutableMap.of("uri", escape(file));
  }

  /** The file that a URI from {@link #of} means, if that can still be told. */
  @Nullable Path fileAt(String uri) {
    URI parsed = URI.create(uri);
    if (parsed.isAbsolute()) {
      return Path.of(parsed);
    }
    return root == null ? null : root.resolve(parsed.getPath());
  }

  private static String escape(String path) {
    // A colon before the first slash would make the name before it a scheme.
    return UrlEscapers.urlPathSegmentEscaper().escape(path).replace("%2F", "/").replace(":", "%3A");
  }

  private ListMultimap<String, Path> sources() {
    if (sources == null) {
      sources = root == null ? ArrayListMultimap.create() : list(root);
    }
    return sources;
  }

  private static ListMultimap<String, Path> list(Path root) {
    ListMultimap<String, Path> found = ArrayListMultimap.create();
    try {
      Files.walkFileTree(
          root,
          new SimpleFileVisitor<>() {
            @Override
            public FileVisitResult preVisitDirectory(Path directory, BasicFileAttributes unused) {
              boolean hidden = String.valueOf(directory.getFileName()).startsWith(".");
              return hidden && !directory.equals(root)
                  ? FileVisitResult.SKIP_SUBTREE
                  : FileVisitResult.CONTINUE;
            }

            @Override
            public FileVisitResult visitFile(Path file, BasicFileAttributes unused) {
              if (MoreFiles.getFileExtension(file).equals("java")) {
                found.put(String.valueOf(file.getFileName()), file);
              }
              return FileVisitResult.CONTINUE;
            }

            @Override
            public FileVisitResult visitFileFailed(Path file, IOException unused) {
              return FileVisitResult.CONTINUE;
            }
          });
    } catch (IOException e) {
      // Steps in what was not listed keep their package and name.
    }
    return found;
  }
}
