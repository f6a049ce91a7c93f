package dev.safeexec.benchmarks.faults;

import dev.safeexec.benchmarks.Markdown;
import dev.safeexec.benchmarks.Options;
import dev.safeexec.benchmarks.libraries.Contestant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;

/** Tries each fault on each library, with the library's defaults and its documented timeout. */
public final class FaultTable {
  /** Most trials wait rather than compute. */
  private static final int TRIALS_PER_CORE = 5;

  private FaultTable() {}

  /** Runs the trials and prints the table. */
  public static void print(Options options) throws Exception {
    List<Fault> faults = options.select(List.of(Fault.values()), Fault::number);
    List<Contestant> columns =
        options.columns(
            Contestant.LINUX,
            Contestant.PORTABLE,
            Contestant.JDK,
            Contestant.COMMONS,
            Contestant.ZT,
            Contestant.NU,
            Contestant.SMALLRYE);
    ExecutorService judges =
        Executors.newFixedThreadPool(TRIALS_PER_CORE * Runtime.getRuntime().availableProcessors());
    try {
      var rows = new LinkedHashMap<Fault, List<Future<String>>>();
      for (Fault fault : faults) {
        rows.put(
            fault,
            columns.stream()
                .map(column -> judges.submit(() -> Judge.verdict(fault, column, options)))
                .toList());
      }
      Markdown.heading(
          "Faults",
          Stream.concat(Stream.of("Scenario"), columns.stream().map(Contestant::title)).toList());
      var passed = new int[columns.size()];
      for (var row : rows.entrySet()) {
        var cells = new ArrayList<>(List.of(row.getKey().number() + ". " + row.getKey().title));
        for (int i = 0; i < passed.length; i++) {
          String verdict = row.getValue().get(i).get();
          passed[i] += verdict.equals(Trial.PASS) ? 1 : 0;
          cells.add(verdict);
        }
        Markdown.row(cells);
      }
      Markdown.row(
          Stream.concat(
                  Stream.of("**Passed of " + faults.size() + "**"),
                  Arrays.stream(passed).mapToObj(Integer::toString))
              .toList());
    } finally {
      judges.shutdownNow();
    }
  }
}
