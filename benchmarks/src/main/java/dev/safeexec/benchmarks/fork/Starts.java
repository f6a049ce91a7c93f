package dev.safeexec.benchmarks.fork;

import dev.safeexec.fork.Fork;
import dev.safeexec.fork.ForkExitException;
import dev.safeexec.pool.Task;
import dev.safeexec.pool.WorkerPool;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.concurrent.Callable;
import java.util.stream.Stream;

/** How soon a new JVM answers, with and without a class-data archive. Times are seconds. */
final class Starts {
  static final int RUNS = 15;
  static final String CACHE = "safeexec.cache.dir";

  static final class Pid implements Task<Integer, Long> {
    @Override
    public Long run(Integer unused) throws IOException {
      // ProcessHandle.current() would add the start-up of lambdas, which Node's half does not pay.
      return Long.valueOf(Files.readSymbolicLink(Path.of("/proc/self")).toString());
    }
  }

  private Starts() {}

  static double withoutArchive() throws Exception {
    return Workloads.median(RUNS, Workloads::firstReply);
  }

  static double withArchive() throws Exception {
    return inEmptyCache(() -> {
      try (var _ = Fork.of(Workloads.Echo.class).start()) {
        awaitArchive();
      }
      return withoutArchive();
    });
  }

  static double replacement() throws Exception {
    return inEmptyCache(() -> {
      try (var pool = WorkerPool.of(Pid.class).workers(1).start()) {

        awaitArchive();
        return Workloads.median(RUNS, () -> replace(pool));
      }
    });
  }

  private static double replace(WorkerPool<Integer, Long> pool) throws InterruptedException {
    long victim = pool.call(0);
    Thread.sleep(100);
    long start = System.nanoTime();
    ProcessHandle.of(victim).orElseThrow().destroyForcibly();
    while (true) {
      try {
        if (pool.call(0) != victim) {
          return (System.nanoTime() - start) / 1e9;
        }
      } catch (ForkExitException tookItAlong) {
        // The victim began the task before it died.
      }
    }
  }

  private static double inEmptyCache(Callable<Double> measurement) throws Exception {
    Path cache = Files.createTempDirectory("cache");
    System.setProperty(CACHE, cache.toString());
    try {
      return measurement.call();
    } finally {
      System.setProperty(CACHE, "");
      try (Stream<Path> files = Files.walk(cache)) {
        files.sorted(Comparator.reverseOrder()).forEach(file -> file.toFile().delete());
      }
    }
  }

  private static void awaitArchive() throws IOException, InterruptedException {
    Path directory = Path.of(System.getProperty(CACHE), "safe-exec");
    for (int tenths = 0; tenths < 600; tenths++) {
      try (Stream<Path> files = Files.list(directory)) {
        if (files.anyMatch(file -> file.toString().endsWith(".jsa"))) {
          return;
        }
      }
      Thread.sleep(100);
    }
    throw new IllegalStateException("No archive was built in " + directory);
  }
}
