package dev.safeexec.samples;

import dev.safeexec.command.Command;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;

/** The program that the tour runs. It is written in Java, so the tour needs no other tool. */
final class TourProgram {
  private TourProgram() {}

  /** Returns the command that starts it. */
  static Command command() {
    return Command.of(Path.of(System.getProperty("java.home"), "bin", "java"))
        .args("-XX:-PrintWarnings", "-cp", System.getProperty("java.class.path"))
        .args(TourProgram.class.getName());
  }

  public static void main(String[] args) throws IOException, InterruptedException {
    switch (args[0]) {
      case "print" -> System.out.println("[" + args[1] + "]");
      case "count" -> count(args.length > 1 ? Long.parseLong(args[1]) : Long.MAX_VALUE);
      case "read" -> read(Path.of(args[1]));
      case "sleep" -> TimeUnit.MINUTES.sleep(1);
      case "start-and-wait" -> {
        Process grandchild = new ProcessBuilder(command().args("sleep").argv()).start();
        System.out.println(grandchild.pid());
        grandchild.waitFor();
      }
      default -> throw new IllegalArgumentException(args[0]);
    }
  }

  private static void count(long last) {
    PrintStream out = new PrintStream(new BufferedOutputStream(System.out));
    for (long number = 1; number <= last; number++) {
      out.println(number);
    }
    out.flush();
  }

  private static void read(Path file) {
    try {
      System.out.println(Files.readString(file));
    } catch (IOException e) {
      System.err.println(e);
      System.exit(1);
    }
  }
}
