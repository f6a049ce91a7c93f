package dev.safeexec.benchmarks.fork;

import dev.safeexec.benchmarks.fork.Workloads.Order;
import dev.safeexec.fork.Fork;
import dev.safeexec.pool.WorkerPool;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/**
 * What one exchange costs in CPU, and how long it takes when both sides have gone to sleep. Back to
 * back, each side spins while the other works, which is quick and flatters us. Times are seconds.
 */
final class Paced {
  private static final int PAUSE_MILLIS = 5;
  private static final int PAUSES = 400;
  private static final long BUSY_NANOS = 2_000_000_000L;

  /** A way to measure an exchange. */
  interface Figure {
    double of(Runnable trip) throws Exception;
  }

  private Paced() {}

  static double messages(Figure figure) throws Exception {
    try (Fork<Order, Order> fork = Fork.of(Workloads.Echo.class).start()) {
      return warmedUp(figure, () -> Workloads.exchange(fork, 1, 1));
    }
  }

  static double calls(Figure figure) throws Exception {
    try (WorkerPool<Order, Order> pool = Workloads.pool()) {
      return warmedUp(figure, () -> Workloads.call(pool, 1));
    }
  }

  private static double warmedUp(Figure figure, Runnable trip) throws Exception {
    busyCpu(trip);
    timeAfterPause(trip);
    return figure.of(trip);
  }

  static double busyCpu(Runnable trip) throws IOException {
    double before = cpu();
    long trips = 0;
    for (long start = System.nanoTime(); System.nanoTime() - start < BUSY_NANOS; trips++) {
      trip.run();
    }
    return (cpu() - before) / (double) trips;
  }

  static double timeAfterPause(Runnable trip) throws Exception {
    return Workloads.median(
        PAUSES,
        () -> {
          Thread.sleep(PAUSE_MILLIS);
          long start = System.nanoTime();
          trip.run();
          return (System.nanoTime() - start) / 1e9;
        });
  }

  /** Less what the pauses cost by themselves. */
  static double cpuAfterPause(Runnable trip) throws Exception {
    double before = cpu();
    timeAfterPause(trip);
    double between = cpu();
    timeAfterPause(() -> {});
    return (between - before - (cpu() - between)) / PAUSES;
  }

  /** The time that all threads of this JVM and its children have run. */
  private static double cpu() throws IOException {
    ProcessHandle self = ProcessHandle.current();
    long nanos = 0;
    for (ProcessHandle process : Stream.concat(Stream.of(self), self.children()).toList()) {
      try (Stream<Path> threads = Files.list(Path.of("/proc/" + process.pid() + "/task"))) {
        for (Path thread : threads.toList()) {
          String stat = Files.readString(thread.resolve("schedstat"));
          nanos += Long.parseLong(stat.substring(0, stat.indexOf(' ')));
        }
      }
    }
    return nanos / 1e9;
  }
}
