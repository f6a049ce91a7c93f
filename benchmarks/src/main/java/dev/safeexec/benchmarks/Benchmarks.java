package dev.safeexec.benchmarks;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.safeexec.benchmarks.allow.AllowlistTable;
import dev.safeexec.benchmarks.cluster.ClusterTable;
import dev.safeexec.benchmarks.commons.BridgeTable;
import dev.safeexec.benchmarks.faults.FaultTable;
import dev.safeexec.benchmarks.fork.ForkTables;
import dev.safeexec.benchmarks.fork.HealthTable;
import dev.safeexec.benchmarks.lines.LinesTable;
import dev.safeexec.benchmarks.memory.MemoryTable;
import dev.safeexec.benchmarks.sandbox.SandboxTable;
import dev.safeexec.benchmarks.timing.Chart;
import dev.safeexec.benchmarks.timing.ColdTable;
import dev.safeexec.benchmarks.timing.CrowdTable;
import dev.safeexec.benchmarks.timing.FakesTable;
import dev.safeexec.benchmarks.timing.GrowthTable;
import dev.safeexec.benchmarks.timing.JmhTable;
import dev.safeexec.benchmarks.timing.SpeedTable;
import dev.safeexec.benchmarks.timing.StopsTable;
import dev.safeexec.benchmarks.timing.TerminalTable;
import dev.safeexec.benchmarks.timing.VirtualTable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;

/** Prints the table that its first argument names. */
public final class Benchmarks {
  private interface Printer<T> {
    void print(T arguments) throws Exception;
  }

  private record Table(String name, String about, Printer<String[]> printer) {}

  private static final List<Table> TABLES =
      List.of(
          table("headline", "the main ratios, beside every peer and C", SpeedTable.HEADLINE::print),
          table("chart", "FILE: the headline table, also drawn as SVG", Chart::write),
          table(
              "launch",
              "lookup, environment, arguments, timeouts, stopping",
              SpeedTable.LAUNCH::print),
          table("sources", "each source, small and large", SpeedTable.SOURCES::print),
          table("sinks", "each sink, small and large", SpeedTable.SINKS::print),
          table("streams", "each live reader, small and large", SpeedTable.STREAMS::print),
          table("lines", "real programs' lines, each reader in a plain main", LinesTable::print),
          table("pipeline", "three stages beside sh -c", SpeedTable.PIPELINE::print),
          table("growth", "time and memory at ten times the size", GrowthTable::print),
          table("cold", "a new JVM that runs one command", ColdTable::print),
          table(
              "crowd",
              "threads and launch time with 500 and 2,000 live children",
              CrowdTable::print),
          table("virtual", "virtual beside platform threads ", VirtualTable::print),
          table("stops", "100 and 1,000 children stopped at once", StopsTable::print),
          table("terminal", "pseudo-terminals beside pty4j", TerminalTable::print),
          table("fakes", "a faked echo beside the real one", FakesTable::print),
          table("sandbox", "sandboxes and limits beside bubblewrap", SandboxTable::print),
          table("jmh", "the same works under JMH", JmhTable::print),
          table("faults", "awkward children, on each library", FaultTable::print),
          new Table("fork", "forks and pools beside Node and Piscina", ForkTables::main),
          new Table("health", "a server's health checks while it hashes", HealthTable::main),
          new Table("memory", "the codec, shared memory and a transfer of 1 GB", MemoryTable::main),
          new Table("cluster", "reloads, crashes and throughput beside PM2", ClusterTable::main),
          new Table("bridge", "SafeExecutor beside DefaultExecutor", BridgeTable::main),
          new Table("allowlist", "validators and policies", AllowlistTable::main));

  private Benchmarks() {}

  /** Takes a table's name, then its rows and options. */
  public static void main(String[] args) throws Exception {
    for (Table table : TABLES) {
      if (args.length > 0 && table.name().equals(args[0])) {
        try {
          table.printer().print(Arrays.copyOfRange(args, 1, args.length));
        } catch (IllegalArgumentException e) {
          System.err.println(e.getMessage());
          System.exit(2);
        }
        return;
      }
    }
    System.err.println(
        "Usage: java -jar benchmarks.jar TABLE [ROW...] [--only=A,B] [--seconds=N] [--jvm=OPTION]");
    TABLES.forEach(table -> System.err.printf("  %-10s %s%n", table.name(), table.about()));
    System.exit(2);
  }

  private static Table table(String name, String about, Printer<Options> printer) {
    return new Table(
        name,
        about,
        words -> {
          Path scratch = Files.createTempDirectory("safe-exec-benchmarks");
          Runtime.getRuntime().addShutdownHook(new Thread(() -> delete(scratch)));
          printer.print(Options.parse(List.of(words), scratch));
        });
  }

  private static void delete(Path directory) {
    try {
      MoreFiles.deleteRecursively(directory, RecursiveDeleteOption.ALLOW_INSECURE);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
