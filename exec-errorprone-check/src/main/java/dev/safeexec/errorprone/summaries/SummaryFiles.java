package dev.safeexec.errorprone.summaries;

import com.google.common.base.Splitter;
import com.sun.tools.javac.util.Context;
import com.sun.tools.javac.util.Log;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import javax.tools.JavaFileManager;
import org.jspecify.annotations.Nullable;

/**
 * The summaries that earlier compilations left with their classes, and the writing of new ones.
 *
 * <p>A directory of classes, and so the jar made from it, has one file. Its first line gives the
 * version. Each further line is one {@link Entry}, with tabs between its columns and the summary as
 * JSON, which is parsed only if the member is used.
 */
public final class SummaryFiles {
  /** Raise the number with any change to the format, or to what a summary means. */
  private static final String HEADER = "safe-exec-lint summaries 1";

  private static final String NAME = "META-INF/safe-exec-lint.summaries";

  /** What an entry says about its member. */
  public enum Kind {
    /** A summary that is {@link Summary#notable}. */
    COMMAND,
    /** Any other summary. */
    VALUE,
    /** Only that the class calls or extends it. */
    USE
  }

  /**
   * One line of a file.
   *
   * @param author the top-level class whose code showed this
   * @param member the key of the member that it is about
   */
  public record Entry(String author, String member, Kind kind, String json) {}

  private final Log log;
  private final @Nullable Path output;
  private final Set<String> compiled;

  /**
   * The directory or jar in which each class was first found. It hides the others, as its class
   * does.
   */
  private final Map<String, Path> homes = new HashMap<>();

  private final Map<String, List<Entry>> byMember = new HashMap<>();

  /** Reads what is known of all classes but those being compiled. */
  public SummaryFiles(Context context, Set<String> compiled) {
    this.log = Log.instance(context);
    this.compiled = compiled;
    ClassRoots roots = ClassRoots.of(context.get(JavaFileManager.class));
    output = roots.output();
    for (Path root : roots.all()) {
      try {
        add(root, read(root).lines().toList());
      } catch (IOException e) {
        warn("cannot read " + NAME + " in " + root + ": " + e);
      } catch (IllegalArgumentException | IndexOutOfBoundsException e) {
        warnOfDamage(root);
      }
    }
  }

  private static String read(Path root) throws IOException {
    byte[] bytes = {};
    if (Files.isRegularFile(root.resolve(NAME))) {
      bytes = Files.readAllBytes(root.resolve(NAME));
    } else if (Files.isRegularFile(root) && root.toString().endsWith(".jar")) {
      // javac's own view of a jar leaves out META-INF.
      try (ZipFile jar = new ZipFile(root.toFile())) {
        ZipEntry entry = jar.getEntry(NAME);
        bytes = entry == null ? bytes : jar.getInputStream(entry).readAllBytes();
      }
    }
    return new String(bytes, StandardCharsets.UTF_8);
  }

  private void add(Path root, List<String> lines) {
    if (lines.isEmpty() || !lines.get(0).equals(HEADER)) {
      return;
    }
    for (String line : lines.subList(1, lines.size())) {
      List<String> columns = Splitter.on('\t').splitToList(line);
      Entry entry =
          new Entry(columns.get(0), columns.get(1), Kind.valueOf(columns.get(2)), columns.get(3));
      if (!compiled.contains(entry.author())
          && root.equals(
              homes.computeIfAbsent(entry.author(), author -> holds(root, author) ? root : null))) {
        byMember.computeIfAbsent(entry.member(), _ -> new ArrayList<>()).add(entry);
      }
    }
  }

  /**
   * Whether a class still exists. Build tools delete stale classes, but not what is said of them.
   */
  private static boolean holds(Path root, String type) {
    return !Files.isDirectory(root)
        || Files.exists(root.resolve(type.replace('.', '/') + ".class"));
  }

  /** The members that have to do with commands. */
  public List<String> notableMembers() {
    return byMember.keySet().stream().filter(member -> has(member, Kind.COMMAND)).sorted().toList();
  }

  public boolean has(String member, Kind kind) {
    return byMember.getOrDefault(member, List.of()).stream()
        .anyMatch(entry -> entry.kind() == kind);
  }

  /** Whether a class is one of this module's that is not being compiled now. */
  public boolean isInOutput(String topLevelClass) {
    return output != null && output.equals(homes.get(topLevelClass));
  }

  public List<Summary> of(String member) {
    List<Summary> summaries = new ArrayList<>();
    for (Entry entry : byMember.getOrDefault(member, List.of())) {
      if (entry.kind() != Kind.USE) {
        try {
          summaries.add(SummaryJson.read(entry.json()));
        } catch (RuntimeException e) {
          // Gson has no one exception for bad syntax and for a missing part.
          warnOfDamage(Objects.requireNonNull(homes.get(entry.author())));
        }
      }
    }
    return summaries;
  }

  /** Replaces the entries of the classes being compiled, and keeps those of the others. */
  public void write(List<Entry> entries) {
    if (output == null || compiled.isEmpty()) {
      return;
    }
    Stream<Entry> kept =
        byMember.values().stream()
            .flatMap(List::stream)
            .filter(entry -> isInOutput(entry.author()));
    String lines =
        Stream.concat(entries.stream(), kept)
            .map(entry ->
                String.join("\t", entry.author(), entry.member(), entry.kind().name(), entry.json())
                    + "\n")
            .sorted()
            .distinct()
            .collect(Collectors.joining());
    Path file = output.resolve(NAME);
    try {
      if (lines.isEmpty()) {
        Files.deleteIfExists(file);
      } else {
        Files.createDirectories(file.getParent());
        Files.write(file, (HEADER + "\n" + lines).getBytes(StandardCharsets.UTF_8));
      }
    } catch (IOException e) {
      warn("cannot write " + file + ": " + e);
    }
  }

  private void warnOfDamage(Path root) {
    warn(NAME + " in " + root + " is damaged. Rebuild that module from clean.");
  }

  private void warn(String problem) {
    log.printRawLines(
        Log.WriterKind.WARNING,
        "warning: [safe-exec] Calls to wrappers may go unchecked: " + problem);
  }
}
