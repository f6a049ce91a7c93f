package dev.safeexec.benchmarks.lines;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.safeexec.command.Command;
import dev.safeexec.command.Sink;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.Arrays;

/**
 * One way to read lines, alone in a JVM with default settings, as in a user's own loop. It prints
 * the median nanoseconds of a pass, and a checksum of the lines.
 */
public enum LineReader {
  LINES,
  SINK,
  PORTABLE,
  READ_LINE,
  READ_LINE_LARGE_BUFFER,
  JDK_STREAM;

  private static final int WARM_UP = 6;
  private static final int PASSES = 9;

  private static long checksum;

  /** Keeping it forces each way to really make its strings. */
  @SuppressWarnings("unused")
  private static String last = "";

  /** Takes the name of a way, and a file. */
  public static void main(String[] args) throws IOException, InterruptedException {
    LineReader way = valueOf(args[0]);
    if (way == PORTABLE) {
      System.setProperty("safeexec.engine", "portable");
    }
    long[] times = new long[WARM_UP + PASSES];
    for (int pass = 0; pass < times.length; pass++) {
      long start = System.nanoTime();
      way.read(args[1]);
      times[pass] = System.nanoTime() - start;
    }
    Arrays.sort(times, WARM_UP, times.length);
    System.out.println(times[WARM_UP + PASSES / 2] + " " + checksum);
  }

  private void read(String file) throws IOException, InterruptedException {
    switch (this) {
      case LINES, PORTABLE ->
          Command.of("cat", file).spawn().stdout().lines().forEach(LineReader::take);
      case SINK -> Command.of("cat", file).stdout(Sink.lines(LineReader::take)).run();
      case READ_LINE, READ_LINE_LARGE_BUFFER, JDK_STREAM -> {
        Process cat = new ProcessBuilder("cat", file).start();
        int size = this == READ_LINE_LARGE_BUFFER ? 65_536 : 8192;
        try (var reader =
            new BufferedReader(new InputStreamReader(cat.getInputStream(), UTF_8), size)) {
          if (this == JDK_STREAM) {
            reader.lines().forEach(LineReader::take);
          }
          for (String line; (line = reader.readLine()) != null; ) {
            take(line);
          }
        }
        cat.waitFor();
      }
    }
  }

  private static void take(String line) {
    last = line;
    checksum += line.length() + 1;
  }
}
