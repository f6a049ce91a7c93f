package dev.safeexec.samples;

import dev.safeexec.Exec;
import dev.safeexec.command.Child;
import dev.safeexec.command.Command;
import dev.safeexec.command.ExecTimeoutException;
import dev.safeexec.command.ExitException;
import dev.safeexec.command.OutputLimitException;
import dev.safeexec.sandbox.Sandbox;
import dev.safeexec.validate.ArgumentRejectedException;
import dev.safeexec.validate.Validators;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LongSummaryStatistics;
import java.util.concurrent.Callable;
import picocli.CommandLine;

/** Runs a small program in several ways, and prints each call beside its outcome. */
@CommandLine.Command(
    name = "tour",
    description = "Shows capture, streaming, limits, allowlists and the sandbox.")
final class Tour implements Callable<Integer> {
  private final Command demo = TourProgram.command();

  @Override
  public Integer call() throws IOException {
    System.out.println("Engine: " + Exec.engine().name());
    System.out.println("Below, demo is a Command that starts the small program TourProgram.");
    capture();
    streaming();
    failure();
    overflow();
    timeout();
    allowlist();
    sandbox();
    return 0;
  }

  private void capture() {
    step(
        "An awkward argument arrives whole",
        "demo.args(\"print\", value).run().stdout().trimmed()");
    String value = " Tom's \"notes\"; echo $HOME * ";
    outcome(demo.args("print", value).run().stdout().trimmed());
  }

  private void streaming() {
    step(
        "Streaming has no size limit", "demo.args(\"count\", \"999999\").spawn().stdout().lines()");
    LongSummaryStatistics numbers =
        demo.args("count", "999999")
            .spawn()
            .stdout()
            .lines()
            .mapToLong(Long::parseLong)
            .summaryStatistics();
    outcome(numbers.getCount() + " lines, which add up to " + numbers.getSum());
  }

  private void failure() {
    step("A failure throws, with the end of stderr", "demo.args(\"read\", \"no-such-file\").run()");
    try {
      demo.args("read", "no-such-file").run();
    } catch (ExitException e) {
      outcome(e);
    }
  }

  private void overflow() {
    step("Endless output cannot fill the heap", "demo.args(\"count\").run()");
    try {
      demo.args("count").run();
    } catch (OutputLimitException e) {
      outcome(e);
    }
  }

  private void timeout() {
    step("A timeout ends the whole tree", "child.stdout().nextLine(Duration.ofMillis(500))");
    try (Child child = demo.args("start-and-wait").spawn()) {
      long pid = Long.parseLong(child.stdout().nextLine(Duration.ofMinutes(1)).orElseThrow());
      try {
        child.stdout().nextLine(Duration.ofMillis(500)).ifPresent(Tour::outcome);
      } catch (ExecTimeoutException e) {
        outcome(e);
      }
      // A zombie that waits for init still has a handle, but no program.
      boolean running = ProcessHandle.of(pid).flatMap(p -> p.info().command()).isPresent();
      outcome("The grandchild, process " + pid + (running ? ", still runs." : ", is gone."));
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

  private void sandbox() throws IOException {
    step(
        "A sandbox hides the files that it does not grant",
        "demo.args(\"read\").arg(secret).sandbox(Sandbox.create().read(itsOwnCode)).run()");
    if (!Sandbox.support().isAvailable()) {
      outcome(Sandbox.support().toString());
      return;
    }
    Sandbox box = Sandbox.create().read(Path.of(System.getProperty("java.home")));
    for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
      box = new File(entry).exists() ? box.read(Path.of(entry)) : box;
    }
    Path secret = Files.writeString(Files.createTempFile("secret", ".txt"), "hunter2");
    try {
      outcome(demo.args("read").arg(secret).sandbox(box).run().stdout().trimmed());
    } catch (ExitException e) {
      outcome(e);
    } finally {
      Files.delete(secret);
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
