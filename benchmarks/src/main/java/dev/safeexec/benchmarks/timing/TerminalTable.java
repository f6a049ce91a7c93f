package dev.safeexec.benchmarks.timing;

import com.pty4j.PtyProcess;
import com.pty4j.PtyProcessBuilder;
import dev.safeexec.benchmarks.Markdown;
import dev.safeexec.benchmarks.Options;
import dev.safeexec.command.Child;
import dev.safeexec.command.Command;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Callable;

/** Pseudo-terminals beside pty4j. Both run in this JVM, in turns. */
public final class TerminalTable {
  private static final int LAUNCHES = 9;
  private static final long STREAMED = 8 << 20;
  private static final int LIVE = 200;

  private static final String[] ECHO = {"echo", "hi"};
  private static final long ECHOED = "hi\r\n".length();
  private static final String[] STREAM = {"head", "-c", Long.toString(STREAMED), "/dev/zero"};

  private TerminalTable() {}

  /** Measures and prints the table. */
  public static void print(Options options) throws Exception {
    Markdown.heading("Terminals", List.of("Work", "safe-exec", "pty4j", "safe-exec vs pty4j"));
    List<String> threads = threadsRow();
    timeRow(
        "Capture echo, ms",
        () -> median(LAUNCHES, ECHOED, () -> capture(ECHO)),
        () -> median(LAUNCHES, ECHOED, () -> readWithPty4j(ECHO)),
        options);
    timeRow(
        "Stream 8 MiB, ms",
        () -> median(1, STREAMED, () -> stream(STREAM)),
        () -> median(1, STREAMED, () -> readWithPty4j(STREAM)),
        options);
    Markdown.row(threads);
  }

  private static void timeRow(
      String work, Callable<Double> ours, Callable<Double> theirs, Options options)
      throws Exception {
    List<Double> both =
        List.copyOf(
            Interleaving.medians(new TreeMap<>(Map.of(0, ours, 1, theirs)), options.seconds() / 2)
                .values());
    Markdown.row(
        List.of(
            work,
            Markdown.figure(both.get(0) / 1e6),
            Markdown.figure(both.get(1) / 1e6),
            Markdown.ratio(both.get(1) / both.get(0))));
  }

  private static double median(int runs, long expectedBytes, Callable<Long> work) throws Exception {
    long[] nanos = new long[runs];
    for (int i = 0; i < runs; i++) {
      long start = System.nanoTime();
      long bytes = work.call();
      nanos[i] = System.nanoTime() - start;
      if (bytes != expectedBytes) {
        throw new IllegalStateException(bytes + " bytes arrived, and not " + expectedBytes);
      }
    }
    Arrays.sort(nanos);
    return (double) nanos[runs / 2];
  }

  private static Command onTerminal(String... argv) {
    return Command.of(argv[0], Arrays.copyOfRange(argv, 1, argv.length)).terminal();
  }

  private static long capture(String... argv) {
    return onTerminal(argv).run().stdout().bytes().length;
  }

  private static long stream(String... argv) {
    try (Child child = onTerminal(argv).spawn()) {
      long bytes = child.stdout().transferTo(OutputStream.nullOutputStream());
      child.waitFor();
      return bytes;
    }
  }

  private static PtyProcess startWithPty4j(String... argv) throws IOException {
    return new PtyProcessBuilder(argv).setEnvironment(System.getenv()).start();
  }

  private static long readWithPty4j(String... argv) throws IOException, InterruptedException {
    PtyProcess process = startWithPty4j(argv);
    try (InputStream output = process.getInputStream()) {
      long bytes = output.transferTo(OutputStream.nullOutputStream());
      process.waitFor();
      return bytes;
    }
  }

  /** It comes first, while neither library has a thread left from other work. */
  private static List<String> threadsRow() throws IOException, InterruptedException {

    int idle = threads();
    var children = new ArrayList<Child>();
    for (int i = 0; i < LIVE; i++) {
      children.add(onTerminal("cat").spawn());
    }
    int withOurs = threads();
    var processes = new ArrayList<PtyProcess>();
    for (int i = 0; i < LIVE; i++) {
      processes.add(startWithPty4j("cat"));
    }
    int withBoth = threads();
    children.forEach(Child::stop);
    for (PtyProcess process : processes) {
      process.destroyForcibly().waitFor();
    }
    return List.of(
        "Threads for " + LIVE + " live terminals",
        Integer.toString(withOurs - idle),
        Integer.toString(withBoth - withOurs),
        "");
  }

  private static int threads() {
    return ManagementFactory.getThreadMXBean().getThreadCount();
  }
}
