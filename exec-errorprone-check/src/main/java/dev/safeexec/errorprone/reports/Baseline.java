package dev.safeexec.errorprone.reports;

import com.google.common.base.Splitter;
import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.escape.Escaper;
import com.google.common.escape.Escapers;
import java.io.IOException;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The findings that a project has accepted for now.
 *
 * <p>The file has a header with its version, and then one sorted line for each finding: the source
 * file's path from the baseline's directory and the four parts of the {@link Fingerprint}, with
 * tabs between. A finding that occurs twice has two lines.
 */
final class Baseline {
  private static final int VERSION = 1;
  private static final String HEADER = "# exec-lint baseline, version ";
  private static final Pattern FIRST_LINE = Pattern.compile("\uFEFF?" + HEADER + "(\\S+)\\s*");
  private static final String LEGEND = "# file\tcheck\tmember\tvalue\tcode";
  private static final Escaper PATH_ESCAPER =
      Escapers.builder()
          .addEscape('%', "%25")
          .addEscape('\t', "%09")
          .addEscape('\n', "%0A")
          .addEscape('\r', "%0D")
          .addEscape('#', "%23")
          .build();

  private final Path directory;
  private final ListMultimap<Path, Fingerprint> entries = ArrayListMultimap.create();

  private Baseline(Path file, String text) throws ReportException {
    directory = Objects.requireNonNull(file.getParent());
    List<String> lines = text.lines().toList();
    if (!text.isBlank()) {
      checkVersion(file, lines.get(0));
    }
    for (int i = 1; i < lines.size(); i++) {
      if (lines.get(i).isBlank() || lines.get(i).startsWith("#")) {
        continue;
      }
      List<String> parts = Splitter.on('\t').splitToList(lines.get(i));
      try {
        if (parts.size() != 5) {
          throw new IllegalArgumentException("expected five fields with tabs between them");
        }
        entries.put(
            directory.resolve(unescape(parts.get(0))).normalize(),
            new Fingerprint(parts.get(1), parts.get(2), parts.get(3), parts.get(4).strip()));
      } catch (IllegalArgumentException e) {
        throw new ReportException(
            "Cannot read line %d of the baseline %s: %s. Mend the line, or delete the file and take a new baseline."
                .formatted(i + 1, file, e.getMessage()));
      }
    }
  }

  static Baseline read(Path file) throws ReportException {
    try {
      return new Baseline(file, Files.readString(file));
    } catch (NoSuchFileException e) {
      throw new ReportException(
          "The baseline %s does not exist. Create it with a clean build that sets ExecLint:UpdateBaseline=true."
              .formatted(file));
    } catch (IOException e) {
      throw new ReportException("Cannot read the baseline " + file + ": " + e);
    }
  }

  /**
   * Records what a compilation found. The entries of files that it did not see stay, unless the
   * file is gone, so that each module and each incremental build updates only its own part.
   */
  static void update(Path file, List<CheckedFile> checked) throws ReportException {
    SharedFile.edit(
        file,
        old -> {
          Baseline baseline = new Baseline(file, old);
          baseline.entries.keySet().removeIf(source -> !Files.exists(source));
          for (CheckedFile source : checked) {
            List<Fingerprint> entries = baseline.entries.get(source.path());
            entries.removeIf(entry -> entry.check().equals(source.check()));
            source.results().forEach(result -> entries.add(result.fingerprint()));
          }
          return baseline.text(old.contains("\r\n") ? "\r\n" : "\n");
        });
  }

  /**
   * Which of a file's findings are accepted. An entry accepts one finding, in the same member, or
   * in any member once its own has been renamed away.
   */
  BitSet accepts(Path source, List<Fingerprint> found, Supplier<Set<String>> members) {
    List<Fingerprint> unused = new ArrayList<>(entries.get(source));
    BitSet accepted = new BitSet();
    for (int i = 0; i < found.size(); i++) {
      accepted.set(i, unused.remove(found.get(i)));
    }
    if (accepted.cardinality() < found.size() && !unused.isEmpty()) {
      Set<String> present = members.get();
      unused.removeIf(entry -> present.contains(entry.member()));
      unused.replaceAll(entry -> entry.in(""));
      for (int i = 0; i < found.size(); i++) {
        accepted.set(i, accepted.get(i) || unused.remove(found.get(i).in("")));
      }
    }
    return accepted;
  }

  private String text(String lineBreak) {
    List<String> lines = new ArrayList<>();
    entries.forEach((source, entry) -> {
      String path = PATH_ESCAPER.escape(SourcePaths.relative(directory, source));
      lines.add(
          String.join("\t", path, entry.check(), entry.member(), entry.value(), entry.code()));
    });
    lines.sort(null);
    lines.addAll(0, List.of(HEADER + VERSION, LEGEND));
    return String.join(lineBreak, lines) + lineBreak;
  }

  private static String unescape(String path) {
    return URLDecoder.decode(path.replace("+", "%2B"), StandardCharsets.UTF_8);
  }

  private static void checkVersion(Path file, String firstLine) throws ReportException {
    Matcher header = FIRST_LINE.matcher(firstLine);
    if (!header.matches()) {
      throw new ReportException(
          "%s is not a baseline: its first line is not \"%s%d\".".formatted(file, HEADER, VERSION));
    }
    if (!header.group(1).equals(String.valueOf(VERSION))) {
      throw new ReportException(
          "The baseline %s has version %s, and these checks read version %d. Use the release that wrote it, or delete it and take a new one."
              .formatted(file, header.group(1), VERSION));
    }
  }
}
