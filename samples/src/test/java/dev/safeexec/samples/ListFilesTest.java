package dev.safeexec.samples;

import static dev.safeexec.samples.SampleRuns.sample;
import static org.assertj.core.api.Assertions.assertThat;

import dev.safeexec.command.Command;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ListFilesTest {
  @TempDir Path repository;

  @Test
  void awkwardNamesArePrintedAsTheyAreInAnyLocale() throws IOException {
    List<String> names = List.of(" a \"b\"", "-n", "@list", "tab\there", "Отчёт 2027 (1).pdf");
    for (String name : names) {
      Files.createFile(repository.resolve(name));
    }
    track();
    assertThat(sample("files").arg(repository).env("LC_ALL", "C").run().stdout().lines())
        .isEqualTo(names);
  }

  @Test
  void aNewlineAndBytesThatAreNotUtf8Survive() throws IOException {
    Files.createFile(Path.of(URI.create(repository.toUri() + "a%0A%E9")));
    track();
    assertThat(sample("files").args("-z").arg(repository).run().stdout().bytes())
        .containsExactly('a', '\n', 0xe9, 0);
  }

  @Test
  void aDirectoryOutsideGitGetsGitsReasonAndNoStackTrace() {
    var result = sample("files").arg(repository).env("LC_ALL", "C").okExitCodes(1).run();
    assertThat(result.stderr().text()).contains("not a git repository").doesNotContain("\tat ");
  }

  private void track() {
    Command git = Command.of("git").directory(repository);
    git.args("init").run();
    git.args("add", ".").run();
  }
}
