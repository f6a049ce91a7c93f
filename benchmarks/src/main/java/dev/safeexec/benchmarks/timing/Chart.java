package dev.safeexec.benchmarks.timing;

import com.google.errorprone.annotations.FormatMethod;
import dev.safeexec.benchmarks.Markdown;
import dev.safeexec.benchmarks.Options;
import dev.safeexec.benchmarks.libraries.Contestant;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.ToDoubleFunction;

/**
 * Draws the headline table as bars of speed relative to ProcessBuilder, each work on its own scale.
 */
public final class Chart {
  private record Series(String name, String colour, ToDoubleFunction<Times> nanos) {}

  private static final List<Series> SERIES =
      List.of(
          new Series("safe-exec, linux", "#0b62c4", times -> times.of(Contestant.LINUX)),
          new Series("safe-exec, portable", "#8db9ea", times -> times.of(Contestant.PORTABLE)),
          new Series("Best Java peer", "#e08a1e", Times::bestPeer),
          new Series("C, reading only", "#a9afb6", times -> times.of(Contestant.C)));

  private static final int LEFT = 270;
  private static final int TOP = 84;
  private static final int LONGEST_BAR = 430;
  private static final int BAR = 14;
  private static final int GROUP = BAR * SERIES.size() + 18;

  private final StringBuilder svg = new StringBuilder();

  private Chart() {}

  /** Prints the headline table, and draws it to the file that the first word names. */
  public static void write(Options options) throws Exception {
    List<String> words = options.rows();
    if (words.isEmpty()) {
      throw new IllegalArgumentException("Name the file to write, as in: chart speed.svg");
    }
    var rest =
        new Options(
            words.subList(1, words.size()),
            options.only(),
            options.seconds(),
            options.jvm(),
            options.scratch());
    Files.writeString(Path.of(words.get(0)), new Chart().draw(SpeedTable.HEADLINE.measure(rest)));
  }

  private String draw(Map<Row, Times> rows) {
    add(
        "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 760 %d' font-family='sans-serif' font-size='12' fill='#24292f'>",
        TOP + rows.size() * GROUP);
    add("<rect width='100%%' height='100%%' fill='white'/>");
    add(
        "<text x='12' y='24' font-size='15' font-weight='bold'>Speed relative to ProcessBuilder (dashed line); longer is faster</text>");
    add(
        "<text x='12' y='42' fill='#57606a'>JDK %d, %d cores. Each work has its own scale.</text>",
        Runtime.version().feature(), Runtime.getRuntime().availableProcessors());
    for (int i = 0; i < SERIES.size(); i++) {
      add(
          "<rect x='%d' y='54' width='11' height='11' fill='%s'/>",
          12 + 160 * i, SERIES.get(i).colour());
      add("<text x='%d' y='64'>%s</text>", 28 + 160 * i, SERIES.get(i).name());
    }
    int y = TOP;
    for (var row : rows.entrySet()) {
      drawGroup(row.getKey().title(), row.getValue(), y);
      y += GROUP;
    }
    return svg.append("</svg>\n").toString();
  }

  private void drawGroup(String title, Times times, int top) {
    double[] speeds =
        SERIES.stream()
            .mapToDouble(series -> times.of(Contestant.JDK) / series.nanos().applyAsDouble(times))
            .toArray();
    double unit = LONGEST_BAR / Arrays.stream(speeds).filter(Double::isFinite).reduce(1, Math::max);
    add("<text x='%d' y='%d' text-anchor='end'>%s</text>", LEFT - 10, top + 2 * BAR + 3, title);
    for (int i = 0; i < speeds.length; i++) {
      if (Double.isFinite(speeds[i])) {
        int y = top + i * BAR;
        add(
            "<rect x='%d' y='%d' width='%.1f' height='%d' fill='%s'/>",
            LEFT, y, speeds[i] * unit, BAR - 2, SERIES.get(i).colour());
        add(
            "<text x='%.1f' y='%d' font-size='11'>%s</text>",
            LEFT + Math.max(1, speeds[i]) * unit + 5, y + BAR - 4, Markdown.ratio(speeds[i]));
      }
    }
    add(
        "<path d='M%.1f %d v%d' stroke='#24292f' stroke-dasharray='3 2'/>",
        LEFT + unit, top - 3, BAR * SERIES.size() + 4);
  }

  @FormatMethod
  private void add(String format, Object... values) {
    svg.append(String.format(Locale.ROOT, format, values)).append('\n');
  }
}
