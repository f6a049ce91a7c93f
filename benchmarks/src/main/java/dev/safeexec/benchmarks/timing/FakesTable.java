package dev.safeexec.benchmarks.timing;

import dev.safeexec.Exec;
import dev.safeexec.benchmarks.Markdown;
import dev.safeexec.benchmarks.Options;
import dev.safeexec.testing.FakePrograms;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Callable;

/** A faked {@code echo} beside the real one. */
public final class FakesTable {
  private static final int RUNS = 25;

  private FakesTable() {}

  /** Measures and prints the table. */
  public static void print(Options options) throws Exception {
    Callable<Double> real = FakesTable::medianEcho;
    Callable<Double> faked =
        () -> {
          try (FakePrograms programs = FakePrograms.open()) {
            programs.on("echo", "hi").stdout("hi\n");
            return medianEcho();
          }
        };
    Map<Integer, Double> times =
        Interleaving.medians(new TreeMap<>(Map.of(0, real, 1, faked)), options.seconds());
    List<Double> both = List.copyOf(times.values());
    Markdown.heading("Fake programs", List.of("Work", "Real, µs", "Faked, µs", "Faked vs real"));
    Markdown.row(
        List.of(
            "Capture echo",
            Markdown.figure(both.get(0) / 1e3),
            Markdown.figure(both.get(1) / 1e3),
            Markdown.ratio(both.get(0) / both.get(1))));
  }

  private static double medianEcho() {
    long[] nanos = new long[RUNS];
    for (int i = 0; i < RUNS; i++) {
      long start = System.nanoTime();
      if (!Exec.file("echo", "hi").stdout().trimmed().equals("hi")) {
        throw new IllegalStateException("echo printed something else");
      }
      nanos[i] = System.nanoTime() - start;
    }
    Arrays.sort(nanos);
    return (double) nanos[RUNS / 2];
  }
}
