package dev.safeexec.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.safeexec.command.Captured;
import dev.safeexec.command.Child;
import dev.safeexec.command.Command;
import dev.safeexec.command.Leftovers;
import dev.safeexec.command.ResourceLimitException;
import dev.safeexec.command.Sink;
import dev.safeexec.command.StartException;
import dev.safeexec.command.StartException.Reason;
import dev.safeexec.sandbox.Limits;
import dev.safeexec.sandbox.Sandbox;
import dev.safeexec.sandbox.Usage;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

@EnabledOnOs(value = OS.WINDOWS, disabledReason = "these are Windows' own codes, paths and jobs")
class WindowsContractTest extends Scene {
  @Test
  void anExitCodeHasAllItsBits() {
    assertThatThrownBy(actor("exit=-1")::run).hasMessageContaining("exit code -1");
    assertThat(actor("exit=259").okExitCodes(259).run().exitCode()).isEqualTo(259);
  }

  @Test
  void aCrashIsNamed() {
    assertThatThrownBy(actor("exit=" + 0xC0000005)::run)
        .hasMessageContainingAll("0xC0000005", "ACCESS_VIOLATION");
  }

  @Test
  void textInTheConsolesCodePageNamesTheRemedy() {
    Command echo = Command.of("cmd", "/d", "/c", "echo", "é");
    Captured stdout = echo.run().stdout();
    assumeTrue(stdout.bytes()[0] == (byte) 0x82, "this console's code page is not a western one");
    assertThatThrownBy(stdout::text).hasMessageContaining("console's code page");
    assertThat(echo.charset(Charset.forName("cp850")).run().stdout().trimmed()).isEqualTo("é");
  }

  @Test
  void aRedirectedFileMayHaveALongPathInAnyScript() throws IOException {
    Path deep = Files.createDirectories(file(("日本" + "x".repeat(98) + "\\").repeat(3)));
    actor("out=far").stdout(Sink.file(deep.resolve("out.txt"))).run();
    assertThat(Files.readString(deep.resolve("out.txt"))).isEqualTo("far\n");
  }

  @Test
  void whatWindowsLacksIsRefusedBeforeAnythingStarts() {
    Command command = actor("touch=ran");
    for (Command impossible :
        List.of(
            Command.shell("true"),
            command.terminal(),
            command.sandbox(Sandbox.create()),
            command.limits(Limits.create().fileSize(1 << 20)))) {
      assertThatThrownBy(impossible::run)
          .isInstanceOfSatisfying(
              StartException.class, e -> assertThat(e.reason()).isEqualTo(Reason.UNSUPPORTED));
    }
    assertThat(file("ran")).doesNotExist();
  }

  @Test
  void aStopThatKeepsDaemonsSparesWhatHasLostItsParent() throws IOException {
    Child child =
        actor(
                "startQuiet",
                "enter=parent",
                "startQuiet",
                "enter=daemon",
                "await=go",
                "touch=answer",
                "end",
                "end")
            .args("startQuiet", "enter=linked", "hang", "end", "hang")
            .leftovers(Leftovers.KEEP)
            .spawn();
    await("daemon", "linked");
    awaitGone("parent");
    child.stop();
    awaitGone("linked");
    touch("go");
    await("answer");
  }

  @Test
  void aRunWithinItsLimitsSucceeds() {
    assumeJobs();
    Limits roomy = Limits.create().memory(1L << 30).cpuTime(PATIENCE).processes(1);
    assertThat(actor("out=fine").limits(roomy).run().stdout().trimmed()).isEqualTo("fine");
  }

  @Test
  void usageCountsTheTree() {
    assumeJobsThatCount();
    Usage usage = actor("count=1000000").stdout(Sink.discard()).run().usage().orElseThrow();
    assertThat(usage.cpuTime()).isPositive();
    assertThat(usage.peakMemory().orElseThrow()).isGreaterThan(1 << 20);
  }

  @Test
  void aPassedLimitIsNamed() {
    assumeJobsThatCount();
    Command endless = actor("count=" + Long.MAX_VALUE).stdout(Sink.discard());
    assertPasses("cpuTime", endless.limits(Limits.create().cpuTime(Duration.ofSeconds(1))));
    assertPasses("memory", endless.limits(Limits.create().memory(16 << 20)));
    Command three = actor("start", "hang", "end", "start", "hang", "end", "hang");
    assertPasses("processes", three.limits(Limits.create().processes(1)));
  }

  private static void assertPasses(String limit, Command command) {
    assertThatThrownBy(command::run)
        .isInstanceOfSatisfying(
            ResourceLimitException.class, e -> assertThat(e.limit()).isEqualTo(limit));
  }

  private static void assumeJobs() {
    assumeTrue(!isPortableOnWindows(), "the JDK has no access to job objects");
  }

  private static void assumeJobsThatCount() {
    assumeJobs();
    assumeTrue(
        System.getenv("WINEPREFIX") == null,
        "Wine's jobs neither count nor limit CPU time, memory or processes");
  }
}
