package dev.safeexec.benchmarks.timing;

import dev.safeexec.benchmarks.Markdown;
import dev.safeexec.benchmarks.Options;
import dev.safeexec.benchmarks.libraries.Contestant;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;

/** Any row of the speed tables under JMH, a fork for each cell, as a check on the interleaving. */
@State(Scope.Benchmark)
public class JmhTable {
  private static final List<String> USUAL_ROWS = List.of("echo", "capture", "ascii");
  private static final int ITERATIONS = 4;

  @Param("echo")
  public String work = "";

  @Param("linux")
  public String contestant = "";

  @Param("/tmp")
  public String directory = "";

  @SuppressWarnings("NullAway.Init") // JMH calls prepare() first.
  private Operation operation;

  @Setup
  public void prepare() throws IOException {
    operation =
        new Operation(
            Contestant.of(contestant).load(), Works.named(work), new Inputs(Path.of(directory)));
  }

  @Benchmark
  public void operate() throws Exception {
    operation.run();
  }

  @TearDown
  public void release() throws IOException {
    operation.close();
  }

  /** Measures and prints the table. */
  public static void print(Options options) {
    var all = new LinkedHashMap<String, Row>();
    Stream.of(SpeedTable.values())
        .flatMap(table -> table.rows().stream())
        .forEach(row -> all.putIfAbsent(row.id(), row));
    List<Row> rows =
        options.select(List.copyOf(all.values()), Row::id).stream()
            .filter(row -> !options.rows().isEmpty() || USUAL_ROWS.contains(row.id()))
            .toList();
    List<Contestant> columns =
        options.columns(
            Contestant.LINUX,
            Contestant.PORTABLE,
            Contestant.JDK,
            Contestant.COMMONS,
            Contestant.ZT,
            Contestant.NU,
            Contestant.NU_BLOCKING);
    List<Ratio> ratios =
        List.of(
            Ratio.of(Contestant.LINUX, Contestant.JDK),
            Ratio.toBestPeer(Contestant.LINUX),
            Ratio.of(Contestant.PORTABLE, Contestant.COMMONS));
    long millis =
        (long) (options.seconds() * 1000 / (rows.size() * columns.size() * 2 * ITERATIONS));
    Ratio.printHeading("JMH", columns, ratios);
    for (Row row : rows) {
      var nanos = new LinkedHashMap<Contestant, Double>();
      for (Contestant column : columns) {
        nanos.put(
            column,
            row.variants().stream()
                .mapToDouble(variant -> measure(variant, column, millis, options))
                .min()
                .orElseThrow());
      }
      var times = new Times(nanos);
      Markdown.row(row.cells(times, Ratio.cells(ratios, times)));
    }
  }

  private static double measure(Work work, Contestant contestant, long millis, Options options) {
    var jvm = new ArrayList<>(options.jvm());
    jvm.add("--enable-native-access=ALL-UNNAMED");
    var settings =
        new OptionsBuilder()
            .include(JmhTable.class.getName())
            .param("work", work.id())
            .param("contestant", contestant.id())
            .param("directory", options.scratch().toString())
            .mode(Mode.AverageTime)
            .timeUnit(TimeUnit.NANOSECONDS)
            .forks(1)
            .jvmArgs(jvm.toArray(String[]::new))
            .warmupIterations(ITERATIONS)
            .warmupTime(TimeValue.milliseconds(millis))
            .measurementIterations(ITERATIONS)
            .measurementTime(TimeValue.milliseconds(millis))
            .shouldFailOnError(true)
            .verbosity(VerboseMode.SILENT)
            .build();
    try {
      return new Runner(settings).runSingle().getPrimaryResult().getStatistics().getPercentile(50);
    } catch (RunnerException e) {
      System.err.println(contestant.id() + " could not do " + work.id() + ": " + e);
      return Double.NaN;
    }
  }
}
