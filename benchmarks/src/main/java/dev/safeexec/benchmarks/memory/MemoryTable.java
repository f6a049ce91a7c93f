package dev.safeexec.benchmarks.memory;

import static dev.safeexec.benchmarks.Markdown.figure;
import static dev.safeexec.benchmarks.Markdown.ratio;

import dev.safeexec.benchmarks.Markdown;
import java.util.Arrays;
import java.util.List;

/**
 * Prints shared memory and the codec, each beside the plain way to do the same. It needs a heap of
 * 3 GB. Arguments choose among the tables {@code handover}, {@code access} and {@code codec}.
 */
public final class MemoryTable {
  private static final long BATCH_NANOS = 100_000_000;
  private static final int BATCHES = 7;

  /** Does some work a number of times. */
  interface Work {
    void repeat(int times) throws Exception;
  }

  private MemoryTable() {}

  /** Measures and prints. */
  public static void main(String[] args) throws Exception {
    for (String table : args.length > 0 ? args : new String[] {"handover", "access", "codec"}) {
      switch (table) {
        case "handover" -> Handover.print();
        case "access" -> Access.print();
        case "codec" -> Encodings.print();
        default -> throw new IllegalArgumentException("Choose handover, access or codec.");
      }
    }
  }

  static void heading(String title, String ours, String theirs) {
    Markdown.heading(title, List.of("Work", ours, theirs, "Times as fast"));
  }

  static void row(String work, double ours, double theirs) {
    Markdown.row(List.of(work, figure(ours), figure(theirs), ratio(theirs / ours)));
  }

  /** Returns the median time of one repetition, in nanoseconds, once warm. */
  static double nanos(Work work) throws Exception {
    int times = 1;
    while (time(work, times) < BATCH_NANOS || time(work, times) < BATCH_NANOS / 2) {
      times *= 2;
    }
    double[] each = new double[BATCHES];
    for (int i = 0; i < BATCHES; i++) {
      each[i] = (double) time(work, times) / times;
    }
    return median(each);
  }

  static long time(Work work, int times) throws Exception {
    long start = System.nanoTime();
    work.repeat(times);
    return System.nanoTime() - start;
  }

  static double median(double[] values) {
    return Arrays.stream(values).sorted().toArray()[values.length / 2];
  }
}
