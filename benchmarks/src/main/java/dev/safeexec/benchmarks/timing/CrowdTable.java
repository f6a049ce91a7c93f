package dev.safeexec.benchmarks.timing;

import dev.safeexec.benchmarks.Markdown;
import dev.safeexec.benchmarks.Options;
import dev.safeexec.benchmarks.libraries.Contestant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Callable;

/** What live children cost in threads, and what they add to the next launch. */
public final class CrowdTable {
  private CrowdTable() {}

  /** Measures and prints the table. */
  public static void print(Options options) throws Exception {
    List<Integer> sizes = options.select(List.of(500, 2000), String::valueOf);
    Markdown.heading(
        "Live children",
        List.of(
            "Library",
            "Children",
            "Threads added",
            "Descriptors open",
            "Capture echo, µs",
            "The same with as many plain descriptors, µs",
            "Children vs plain"));
    for (int size : sizes) {
      // A library with threads for each child takes minutes to start 2,000; --only asks for it.
      List<Contestant> columns =
          size <= 500
              ? options.columns(
                  Contestant.LINUX,
                  Contestant.PORTABLE,
                  Contestant.JDK,
                  Contestant.COMMONS,
                  Contestant.ZT,
                  Contestant.NU)
              : options.columns(Contestant.LINUX);
      for (Contestant contestant : columns) {
        printRow(contestant, size, options);
      }
    }
  }

  private static void printRow(Contestant contestant, int children, Options options)
      throws Exception {
    Work echo = Works.echo("echo");
    try (var crowded = new Remote(contestant, options);
        var plain = new Remote(contestant, options)) {
      double threads = crowded.ask("children " + children);
      int descriptors = (int) crowded.ask("descriptors 0");
      plain.ask("descriptors " + descriptors);
      Callable<Double> amongChildren = () -> crowded.time(echo, Arena.SLICE_NANOS);
      Callable<Double> amongFiles = () -> plain.time(echo, Arena.SLICE_NANOS);
      var samplers = new TreeMap<>(Map.of(0, amongChildren, 1, amongFiles));
      List<Double> times =
          List.copyOf(
              Interleaving.medians(samplers, options.seconds() / (children <= 500 ? 15 : 4))
                  .values());
      Markdown.row(
          List.of(
              contestant.title(),
              Markdown.figure(children),
              String.format(Locale.ROOT, "%,.0f", threads),
              Markdown.figure(descriptors),
              Markdown.figure(times.get(0) / 1e3),
              Markdown.figure(times.get(1) / 1e3),
              Markdown.ratio(times.get(1) / times.get(0))));
    }
  }
}
