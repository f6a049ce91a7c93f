package dev.safeexec.benchmarks.allow;

import dev.safeexec.Exec;
import dev.safeexec.validate.ArgumentRejectedException;
import dev.safeexec.validate.Policy;
import dev.safeexec.validate.Validator;
import dev.safeexec.validate.Validators;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.IntSupplier;

/** Times each built-in validator, and a policy, against the launch of {@code true}. */
public final class AllowlistTable {
  private static final int BATCHES = 21;
  private static final long BATCH_NANOS = 10_000_000;

  /** Takes every result, so that the compiler cannot drop the work. */
  @SuppressWarnings("UnusedVariable")
  private static volatile int sink;

  private final double launch = micros(() -> Exec.file("true").exitCode(), 10 * BATCH_NANOS);
  private final String huge = "a".repeat(100_000_000);

  private AllowlistTable() {}

  /** Prints the table. */
  public static void main(String[] args) throws IOException {
    Path root = Files.createTempDirectory("allowlist");
    Path file = Files.createFile(root.resolve("report.pdf"));
    try {
      new AllowlistTable().print(root);
    } finally {
      Files.delete(file);
      Files.delete(root);
    }
  }

  private void print(Path root) {
    System.out.printf(
        Locale.ROOT, "A launch takes %.0f us on the %s engine.%n%n", launch, Exec.engine().name());
    System.out.println(
        "| Check | Ordinary value, us | Of a launch | Long value, characters | us | Of a launch"
            + " | Refusing 100 MB, us |");
    System.out.println("|---|--:|--:|--:|--:|--:|--:|");
    row(Validators.fileName(), "report_2027-01.tar.gz", "a".repeat(255));
    row(Validators.unicodeFileName(), "Отчёт 2027 (1).pdf", "я".repeat(255));
    row(Validators.gitRef(), "feature/login-form", "topic/a.".repeat(127) + "z");
    row(Validators.host(), "build-07.eu.example.org", "abcdefghi.".repeat(25) + "org");
    row(Validators.host(), "2001:db8::8a2e:370:7334", "2001:0db8:0000:0000:0000:8a2e:0370:7334");
    String url = "https://example.org/team/repo.git?ref=";
    row(Validators.url("https"), url + "main", url + "a".repeat(2_000));
    row(Validators.integer(0, Long.MAX_VALUE), "8080", Long.toString(Long.MAX_VALUE));
    row(Validators.oneOf("fast", "medium", "veryslow"), "medium", "veryslow");
    row(Validators.matching("[0-9]+x[0-9]+"), "640x480", "1".repeat(1_000) + "x1");
    row(Validators.pathUnder(root), "report.pdf", "new/".repeat(20) + "report.pdf");
    policyRow();
  }

  private void row(Validator validator, String ordinary, String lengthy) {
    row(validator.toString(), validator, ordinary, lengthy);
  }

  private void policyRow() {
    Policy policy =
        Policy.of(
            "git",
            git ->
                git.flags("--no-pager")
                    .subcommand(
                        "log",
                        log ->
                            log.flags("--oneline", "--stat")
                                .option("--max-count", Validators.integer(1, 1_000))
                                .operands(Validators.gitRef())));
    Validator command =
        ref -> {
          List<String> argv =
              List.of("git", "--no-pager", "log", "--oneline", "--max-count=20", ref);
          return policy.check(argv, Map.of()).get(5);
        };
    row("Policy, git log with 5 arguments", command, "feature/login-form", "a".repeat(1_024));
  }

  private void row(String name, Validator validator, String ordinary, String lengthy) {
    double usual = micros(() -> validator.check(ordinary).length(), BATCH_NANOS);
    double longer = micros(() -> validator.check(lengthy).length(), BATCH_NANOS);
    System.out.printf(
        Locale.ROOT,
        "| `%s` | %.2f | %.3f%% | %d | %.2f | %.3f%% | %.1f |%n",
        name,
        usual,
        100 * usual / launch,
        lengthy.length(),
        longer,
        100 * longer / launch,
        micros(() -> refusal(validator), BATCH_NANOS));
  }

  private int refusal(Validator validator) {
    try {
      validator.check(huge);
    } catch (ArgumentRejectedException expected) {
      return 1;
    }
    throw new IllegalStateException(validator + " accepted 100 MB");
  }

  /** Returns the median time of one call, after as many batches again to warm up. */
  private static double micros(IntSupplier work, long batchNanos) {
    double[] times = new double[BATCHES];
    for (int batch = -BATCHES; batch < BATCHES; batch++) {
      long start = System.nanoTime();
      long calls = 0;
      long elapsed;
      do {
        for (int i = 0; i < 16; i++, calls++) {
          sink = work.getAsInt();
        }
        elapsed = System.nanoTime() - start;
      } while (elapsed < batchNanos);
      times[Math.max(batch, 0)] = elapsed / 1e3 / calls;
    }
    Arrays.sort(times);
    return times[BATCHES / 2];
  }
}
