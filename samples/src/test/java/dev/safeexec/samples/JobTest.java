package dev.safeexec.samples;

import static dev.safeexec.samples.SampleRuns.sample;
import static org.assertj.core.api.Assertions.assertThat;

import dev.safeexec.command.Result;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class JobTest {
  @TempDir Path dir;

  @Test
  void itPrintsBothEndsPassesOnTheExitCodeAndLeavesNothing() throws IOException {
    String build = "setsid sleep 120 >&- 2>&- & echo $! >daemon; seq 1000000; echo é >&2; exit 3";
    Result job =
        sample("job")
            .args("--head=2", "--tail=3", "-C")
            .arg(dir)
            .args("sh", "-c", build)
            .okExitCodes(3)
            .run();
    assertThat(job.stdout().text()).isEqualTo("1\n[... 6888894 bytes omitted ...]\né\n");
    assertThat(job.stderr().text()).contains("exit code 3", "CPU time");
    long daemon = Long.parseLong(Files.readString(dir.resolve("daemon")).strip());
    assertThat(ProcessHandle.of(daemon).flatMap(process -> process.info().command())).isEmpty();
  }

  @Test
  void aTimeoutHasItsOwnExitCode() {
    Result job = sample("job").args("--timeout=0.1", "sleep", "60").okExitCodes(124).run();
    assertThat(job.stderr().text()).contains("timed out after 100 ms");
  }

  @Test
  void inTheSandboxItWritesItsDirectoryAlone() throws IOException {
    Path workspace = Files.createDirectory(dir.resolve("work"));
    Result job =
        sample("job")
            .args("--sandbox", "-C")
            .arg(workspace)
            .args("touch", "inside", "../outside")
            .okExitCodes(1)
            .run();
    assertThat(workspace.resolve("inside")).exists();
    assertThat(dir.resolve("outside")).doesNotExist();
    assertThat(job.stderr().text()).contains("sandboxed");
  }
}
