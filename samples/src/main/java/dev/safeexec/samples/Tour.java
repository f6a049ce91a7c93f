package dev.safeexec.samples;

import dev.safeexec.Exec;
import dev.safeexec.command.Command;
import dev.safeexec.command.ExecTimeoutException;
import dev.safeexec.command.ExitException;
import dev.safeexec.command.OutputLimitException;
import dev.safeexec.command.Result;
import dev.safeexec.validate.ArgumentRejectedException;
import dev.safeexec.validate.Validators;
import java.time.Duration;
import java.util.LongSummaryStatistics;
import picocli.CommandLine;

/** Runs a few real programs, and prints each call beside its outcome. */
@CommandLine.Command(
    name = "tour",
    description = "Shows capture, streaming, limits and allowlists. Needs git and coreutils.")
final class Tour implements Runnable {
  @Override
  public void run() {
    System.out.println("Engine: " + Exec.engine().name());
    capture();
    awkwardArgument();
    streaming();
    failure();
    overflow();
    timeout();
    allowlist();
  }

  private static void capture() {
    step("Capture", "Exec.file(\"git\", \"--version\")");
    outcome(Exec.file("git", "--version").stdout().trimmed());
  }

  private static void awkwardArgument() {
    step("An awkward argument arrives whole", "Exec.file(\"printf\", \"[%s]\", value)");
    String value = " Tom's \"notes\"; echo $HOME * ";
    outcome(Exec.file("printf", "[%s]", value).stdout().text());
  }

  private static void streaming() {
    step("Streaming has no size limit", "Exec.spawn(\"seq\", \"999999\").stdout().lines()");
    LongSummaryStatistics numbers =
        Exec.spawn("seq", "999999").stdout().lines().mapToLong(Long::parseLong).summaryStatistics();
    outcome(numbers.getCount() + " lines, which add up to " + numbers.getSum());
  }

  private static void failure() {
    step("A failure throws, with the end of stderr", "Exec.file(\"cat\", \"/no/such/file\")");
    try {
      Exec.file("cat", "/no/such/file");
    } catch (ExitException e) {
      outcome(e);
    }
  }

  private static void overflow() {
    step("Endless output cannot fill the heap", "Exec.file(\"yes\")");
    try {
      Exec.file("yes");
    } catch (OutputLimitException e) {
      outcome(e);
    }
  }

  private static void timeout() {
    step(
        "A timeout ends the whole tree",
        "Command.shell(\"sleep 60 & echo $!; wait\").timeout(Duration.ofMillis(500)).run()");
    try {
      Command.shell("sleep 60 & echo $!; wait").timeout(Duration.ofMillis(500)).run();
    } catch (ExecTimeoutException e) {
      outcome(e);
      Result soFar = e.result();
      for (String pid : soFar.stdout().lines()) {
        // A zombie that waits for init still has a handle, but no program.
        boolean running =
            ProcessHandle.of(Long.parseLong(pid)).flatMap(p -> p.info().command()).isPresent();
        outcome("The grandchild, process " + pid + (running ? ", still runs." : ", is gone."));
      }
    }
  }

  private static void allowlist() {
    step(
        "An option posing as a branch starts nothing",
        "Command.of(\"git\", \"log\").arg(\"--output=notes.txt\", Validators.gitRef()).run()");
    try {
      Command.of("git", "log").arg("--output=notes.txt", Validators.gitRef()).run();
    } catch (ArgumentRejectedException e) {
      outcome(e);
    }
  }

  private static void step(String title, String code) {
    System.out.printf("%n%s%n  %s%n", title, code);
  }

  private static void outcome(RuntimeException e) {
    outcome(e.getClass().getSimpleName() + ": " + e.getMessage());
  }

  private static void outcome(String text) {
    System.out.println("  -> " + text.replace("\n", "\n     "));
  }
}
