package dev.safeexec.maven;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import dev.safeexec.maven.Report.Finding;
import java.util.List;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.apache.maven.plugin.logging.Log;

/**
 * A report as a person reads it.
 *
 * @param files how many source files were checked
 */
record Summary(Report report, int files) {
  private static final int WIDTH = 100;
  private static final String INDENT = "    ";

  /** Prints each finding that is not in the baseline. Errors come last, beside the totals. */
  void printFindings(Log log) {
    List<Finding> fresh =
        report.findings().stream()
            .filter(finding -> !finding.accepted())
            .sorted(
                comparing(Finding::error)
                    .thenComparing(Finding::file)
                    .thenComparingInt(Finding::line))
            .toList();
    for (Finding finding : fresh) {
      Consumer<String> out = finding.error() ? log::error : log::warn;
      log.info("");
      out.accept(finding.file() + ":" + finding.line() + ": " + finding.check());
      out.accept(INDENT + "> " + finding.code());
      finding.message().lines().forEach(line -> wrap(line, out));
    }
  }

  /** Prints a table of the findings by check, and one sentence on them all. */
  void printTotals(Log log) {
    log.info("");
    if (report.findings().isEmpty()) {
      log.info("No findings in " + count(files, "source file") + ".");
      return;
    }
    String row = "%-20s %6s %12s";
    log.info(row.formatted("Check", "New", "In baseline"));
    report.findings().stream()
        .collect(groupingBy(Finding::check, TreeMap::new, toList()))
        .forEach((check, all) ->
            log.info(row.formatted(check, all.size() - accepted(all), accepted(all))));
    long accepted = accepted(report.findings());
    log.info("");
    log.info(
        "%s and %s in %s, with %s in the baseline."
            .formatted(
                count(newErrors(), "new error"),
                count(report.findings().size() - accepted - newErrors(), "new warning"),
                count(files, "source file"),
                count(accepted, "finding")));
  }

  long newErrors() {
    return report.findings().stream().filter(each -> each.error() && !each.accepted()).count();
  }

  static String count(long number, String noun) {
    return number + " " + noun + (number == 1 ? "" : "s");
  }

  private static long accepted(List<Finding> findings) {
    return findings.stream().filter(Finding::accepted).count();
  }

  private static void wrap(String text, Consumer<String> out) {
    String rest = text;
    while (rest.length() > WIDTH && rest.lastIndexOf(' ', WIDTH) > 0) {
      int space = rest.lastIndexOf(' ', WIDTH);
      out.accept(INDENT + rest.substring(0, space));
      rest = rest.substring(space + 1);
    }
    out.accept(INDENT + rest);
  }
}
