package dev.safeexec.benchmarks.timing;

import dev.safeexec.benchmarks.Markdown;
import java.util.ArrayList;
import java.util.List;

/**
 * A row of a table of times.
 *
 * @param variants ways to do the same work, of which each contestant's best counts
 */
record Row(String id, String title, List<Work> variants) {
  static Row of(String title, Work work) {
    return new Row(work.id(), title, List.of(work));
  }

  /** Formats a row: its name and unit, the figures in the order of the columns, then the rest. */
  List<String> cells(Times times, List<String> rest) {
    Work work = variants.get(0);
    String unit = work.bytes() > 0 ? "MB/s" : work.runs() > 1 ? "ms" : "µs";
    var cells = new ArrayList<>(List.of(title + ", " + unit + " (`" + id + "`)"));
    for (double nanos : times.nanos().values()) {
      cells.add(
          Markdown.figure(
              work.bytes() > 0
                  ? 1e3 * (double) work.bytes() / nanos
                  : nanos / (work.runs() > 1 ? 1e6 : 1e3)));
    }
    cells.addAll(rest);
    return cells;
  }
}
