package dev.safeexec.benchmarks.fork;

import com.google.errorprone.annotations.FormatMethod;
import dev.safeexec.command.Command;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;

/**
 * Prints forks and pools beside Node's {@code fork} and Piscina. Run it from the repository's root,
 * with {@code node} and {@code npm} on the PATH. Arguments, if any, name the rows to run; {@code
 * health}, which needs the samples and {@code wrk}, runs only when named.
 */
public final class ForkTables {
  private static final Path NODE = Path.of("benchmarks", "node").toAbsolutePath();

  private static final Duration IDLE = Duration.ofSeconds(3);

  private enum Unit {
    MILLIS,
    MICROS,
    RATE;

    String show(double seconds) {
      double value =
          switch (this) {
            case MILLIS -> seconds * 1e3;
            case MICROS -> seconds * 1e6;
            case RATE -> 1 / seconds;
          };
      return String.format(Locale.ROOT, value < 100 ? "%.1f" : "%,.0f", value);
    }
  }

  private record Row(String name, String title, Unit unit, Callable<Double> ours) {}

  private static final List<Row> ROWS =
      List.of(
          new Row(
              "firstReply",
              "Fork to first reply, no archive, ms",
              Unit.MILLIS,
              Starts::withoutArchive),
          new Row(
              "firstReply",
              "Fork to first reply, from an archive, ms",
              Unit.MILLIS,
              Starts::withArchive),
          new Row(
              "replacement",
              "A worker's death to its replacement's reply, ms",
              Unit.MILLIS,
              Starts::replacement),
          new Row(
              "roundTrip", "Round trip of a record, us", Unit.MICROS, () -> Workloads.messages(1)),
          new Row(
              "roundTripCpu",
              "Its CPU time in both processes, us",
              Unit.MICROS,
              () -> Paced.messages(Paced::busyCpu)),
          new Row(
              "pausedTrip",
              "Round trip after 5 ms of silence, us",
              Unit.MICROS,
              () -> Paced.messages(Paced::timeAfterPause)),
          new Row(
              "pausedTripCpu",
              "Its CPU time in both processes, us",
              Unit.MICROS,
              () -> Paced.messages(Paced::cpuAfterPause)),
          new Row(
              "inFlight",
              "Round trips a second, 256 in flight",
              Unit.RATE,
              () -> Workloads.messages(Workloads.IN_FLIGHT)),
          new Row("large", "100 MB there and back, ms", Unit.MILLIS, Workloads::large),
          new Row("call", "Pool of 2: one call, us", Unit.MICROS, () -> Workloads.callers(1)),
          new Row(
              "callCpu",
              "Its CPU time in all processes, us",
              Unit.MICROS,
              () -> Paced.calls(Paced::busyCpu)),
          new Row(
              "pausedCall",
              "Pool of 2: one call after 5 ms of silence, us",
              Unit.MICROS,
              () -> Paced.calls(Paced::timeAfterPause)),
          new Row(
              "pausedCallCpu",
              "Its CPU time in all processes, us",
              Unit.MICROS,
              () -> Paced.calls(Paced::cpuAfterPause)),
          new Row(
              "callers",
              "Pool of 2: tasks a second, 8 callers",
              Unit.RATE,
              () -> Workloads.callers(8)),
          new Row("call", "Pool of 2: submit and join, us", Unit.MICROS, () -> Workloads.tasks(1)),
          new Row(
              "tasks",
              "Pool of 2: tasks a second, 256 in flight",
              Unit.RATE,
              () -> Workloads.tasks(Workloads.IN_FLIGHT)));

  private ForkTables() {}

  /** Measures and prints. */
  public static void main(String[] args) throws Exception {
    if (!Files.isDirectory(NODE.resolve("node_modules/piscina"))) {
      Command.of("npm", "install", "--no-audit", "--no-fund").directory(NODE).run();
    }
    // A dump in the background would disturb the other rows.
    System.setProperty(Starts.CACHE, "");
    List<String> chosen = List.of(args);
    String node = Command.of("node", "--version").run().stdout().trimmed();
    print("| Work | safe-exec | Node %s, Piscina | Times as fast |%n|---|--:|--:|--:|", node);
    for (Row row : ROWS) {
      if (chosen.isEmpty() || chosen.contains(row.name())) {
        double ours = row.ours().call();
        double theirs = node(row.name());
        print(
            "| %s | %s | %s | %.1f |",
            row.title(), row.unit().show(ours), row.unit().show(theirs), theirs / ours);
      }
    }
    if (chosen.isEmpty() || chosen.contains("bare")) {
      double bare = Workloads.median(Starts.RUNS, BareJvm::firstReply);
      double ours = Starts.withoutArchive();
      print(
          "%nFirst reply: a bare JVM takes %.0f ms and a fork %.0f ms, %.2f times as long.",
          bare * 1e3, ours * 1e3, ours / bare);
    }
    if (chosen.isEmpty() || chosen.contains("idle")) {
      print(
          "%nIdle for %d s, a fork, a pool of 2 and their parent use %d ms of CPU in all.",
          IDLE.toSeconds(), Workloads.idleCpu(IDLE).toMillis());
    }
  }

  private static double node(String figure) {
    Command measure = Command.of("node", "measure.js", figure).directory(NODE);
    return Double.parseDouble(measure.run().stdout().trimmed());
  }

  @FormatMethod
  private static void print(String format, Object... values) {
    System.out.println(String.format(Locale.ROOT, format, values));
  }
}
