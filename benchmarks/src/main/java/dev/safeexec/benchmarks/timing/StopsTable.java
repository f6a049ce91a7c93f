package dev.safeexec.benchmarks.timing;

import dev.safeexec.benchmarks.Markdown;
import dev.safeexec.benchmarks.Options;
import dev.safeexec.command.Child;
import dev.safeexec.command.Command;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** How long it takes to stop many children at once, each from a thread of its own. */
public final class StopsTable {
  private static final List<String> SLEEP = List.of("sleep", "600");

  private StopsTable() {}

  /** Measures and prints the table. */
  public static void print(Options options) throws Exception {
    Markdown.heading(
        "Stops at once",
        List.of(
            "Children",
            "ProcessBuilder, child alone, ms",
            "ProcessBuilder, with descendants, ms",
            "linux, ms",
            "portable, ms"));
    for (int count : options.select(List.of(100, 1000), String::valueOf)) {
      List<String> cells = new ArrayList<>(List.of(Markdown.figure(count)));
      for (String way : List.of("jdk-child", "jdk-tree", "linux", "portable")) {
        cells.add(Markdown.figure(inNewJvm(way, count)));
      }
      Markdown.row(cells);
    }
  }

  private static double inNewJvm(String way, int count) {
    return Double.parseDouble(
        Command.of(Path.of(System.getProperty("java.home"), "bin", "java"))
            .args("--enable-native-access=ALL-UNNAMED", "-Dsafeexec.engine=" + way)
            .args("-cp", System.getProperty("java.class.path"), StopsTable.class.getName())
            .args(way, Integer.toString(count))
            .run()
            .stdout()
            .trimmed());
  }

  /** Takes a way to stop and a number of children, and prints the milliseconds. */
  public static void main(String[] args) throws Exception {
    int count = Integer.parseInt(args[1]);
    var threads =
        new ThreadPoolExecutor(count, count, 0, TimeUnit.SECONDS, new LinkedBlockingQueue<>());
    threads.prestartAllCoreThreads();
    try {
      List<Callable<Integer>> stops = new ArrayList<>();
      for (int i = 0; i < count; i++) {
        stops.add(start(args[0]));
      }
      long start = System.nanoTime();
      for (Future<Integer> exitCode : threads.invokeAll(stops)) {
        if (exitCode.get() != 143) {
          throw new IllegalStateException("A child ended with " + exitCode.get());
        }
      }
      System.out.println((System.nanoTime() - start) / 1e6);
    } finally {
      threads.shutdown();
    }
  }

  /** Starts a child, and returns what stops it and gives its exit code. */
  private static Callable<Integer> start(String way) throws IOException {
    if (!way.startsWith("jdk")) {
      Child child = Command.of(SLEEP).spawn();
      return () -> child.stop().exitCode();
    }
    Process process = new ProcessBuilder(SLEEP).start();
    return () -> {
      if (way.equals("jdk-tree")) {
        process.descendants().forEach(ProcessHandle::destroy);
      }
      process.destroy();
      return process.waitFor();
    };
  }
}
