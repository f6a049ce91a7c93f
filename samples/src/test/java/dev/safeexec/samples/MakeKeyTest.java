package dev.safeexec.samples;

import static dev.safeexec.samples.SampleRuns.sample;
import static org.assertj.core.api.Assertions.assertThat;

import dev.safeexec.command.Command;
import dev.safeexec.command.Source;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MakeKeyTest {
  @Test
  void theKeyHasThePassphraseAndIsNeverOverwritten(@TempDir Path dir) {
    Path key = dir.resolve("my key");
    Command keygen = sample("keygen").arg(key).stdin(Source.text("correct horse é\r\n"));
    String publicHalf = keygen.run().stdout().text();
    assertThat(keygen.okExitCodes(1).run().stderr().text()).contains("exists already");
    Command read = Command.of("ssh-keygen", "-y", "-f").arg(key).args("-P");
    assertThat(read.args("correct horse é").run().stdout().text()).isEqualTo(publicHalf);
    assertThat(read.args("").anyExitCode().run().exitCode()).isNotZero();
  }
}
