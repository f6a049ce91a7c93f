package dev.safeexec.benchmarks.timing;

import dev.safeexec.benchmarks.Markdown;
import dev.safeexec.benchmarks.Options;
import dev.safeexec.benchmarks.libraries.Contestant;
import java.util.List;
import java.util.stream.Stream;

/** Runs from virtual threads beside runs from platform threads. */
public final class VirtualTable {
  private static final int AT_ONCE = 64;
  private static final int BATCH = 500;
  private static final Work PLATFORM = Works.echo("platform").repeated(BATCH, AT_ONCE);
  private static final Work VIRTUAL =
      Works.echo("virtual").repeated(BATCH, AT_ONCE).onVirtualThreads();
  private static final Work WHOLE =
      Works.echo("virtual-10000").repeated(10_000, AT_ONCE).onVirtualThreads();

  private VirtualTable() {}

  static Stream<Work> works() {
    return Stream.of(PLATFORM, VIRTUAL, WHOLE);
  }

  /** Measures and prints the table. */
  public static void print(Options options) throws Exception {

    List<Contestant> columns =
        options.columns(Contestant.LINUX, Contestant.PORTABLE, Contestant.JDK);
    try (var arena = new Arena(columns, options)) {
      Markdown.heading(
          "Capture echo, " + AT_ONCE + " at a time",
          List.of(
              "Library",
              "Platform threads, µs a run",
              "Virtual threads, µs a run",
              "Virtual vs platform",
              "10,000 virtual threads, s",
              "Longest delay of another virtual thread meanwhile, ms"));
      List<Times> times = arena.race(List.of(PLATFORM, VIRTUAL), options.seconds() * 0.7);
      for (Contestant contestant : columns) {
        Remote remote = arena.remote(contestant);
        remote.ask("heartbeat");
        double whole = remote.time(WHOLE, 0);
        double platform = times.get(0).of(contestant);
        double virtual = times.get(1).of(contestant);
        Markdown.row(
            List.of(
                contestant.title(),
                Markdown.figure(platform / BATCH / 1e3),
                Markdown.figure(virtual / BATCH / 1e3),
                Markdown.ratio(platform / virtual),
                Markdown.figure(whole / 1e9),
                Markdown.figure(remote.ask("stall") / 1e6)));
      }
    }
  }
}
