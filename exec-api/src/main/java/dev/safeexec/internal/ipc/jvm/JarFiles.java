package dev.safeexec.internal.ipc.jvm;

import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.jar.Attributes;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;

/** What the files of a class path say, and whether they have changed. */
final class JarFiles {
  private static final boolean WINDOWS = File.separatorChar == '\\';
  private static final int MAX_REMEMBERED = 10_000;

  /** Reading a hundred manifests takes as long as starting a JVM. */
  private static final Map<Path, References> REFERENCES = new ConcurrentHashMap<>();

  private record References(String version, List<Path> paths) {}

  private JarFiles() {}

  /** Returns text that differs whenever a file is replaced or written to. */
  static String version(Path file) throws IOException {
    // Builds and copies set the time of modification, and none can set that of the last change.
    String attributes =
        WINDOWS ? "size,lastModifiedTime,creationTime" : "unix:size,lastModifiedTime,ctime,ino";
    return new TreeMap<>(Files.readAttributes(file, attributes)).toString();
  }

  /** Returns a class path's entry, and all that its manifest and theirs add to the class path. */
  static Set<Path> withReferences(Path entry) {
    Set<Path> found = new LinkedHashSet<>();
    Queue<Path> unread = new ArrayDeque<>(List.of(entry));
    while (!unread.isEmpty()) {
      Path next = unread.remove();
      if (found.add(next) && Files.isRegularFile(next)) {
        unread.addAll(references(next));
      }
    }
    return found;
  }

  private static List<Path> references(Path jar) {
    try {
      String version = version(jar);
      References known = REFERENCES.get(jar);
      if (known == null || !known.version.equals(version)) {
        if (REFERENCES.size() > MAX_REMEMBERED) {
          REFERENCES.clear();
        }
        known = new References(version, readReferences(jar));
        REFERENCES.put(jar, known);
      }
      return known.paths;
    } catch (IOException notAJar) {
      return List.of();
    }
  }

  private static List<Path> readReferences(Path jar) throws IOException {
    String list = manifest(jar.toFile()).getValue(Attributes.Name.CLASS_PATH);
    List<Path> paths = new ArrayList<>();
    URI base = jar.toRealPath().toUri();
    for (String reference : list == null ? new String[0] : list.split("\\s+", -1)) {
      try {
        URI resolved = base.resolve(reference);
        if (!reference.isEmpty() && "file".equalsIgnoreCase(resolved.getScheme())) {
          paths.add(Path.of(resolved).normalize());
        }
      } catch (IllegalArgumentException malformed) {
        // It names no file that a JVM would find.
      }
    }
    return paths;
  }

  /** Returns the main attributes of a jar's manifest, which may be none. */
  static Attributes manifest(File jar) throws IOException {
    try (JarFile file = new JarFile(jar, false)) {
      Manifest manifest = file.getManifest();
      return manifest == null ? new Attributes() : manifest.getMainAttributes();
    }
  }

  /** Tells whether a jar has no class outside one package and those below it. */
  static boolean holdsOnly(String jar, String packageName) {
    String prefix = packageName.replace('.', '/') + "/";
    try (JarFile file = new JarFile(jar, false)) {
      for (JarEntry entry : Collections.list(file.entries())) {
        String name = entry.getName();
        if (!entry.isDirectory()
            && !name.startsWith(prefix)
            && !name.startsWith("META-INF/")
            && !name.equals("module-info.class")) {
          return false;
        }
      }
      return true;
    } catch (IOException notAJar) {
      return false;
    }
  }

  /** Returns the files that the entries of a path name: {@code dir/*} is every jar there. */
  static List<Path> expand(List<String> entries) {
    List<Path> paths = new ArrayList<>();
    for (String entry : entries) {
      File file = new File(entry).getAbsoluteFile();
      File[] all = file.getName().equals("*") ? file.getParentFile().listFiles() : null;
      for (File each : all == null ? new File[] {file} : all) {
        try {
          if (all == null || each.getName().endsWith(".jar") || each.getName().endsWith(".JAR")) {
            paths.add(each.toPath());
          }
        } catch (InvalidPathException noSuchFile) {
          // The JVM passes over it too.
        }
      }
    }
    return paths;
  }

  /** Returns a jar that does nothing but put these entries on the class path, as ASCII URLs. */
  static byte[] referringTo(List<String> entries) throws IOException {
    StringJoiner urls = new StringJoiner(" ");
    for (Path path : expand(entries)) {
      urls.add(path.toFile().toURI().toASCIIString());
    }
    Manifest manifest = new Manifest();
    manifest.getMainAttributes().put(Attributes.Name.MANIFEST_VERSION, "1.0");
    manifest.getMainAttributes().put(Attributes.Name.CLASS_PATH, urls.toString());
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    new JarOutputStream(bytes, manifest).close();
    return bytes.toByteArray();
  }
}
