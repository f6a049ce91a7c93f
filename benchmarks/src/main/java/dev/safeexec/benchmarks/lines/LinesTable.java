package dev.safeexec.benchmarks.lines;

import com.google.common.math.Quantiles;
import dev.safeexec.benchmarks.Markdown;
import dev.safeexec.benchmarks.Options;
import dev.safeexec.command.Command;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;

/** Lines beside the best of three ways to use {@code BufferedReader}, each in a new JVM. */
public final class LinesTable {
  private static final List<LineReader> OURS =
      List.of(LineReader.LINES, LineReader.SINK, LineReader.PORTABLE);

  private LinesTable() {}

  /** Measures and prints the table. A cell is the median of the rounds, and their range. */
  public static void print(Options options) throws IOException {
    List<LineInput> inputs = options.select(List.of(LineInput.values()), LineInput::id);
    Markdown.heading(
        "Lines, against ProcessBuilder at its best",
        List.of(
            "Input",
            "ProcessBuilder, MB/s",
            "`lines()`",
            "`Sink.lines`",
            "`lines()` on `portable`"));
    for (LineInput input : inputs) {
      Path file = input.write(options.scratch());
      var jdkRates = new ArrayList<Double>();
      var ratios = new EnumMap<LineReader, List<Double>>(LineReader.class);
      long end = System.nanoTime() + (long) (options.seconds() / inputs.size() * 1e9);
      do {
        Map<LineReader, Double> nanos = round(file, options);
        double jdk =
            nanos.keySet().stream()
                .filter(way -> !OURS.contains(way))
                .mapToDouble(nanos::get)
                .min()
                .orElseThrow();
        jdkRates.add(1e3 * (double) Files.size(file) / jdk);
        nanos.forEach(
            (way, time) -> ratios.computeIfAbsent(way, _ -> new ArrayList<>()).add(jdk / time));
      } while (System.nanoTime() < end);
      var cells =
          new ArrayList<>(
              List.of(
                  input.title + " (`" + input.id() + "`)",
                  Markdown.figure(Quantiles.median().compute(jdkRates))));
      OURS.forEach(way -> cells.add(range(Objects.requireNonNull(ratios.get(way)))));
      Markdown.row(cells);
      Files.delete(file);
    }
  }

  private static Map<LineReader, Double> round(Path file, Options options) {
    var nanos = new EnumMap<LineReader, Double>(LineReader.class);
    var checksums = new HashSet<String>();
    for (LineReader way : LineReader.values()) {
      String[] answer =
          Command.of(options.java(LineReader.class, way.name(), file.toString()))
              .run()
              .stdout()
              .trimmed()
              .split(" ", -1);
      nanos.put(way, Double.parseDouble(answer[0]));
      checksums.add(answer[1]);
    }
    if (checksums.size() > 1) {
      throw new IllegalStateException("The readers saw different lines in " + file);
    }
    return nanos;
  }

  private static String range(List<Double> ratios) {
    String median = Markdown.ratio(Quantiles.median().compute(ratios));
    return ratios.size() == 1
        ? median
        : String.format(
            Locale.ROOT,
            "%s (%.1f to %.1f)",
            median,
            Collections.min(ratios),
            Collections.max(ratios));
  }
}
