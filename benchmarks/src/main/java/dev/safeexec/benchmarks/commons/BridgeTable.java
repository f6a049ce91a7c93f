package dev.safeexec.benchmarks.commons;

import dev.safeexec.Exec;
import dev.safeexec.benchmarks.Markdown;
import dev.safeexec.benchmarks.timing.Interleaving;
import dev.safeexec.commons.SafeExecutor;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.apache.commons.exec.CommandLine;
import org.apache.commons.exec.DefaultExecutor;
import org.apache.commons.exec.ExecuteWatchdog;
import org.apache.commons.exec.Executor;
import org.apache.commons.exec.PumpStreamHandler;
import org.jspecify.annotations.Nullable;

/** Times the same commons-exec code on {@link DefaultExecutor} and on {@link SafeExecutor}. */
public final class BridgeTable {
  private static final int MEGABYTE = 1_000_000;

  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  private record Work(CommandLine line, int outputSize, byte @Nullable [] input, boolean watched) {}

  private BridgeTable() {}

  /** Prints the table. */
  public static void main(String[] args) throws Exception {
    Markdown.heading(
        "Through commons-exec's API, on the " + Exec.engine().name() + " engine",
        List.of("Work", "DefaultExecutor, µs", "SafeExecutor, µs", "Ratio"));
    CommandLine echo = new CommandLine("echo").addArgument("hi");
    row("Capture `echo hi`", new Work(echo, 3, null, false), 8);
    row("The same, with a watchdog", new Work(echo, 3, null, true), 2);
    Path file = Files.createTempFile("bridge", ".bin");
    try {
      for (int size : new int[] {50_000, MEGABYTE, 50 * MEGABYTE}) {
        Files.write(file, new byte[size]);
        CommandLine cat = new CommandLine("cat").addArgument(file.toString(), false);
        row("Capture " + describe(size), new Work(cat, size, null, false), 2);
      }
    } finally {
      Files.delete(file);
    }
    for (int size : new int[] {1_000, 20 * MEGABYTE}) {
      Work work = new Work(new CommandLine("cat"), size, new byte[size], false);
      row(describe(size) + " through `cat`", work, 2);
    }
  }

  private static String describe(int size) {
    return size < MEGABYTE ? size / 1_000 + " KB" : size / MEGABYTE + " MB";
  }

  private static void row(String name, Work work, double seconds) throws Exception {
    var output = new ByteArrayOutputStream(work.outputSize());
    Map<Class<?>, Callable<Double>> samplers = new LinkedHashMap<>();
    samplers.put(DefaultExecutor.class, () -> micros(DefaultExecutor.builder(), work, output));
    samplers.put(SafeExecutor.class, () -> micros(SafeExecutor.builder(), work, output));
    List<Double> medians = List.copyOf(Interleaving.medians(samplers, seconds).values());
    Markdown.row(
        List.of(
            name,
            Markdown.figure(medians.get(0)),
            Markdown.figure(medians.get(1)),
            Markdown.ratio(medians.get(0) / medians.get(1))));
  }

  private static double micros(
      DefaultExecutor.Builder<?> builder, Work work, ByteArrayOutputStream output)
      throws IOException {
    output.reset();
    long start = System.nanoTime();
    Executor executor = builder.get();
    byte[] input = work.input();
    executor.setStreamHandler(
        new PumpStreamHandler(
            output, System.err, input == null ? null : new ByteArrayInputStream(input)));
    if (work.watched()) {
      executor.setWatchdog(ExecuteWatchdog.builder().setTimeout(Duration.ofMinutes(1)).get());
    }
    executor.execute(work.line());
    double micros = (System.nanoTime() - start) / 1e3;
    if (output.size() != work.outputSize()) {
      throw new IllegalStateException(work.line() + " gave " + output.size() + " bytes.");
    }
    return micros;
  }
}
