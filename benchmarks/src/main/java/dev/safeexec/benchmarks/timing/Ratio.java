package dev.safeexec.benchmarks.timing;

import dev.safeexec.benchmarks.Markdown;
import dev.safeexec.benchmarks.libraries.Contestant;
import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;

/** A column that says how many times faster one contestant is than another. */
record Ratio(String title, Contestant ours, ToDoubleFunction<Times> theirs) {
  static Ratio of(Contestant ours, Contestant theirs) {
    return new Ratio(ours.title() + " vs " + theirs.title(), ours, times -> times.of(theirs));
  }

  static Ratio toBestPeer(Contestant ours) {
    return new Ratio(ours.title() + " vs best peer", ours, Times::bestPeer);
  }

  static void printHeading(String title, List<Contestant> columns, List<Ratio> ratios) {
    Markdown.heading(
        title,
        Stream.of(
                Stream.of("Work"),
                columns.stream().map(Contestant::title),
                ratios.stream().map(Ratio::title))
            .flatMap(part -> part)
            .toList());
  }

  static List<String> cells(List<Ratio> ratios, Times times) {
    return ratios.stream()
        .map(ratio -> Markdown.ratio(ratio.theirs.applyAsDouble(times) / times.of(ratio.ours)))
        .toList();
  }
}
