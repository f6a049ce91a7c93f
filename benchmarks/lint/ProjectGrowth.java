import com.sun.management.ThreadMXBean;
import com.sun.source.util.TaskEvent;
import com.sun.source.util.TaskListener;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;

/** How the analysis grows with a generated project: one chain of calls through every file. */
public final class ProjectGrowth {
  private static final ThreadMXBean THREAD = (ThreadMXBean) ManagementFactory.getThreadMXBean();
  private static final int ROUNDS = 4;

  /**
   * Each file forwards a script to the next, and back to one of half its number, which makes cycles
   * of every length. It gets a constant and an argv from the next, and pastes one value in.
   */
  private static final String FILE =
      """
      import java.util.*;
      final class C%1$d {
        private String last = "true";
        static void run(String script, int n) { if (n > 0) C%2$d.run(script, n); else C%3$d.run(script, n + 1); }
        static void start(String... argv) { C%2$d.start(argv); }
        static String constant(int n) { return n > 0 ? C%2$d.constant(n) : C%3$d.constant(n + 1); }
        static List<String> base() { return C%2$d.base(); }
        void use(String v) {
          run(last + constant(1), 1);
          run("ls " + v, 1);
          start("ls", v);
          new ProcessBuilder(base());
        }
      }
      """;

  private static final String LAST_FILE =
      """
      import java.util.*;
      final class C%d {
        static void run(String script, int n) { new ProcessBuilder("sh", "-c", script); C0.run(script, n); }
        static void start(String... argv) { new ProcessBuilder(argv); }
        static String constant(int n) { return "true"; }
        static List<String> base() { return List.of("git", "status"); }
      }
      """;

  /** Measures the checks of the first class, during which the whole compilation is analysed. */
  private static final class FirstClass implements TaskListener {
    private int events;
    double millis;
    double megabytes;

    @Override
    public void finished(TaskEvent event) {
      if (event.getKind() == TaskEvent.Kind.ANALYZE && events < 2) {
        // This listener is told before Error Prone is.
        int sign = events++ == 0 ? -1 : 1;
        millis += sign * THREAD.getCurrentThreadCpuTime() / 1e6;
        megabytes += sign * THREAD.getCurrentThreadAllocatedBytes() / 1e6;
      }
    }
  }

  public static void main(String[] args) throws IOException {
    FirstClass large = measure(Path.of(args[0]), 3_000);
    FirstClass small = measure(Path.of(args[0]), 300);
    System.out.println("| The analysis | 300 files | 3,000 files | Ratio |");
    System.out.println("|---|--:|--:|--:|");
    row("Processor time, ms", small.millis, large.millis);
    row("Allocated, MB", small.megabytes, large.megabytes);
  }

  private static void row(String name, double small, double large) {
    System.out.printf(Locale.ROOT, "| %s | %.0f | %.0f | %.1f |%n", name, small, large, large / small);
  }

  /** The quickest of some rounds in a warm JVM. */
  private static FirstClass measure(Path cache, int files) throws IOException {
    Path project = cache.resolve("project-" + files);
    Path sources = Files.createDirectories(project.resolve("src"));
    for (int i = 0; i < files; i++) {
      String text = i + 1 < files ? FILE.formatted(i, i + 1, i / 2) : LAST_FILE.formatted(i);
      Files.writeString(sources.resolve("C" + i + ".java"), text);
    }
    FirstClass best = null;
    for (int round = 0; round < ROUNDS; round++) {
      FirstClass cost = new FirstClass();
      long findings = LintTable.compile(project, "-XepDisableAllChecks -Xep:ShellInjection", cost).findings();
      if (findings != files - 1) {
        throw new IllegalStateException(findings + " findings in " + files + " files");
      }
      best = best == null || cost.millis < best.millis ? cost : best;
    }
    return best;
  }
}
