package dev.safeexec.benchmarks.timing;

import static dev.safeexec.benchmarks.timing.Works.MB;

import dev.safeexec.benchmarks.Markdown;
import dev.safeexec.benchmarks.Options;
import dev.safeexec.benchmarks.libraries.Contestant;
import dev.safeexec.benchmarks.libraries.Job.Output;
import dev.safeexec.benchmarks.timing.Works.Feed;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Stream;

/** How time and allocation grow with ten times the work. Above 10 is worse than linear. */
public final class GrowthTable {
  private record Pair(String id, String title, Work usual, Work tenfold) {
    static Pair of(String id, String title, int size, IntFunction<Work> work) {
      return new Pair(id, title, work.apply(size), work.apply(10 * size));
    }
  }

  private GrowthTable() {}

  private static List<Pair> pairs() {
    return List.of(
        Pair.of(
            "capture", "Capture 10 MB", 10 * MB, size -> Works.output(Output.CAPTURE_ALL, size)),
        Pair.of("bytes", "Stream 20 MB", 20 * MB, size -> Works.output(Output.LIVE_BYTES, size)),
        Pair.of("lines", "10 MB of lines", 10 * MB, size -> Works.output(Output.LIVE_LINES, size)),
        Pair.of(
            "records",
            "10 MB of records",
            10 * MB,
            size -> Works.output(Output.LIVE_RECORDS, size)),
        Pair.of("stderr", "The tail of 10 MB of stderr", 10 * MB, Works::noisyStderr),
        Pair.of("stdin", "10 MB of stdin", 10 * MB, size -> Works.input(Feed.BYTES, size)),
        Pair.of("arguments", "2,000 arguments", 2000, Works::arguments),
        Pair.of("variables", "1,000 variables", 1000, Works::variables),
        Pair.of(
            "stages", "A pipeline of 5 stages", 5, stages -> Works.pipeline(stages, Inputs.SMALL)),
        Pair.of("tree", "Stop 10 descendants", 10, Works::stopping));
  }

  static Stream<Work> works() {
    return pairs().stream().flatMap(pair -> Stream.of(pair.usual(), pair.tenfold()));
  }

  /** Measures and prints the table. */
  public static void print(Options options) throws Exception {
    List<Pair> pairs = options.select(pairs(), Pair::id);
    List<Contestant> columns = options.columns(Contestant.LINUX, Contestant.PORTABLE);
    var headings = new ArrayList<>(List.of("Usual work"));
    for (Contestant contestant : columns) {
      headings.addAll(
          List.of(contestant.title() + ", ms", "time at 10x", "allocated, KB", "allocated at 10x"));
    }
    try (var arena = new Arena(columns, options)) {
      Markdown.heading("Growth", headings);
      for (Pair pair : pairs) {
        List<Times> times =
            arena.race(List.of(pair.usual(), pair.tenfold()), options.seconds() / pairs.size());
        var cells = new ArrayList<>(List.of(pair.title() + " (`" + pair.id() + "`)"));
        for (Contestant contestant : columns) {
          double usual = times.get(0).of(contestant);
          double allocated = arena.remote(contestant).ask("allocation " + pair.usual().id());
          cells.add(Markdown.figure(usual / 1e6));
          cells.add(Markdown.ratio(times.get(1).of(contestant) / usual));
          cells.add(Markdown.figure(allocated / 1e3));
          cells.add(
              Markdown.ratio(
                  arena.remote(contestant).ask("allocation " + pair.tenfold().id()) / allocated));
        }
        Markdown.row(cells);
      }
    }
  }
}
