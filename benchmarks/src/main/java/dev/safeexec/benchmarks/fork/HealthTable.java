package dev.safeexec.benchmarks.fork;

import dev.safeexec.command.Child;
import dev.safeexec.command.Command;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Prints how the {@code hash} sample's health check fares while {@code wrk} loads each of its other
 * two routes. Run it from the repository's root, after the samples are packaged.
 */
public final class HealthTable {
  private static final int FILE_BYTES = 8 << 20;
  private static final int SECONDS = 5;
  private static final Map<String, Double> MILLIS = Map.of("us", 0.001, "ms", 1.0, "s", 1000.0);

  private HealthTable() {}

  /** Measures and prints. */
  public static void main(String[] args) throws IOException {
    Path root = Files.createTempDirectory("hash");
    byte[] content = new byte[FILE_BYTES];
    new Random(1).nextBytes(content);
    Path file = Files.write(root.resolve("data"), content);
    Command sample =
        Command.of(Path.of(System.getProperty("java.home"), "bin", "java"))
            .args("-jar", "samples/target/samples.jar", "hash", "--port", "0", "--root")
            .arg(root);
    try (Child server = sample.spawn()) {
      String line = server.stdout().awaitLine(l -> l.contains("http"), Duration.ofSeconds(30));
      URI address = URI.create(line.substring(line.indexOf("http")));
      wrk(address.resolve("/healthz"), 1, 2).run();
      System.out.println("| 10 connections load | 8 MiB hashes a second | p99 of /healthz, ms |");
      System.out.println("|---|--:|--:|");
      double pooled = row(address, "/hash");
      double inline = row(address, "/hash-sync");
      System.out.printf(
          Locale.ROOT, "%nWith the pool, the p99 is %.1f times lower.%n", inline / pooled);
    } finally {
      Files.delete(file);
      Files.delete(root);
    }
  }

  private static double row(URI server, String route) {
    URI loaded = server.resolve(route + "?file=data");
    wrk(loaded, 10, 2).run();
    var load = wrk(loaded, 10, SECONDS).runAsync();
    Matcher p99 =
        find(
            wrk(server.resolve("/healthz"), 1, SECONDS).run().stdout().text(),
            "99% +([\\d.]+)(\\w+)");
    double millis =
        Double.parseDouble(p99.group(1)) * MILLIS.getOrDefault(p99.group(2), Double.NaN);
    String rate = find(load.join().stdout().text(), "Requests/sec: +(\\d+)").group(1);
    System.out.printf(Locale.ROOT, "| %s | %s | %.2f |%n", route, rate, millis);
    return millis;
  }

  private static Command wrk(URI url, int connections, int seconds) {
    return Command.of(
        "wrk", "--latency", "-t1", "-c" + connections, "-d" + seconds, url.toString());
  }

  private static Matcher find(String report, String regex) {
    Matcher matcher = Pattern.compile(regex).matcher(report);
    if (!matcher.find() || report.contains("Non-2xx") || report.contains("Socket errors")) {
      throw new IllegalStateException("Some requests failed:\n" + report);
    }
    return matcher;
  }
}
