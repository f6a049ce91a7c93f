package dev.safeexec.benchmarks.timing;

import static dev.safeexec.benchmarks.libraries.Contestant.C;
import static dev.safeexec.benchmarks.libraries.Contestant.COMMONS;
import static dev.safeexec.benchmarks.libraries.Contestant.JDK;
import static dev.safeexec.benchmarks.libraries.Contestant.LINUX;
import static dev.safeexec.benchmarks.libraries.Contestant.LINUX_ASYNC;
import static dev.safeexec.benchmarks.libraries.Contestant.LINUX_SPAWN;
import static dev.safeexec.benchmarks.libraries.Contestant.NU;
import static dev.safeexec.benchmarks.libraries.Contestant.NU_BLOCKING;
import static dev.safeexec.benchmarks.libraries.Contestant.PORTABLE;
import static dev.safeexec.benchmarks.libraries.Contestant.PORTABLE_ASYNC;
import static dev.safeexec.benchmarks.libraries.Contestant.PORTABLE_SPAWN;
import static dev.safeexec.benchmarks.libraries.Contestant.SHELL;
import static dev.safeexec.benchmarks.libraries.Contestant.ZT;
import static dev.safeexec.benchmarks.timing.Inputs.SMALL;
import static dev.safeexec.benchmarks.timing.Works.MB;

import dev.safeexec.benchmarks.Markdown;
import dev.safeexec.benchmarks.Options;
import dev.safeexec.benchmarks.libraries.Contestant;
import dev.safeexec.benchmarks.libraries.Job.Input;
import dev.safeexec.benchmarks.libraries.Job.Output;
import dev.safeexec.benchmarks.timing.Inputs.Text;
import dev.safeexec.benchmarks.timing.Works.Feed;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.Stream;

/** The tables in which warm contestants race on the same works. A ratio above 1 is a lead. */
public enum SpeedTable {
  HEADLINE("Headline"),
  LAUNCH("Launching and stopping"),
  SOURCES("Sources"),
  SINKS("Sinks"),
  STREAMS("Live streams"),
  PIPELINE("Pipelines");

  private static final int LARGE = 20 * MB;

  private final String title;

  SpeedTable(String title) {
    this.title = title;
  }

  /** Measures and prints the table. */
  public void print(Options options) throws Exception {
    var _ = measure(options);
  }

  Map<Row, Times> measure(Options options) throws Exception {
    List<Row> rows = options.select(rows(), Row::id);
    List<Contestant> columns = columns(options);
    List<Ratio> ratios = ratios().stream().filter(ratio -> columns.contains(ratio.ours())).toList();
    var results = new LinkedHashMap<Row, Times>();
    try (var arena = new Arena(columns, options)) {
      Ratio.printHeading(title, columns, ratios);
      for (Row row : rows) {
        Times times =
            arena.race(row.variants(), options.seconds() / rows.size()).stream()
                .reduce(Times::best)
                .orElseThrow();
        Markdown.row(row.cells(times, Ratio.cells(ratios, times)));
        results.put(row, times);
      }
    }
    return results;
  }

  private List<Contestant> columns(Options options) {
    return switch (this) {
      case HEADLINE, STREAMS ->
          options.columns(LINUX, PORTABLE, JDK, COMMONS, ZT, NU, NU_BLOCKING, C);
      case LAUNCH, SOURCES, SINKS ->
          options.columns(
              LINUX,
              LINUX_ASYNC,
              LINUX_SPAWN,
              PORTABLE,
              PORTABLE_ASYNC,
              PORTABLE_SPAWN,
              JDK,
              COMMONS,
              ZT,
              NU,
              NU_BLOCKING);
      case PIPELINE -> options.columns(LINUX, PORTABLE, JDK, SHELL);
    };
  }

  List<Ratio> ratios() {
    return switch (this) {
      case HEADLINE, STREAMS ->
          List.of(
              Ratio.of(LINUX, JDK),
              Ratio.toBestPeer(LINUX),
              Ratio.of(LINUX, C),
              Ratio.of(PORTABLE, COMMONS));
      case LAUNCH, SOURCES, SINKS ->
          List.of(
              Ratio.toBestPeer(LINUX),
              Ratio.toBestPeer(LINUX_ASYNC),
              Ratio.toBestPeer(LINUX_SPAWN),
              Ratio.of(PORTABLE, COMMONS));
      case PIPELINE -> List.of(Ratio.of(LINUX, SHELL), Ratio.of(PORTABLE, SHELL));
    };
  }

  List<Row> rows() {
    return switch (this) {
      case HEADLINE -> headline();
      case LAUNCH -> launch();
      case SOURCES -> sources();
      case SINKS -> sinks();
      case STREAMS -> streams();
      case PIPELINE ->
          List.of(
              Row.of("Three stages, 1KB", Works.pipeline(3, SMALL)),
              Row.of("Three stages, 1GB", Works.pipeline(3, 1000 * MB)));
    };
  }

  private static List<Row> headline() {
    return List.of(
        Row.of("Capture echo", Works.echo("echo")),
        Row.of("The same, with 5,000 descriptors open", Works.echo("descriptors").holding(5000)),
        Row.of("400 runs from 8 threads", Works.echo("threads").repeated(400, 8)),
        new Row("capture", "Capture 900 KB", List.of(Works.output(Output.CAPTURE, 900_000))),
        new Row(
            "bytes",
            "Stream bytes at the best buffer size",
            Stream.of(8192, 65_536, 262_144)
                .map(size -> Works.output(Output.LIVE_BYTES, Text.ASCII, 100 * MB, size))
                .toList()),
        new Row("ascii", "Stream ASCII lines", List.of(Works.output(Output.LIVE_LINES, LARGE))),
        new Row(
            "cyrillic",
            "Stream Cyrillic lines",
            List.of(Works.output(Output.LIVE_LINES, Text.CYRILLIC, LARGE, 65_536))));
  }

  private static List<Row> launch() {
    return List.of(
        Row.of("Found on the PATH", Works.echo("echo")),
        Row.of("By absolute path", Works.absolutePath()),
        Row.of("One more variable", Works.variables(1)),
        Row.of("1,000 more variables", Works.variables(1000)),
        Row.of("5,000 arguments", Works.arguments(5000)),
        Row.of(
            "A timeout that is not reached",
            Works.echo("timeout-set", job -> job.within(Duration.ofMinutes(1)))),
        Row.of("A timeout of 5 ms that fires", Works.expiring(Duration.ofMillis(5))),
        Row.of("Start and stop one process", Works.stopping(0)),
        Row.of("Start and stop a tree of 11", Works.stopping(10)));
  }

  private static List<Row> sources() {
    var rows = new ArrayList<Row>();
    for (Feed feed : Feed.values()) {
      rows.addAll(
          smallAndLarge(
              "Source." + feed.name().toLowerCase(Locale.ROOT), size -> Works.input(feed, size)));
    }
    rows.add(
        Row.of(
            "Source.inherit", Works.echo("from-inherit", job -> job.from(new Input.Inherited()))));
    return rows;
  }

  private static List<Row> sinks() {
    var rows = new ArrayList<>(outputs("Sink.capture", Output.CAPTURE_ALL));
    for (Output output :
        List.of(
            Output.FILE,
            Output.APPEND,
            Output.STREAM,
            Output.LINES,
            Output.TEE,
            Output.DISCARD,
            Output.INHERIT)) {
      rows.addAll(outputs("Sink." + output.name().toLowerCase(Locale.ROOT), output));
    }
    return rows;
  }

  private static List<Row> streams() {
    var rows = new ArrayList<>(outputs("stream()", Output.LIVE_BYTES));
    rows.addAll(outputs("transferTo", Output.LIVE_TRANSFER));
    rows.addAll(outputs("lines()", Output.LIVE_LINES));
    rows.addAll(outputs("records", Output.LIVE_RECORDS));
    rows.add(Row.of("1,000 turns with cat", Works.conversation()));
    return rows;
  }

  private static List<Row> outputs(String title, Output output) {
    return smallAndLarge(title, size -> Works.output(output, size));
  }

  private static List<Row> smallAndLarge(String title, IntFunction<Work> work) {
    return Stream.of(SMALL, LARGE)
        .map(size -> Row.of(title + " " + Works.label(size), work.apply(size)))
        .toList();
  }
}
