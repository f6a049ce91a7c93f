import com.google.errorprone.ErrorProneTimings;
import com.sun.source.util.TaskListener;
import com.sun.tools.javac.api.BasicJavacTask;
import com.sun.tools.javac.util.Context;
import java.io.File;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.tools.Diagnostic;
import javax.tools.DiagnosticCollector;
import javax.tools.JavaFileObject;
import javax.tools.ToolProvider;

/** The tables of run.sh. Time in the checks is what Error Prone's own timers give them. */
public final class LintTable {
  private static final List<String> CHECKS =
      List.of("ShellInjection", "SplitCommandString", "ArgumentInjection");

  /** Milliseconds in all and in the checks, and what the checks reported. */
  record Timing(double total, double checks, long findings) {}

  private record Shape(String name, String statement) {}

  public static void main(String[] args) throws Exception {
    Path directory = Path.of(args[1]);
    switch (args[0]) {
      case "overhead" -> overhead(directory, Integer.parseInt(args[2]), args[3]);
      case "scaling" -> scaling(directory);
      default -> {
        Timing timing = compile(directory, "-XepAllErrorsAsWarnings " + args[2]);
        System.out.println(timing.total() + " " + timing.checks());
      }
    }
  }

  /** Compiles a library with Error Prone's default checks, each time in a new JVM. */
  private static void overhead(Path library, int rounds, String flags) throws Exception {
    String off = CHECKS.stream().map(c -> "-Xep:" + c + ":OFF").collect(Collectors.joining(" "));
    List<Timing> with = new ArrayList<>();
    List<Timing> without = new ArrayList<>();
    for (int round = 0; round < rounds; round++) {
      without.add(inNewJvm(library, off));
      with.add(inNewJvm(library, flags));
    }
    Timing before = median(without, Comparator.comparing(Timing::total));
    Timing after = median(with, Comparator.comparing(Timing::total));
    System.out.println(
        "| Library | Checks off, ms | Checks on, ms | Ratio | In the checks, ms | Share |");
    System.out.println("|---|--:|--:|--:|--:|--:|");
    System.out.printf(
        Locale.ROOT,
        "| %s | %.0f | %.0f | %.3f | %.0f | %.1f%% |%n",
        library.getFileName(),
        before.total(),
        after.total(),
        after.total() / before.total(),
        after.checks(),
        100 * after.checks() / (after.total() - after.checks()));
  }

  private static Timing inNewJvm(Path library, String flags) throws Exception {
    List<String> argv = new ArrayList<>();
    argv.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    argv.addAll(ManagementFactory.getRuntimeMXBean().getInputArguments());
    argv.addAll(List.of("-cp", System.getProperty("java.class.path"), "LintTable"));
    argv.addAll(List.of("once", library.toString(), flags));
    Process child = new ProcessBuilder(argv).redirectError(ProcessBuilder.Redirect.INHERIT).start();
    String output = new String(child.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
    if (child.waitFor() != 0) {
      throw new IllegalStateException(library + " did not compile");
    }
    String[] figures = output.strip().split(" ");
    return new Timing(Double.parseDouble(figures[0]), Double.parseDouble(figures[1]), 0);
  }

  private static void scaling(Path cache) throws IOException {
    List<Shape> shapes =
        List.of(
            new Shape("Concatenations", "s = s + \" -x%d \" + n;"),
            new Shape("Branches on a string", "if (n == %d) s += \" -x\"; else s += n;"),
            new Shape("Branches on an argv", "if (n == %d) argv.add(\"-x\");"),
            new Shape("Branches on new locals", "String s%1$d = s; if (n == %1$d) s%1$d += n;"));
    System.out.println("| In one method | 1,000, ms | 10,000, ms | Ratio |");
    System.out.println("|---|--:|--:|--:|");
    for (Shape shape : shapes) {
      double large = generated(cache, shape, 10_000);
      double small = generated(cache, shape, 1_000);
      System.out.printf(
          Locale.ROOT, "| %s | %.1f | %.1f | %.1f |%n", shape.name(), small, large, large / small);
    }
  }

  /** The least time in the checks, so one with no garbage collection in it, in a warm JVM. */
  private static double generated(Path cache, Shape shape, int size) throws IOException {
    Path directory = cache.resolve("generated");
    Files.writeString(
        Files.createDirectories(directory.resolve("src")).resolve("Generated.java"),
        """
        import java.util.*;
        class Generated {
          void run(String input, int n) {
            String s = "ls";
            List<String> argv = new ArrayList<>(List.of("sh"));
            %s
            Collections.addAll(argv, "-c", s + input);
            new ProcessBuilder(argv);
          }
        }
        """
            .formatted(
                IntStream.range(0, size)
                    .mapToObj(shape.statement()::formatted)
                    .collect(Collectors.joining("\n"))));
    List<Timing> timings = new ArrayList<>();
    for (int round = 0; round < 9; round++) {
      timings.add(compile(directory, "-XepDisableAllChecks -Xep:ShellInjection"));
    }
    return timings.stream().mapToDouble(Timing::checks).min().orElseThrow();
  }

  private static Timing compile(Path directory, String flags) throws IOException {
    return compile(directory, flags, new TaskListener() {});
  }

  static Timing compile(Path directory, String flags, TaskListener listener) throws IOException {
    var javac = ToolProvider.getSystemJavaCompiler();
    var diagnostics = new DiagnosticCollector<JavaFileObject>();
    List<String> options =
        List.of(
            "-d",
            Files.createDirectories(directory.resolve("classes")).toString(),
            "-classpath",
            files(directory, ".jar").stream()
                .map(Path::toString)
                .collect(Collectors.joining(File.pathSeparator)),
            "-processorpath",
            System.getProperty("java.class.path"),
            "-proc:none",
            "-Xmaxerrs",
            "1000000",
            "-Xmaxwarns",
            "1000000",
            "-XDcompilePolicy=simple",
            "-XDshould-stop.ifError=FLOW",
            "-XDaddTypeAnnotationsToSymbol=true",
            "-Xplugin:ErrorProne -XepRecordTimings " + flags);
    try (var files = javac.getStandardFileManager(null, null, StandardCharsets.UTF_8)) {
      var sources = files.getJavaFileObjectsFromPaths(files(directory.resolve("src"), ".java"));
      long start = System.nanoTime();
      var task = (BasicJavacTask) javac.getTask(null, files, diagnostics, options, null, sources);
      Context context = task.getContext();
      task.addTaskListener(listener);
      task.call();
      double total = (System.nanoTime() - start) / 1e6;
      for (var diagnostic : diagnostics.getDiagnostics()) {
        if (diagnostic.getKind() == Diagnostic.Kind.ERROR
            && !diagnostic.getMessage(null).startsWith("[ShellInjection]")) {
          throw new IllegalStateException(diagnostic.toString());
        }
      }
      var timers = ErrorProneTimings.instance(context).timings();
      if (timers.isEmpty()) {
        throw new IllegalStateException("Error Prone recorded no timings");
      }
      long nanos =
          CHECKS.stream().mapToLong(c -> timers.getOrDefault(c, Duration.ZERO).toNanos()).sum();
      long findings =
          diagnostics.getDiagnostics().stream()
              .filter(each -> each.getMessage(null).startsWith("[ShellInjection]"))
              .count();
      return new Timing(total, nanos / 1e6, findings);
    }
  }

  private static List<Path> files(Path directory, String suffix) throws IOException {
    try (Stream<Path> all = Files.walk(directory)) {
      return all.filter(path -> path.toString().endsWith(suffix))
          .filter(path -> !path.endsWith("module-info.java"))
          .sorted()
          .toList();
    }
  }

  private static Timing median(List<Timing> timings, Comparator<Timing> order) {
    return timings.stream().sorted(order).toList().get(timings.size() / 2);
  }
}
