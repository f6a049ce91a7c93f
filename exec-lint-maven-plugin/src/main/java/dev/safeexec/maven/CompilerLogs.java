package dev.safeexec.maven;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** What javac printed that the user must hear of. The findings are not there, but in the report. */
final class CompilerLogs {
  private static final int MAX_LINES = 20;
  private static final Pattern UNMATCHED =
      Pattern.compile("\"([^\"]+)\" in -XepOpt:\\w+:Methods matches nothing");

  private CompilerLogs() {}

  /** A module may not see a declared class, so only an entry that none matches is a mistake. */
  static List<String> unmatchedMethods(List<SourceSet> sets) throws IOException {
    Map<String, String> warnings = new TreeMap<>();
    for (SourceSet set : sets) {
      UNMATCHED
          .matcher(read(set, CompilerMain.LOG))
          .results()
          .forEach(warning -> warnings.put(warning.group(1), warning.group() + " in any module."));
    }
    for (SourceSet set : sets) {
      String log = read(set, CompilerMain.LOG);
      List<String> given = List.of(read(set, CompilerMain.ARGUMENTS).split("[\0 ,=]"));
      warnings
          .keySet()
          .removeIf(entry -> given.contains(entry) && !log.contains('"' + entry + '"'));
    }
    return new ArrayList<>(warnings.values());
  }

  /** Names the source sets that did not compile, with the first errors of the first. */
  static String failure(List<SourceSet> broken) throws IOException {
    Path file = broken.get(0).directory().resolve(CompilerMain.LOG);
    String log = Files.readString(file);
    int firstError = log.lastIndexOf('\n', log.indexOf("error: ")) + 1;
    return "The compiler failed, so these were not checked: %s. From %s:%n%s"
        .formatted(
            broken.stream().map(SourceSet::name).collect(joining(", ")),
            file,
            log.substring(firstError)
                .lines()
                .limit(MAX_LINES)
                .collect(joining(System.lineSeparator())));
  }

  private static String read(SourceSet set, String file) throws IOException {
    return Files.readString(set.directory().resolve(file));
  }
}
