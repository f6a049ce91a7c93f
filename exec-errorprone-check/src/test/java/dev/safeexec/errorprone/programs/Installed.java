package dev.safeexec.errorprone.programs;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** Runs the system's own programs, with none of the user's settings. */
final class Installed {
  private static final List<String> PATH = List.of("/usr/bin", "/usr/sbin", "/usr/local/bin");

  record Outcome(int exitCode, String output) {}

  private Installed() {}

  /** Skips the test if a program is missing. In CI that is a failure, unless it is optional. */
  static void require(String program, boolean optional) {
    boolean present = find(program).isPresent();
    if (System.getenv("CI") != null && !optional) {
      assertThat(present).as(program + " is installed").isTrue();
    }
    assumeTrue(present, program + " is not installed");
  }

  static Outcome run(Path directory, List<String> command)
      throws IOException, InterruptedException {
    List<String> words = new ArrayList<>(command);
    words.set(0, find(command.get(0)).orElseThrow().toString());
    Path output = Files.createTempFile("program", ".txt");
    ProcessBuilder builder = new ProcessBuilder(words).directory(directory.toFile());
    builder.environment().clear();
    builder
        .environment()
        .putAll(
            Map.of(
                "PATH", String.join(":", PATH),
                "HOME", directory.toString(),
                "GIT_CONFIG_NOSYSTEM", "1",
                "GIT_AUTHOR_DATE", "2020-01-01T00:00Z",
                "GIT_COMMITTER_DATE", "2020-01-01T00:00Z"));
    Process process = builder.redirectErrorStream(true).redirectOutput(output.toFile()).start();
    try {
      process.getOutputStream().close();
      assertThat(process.waitFor(2, TimeUnit.MINUTES)).as(command + " ends").isTrue();
      return new Outcome(process.exitValue(), new String(Files.readAllBytes(output), UTF_8));
    } finally {
      process.destroyForcibly();
      Files.delete(output);
    }
  }

  /** The row for a program and its subcommands. */
  static Program row(List<String> command) {
    ParserState state = ParserState.START;
    for (String word : command) {
      state = state.after(word).get(0);
    }
    assertThat(state.program()).as("the row for " + command).isNotNull();
    return state.program();
  }

  /** The lines of a table among the test resources, each cut at its bars. */
  static Stream<List<String>> table(String name) throws IOException {
    return Files.readAllLines(Path.of("src/test/resources/programs", name)).stream()
        .filter(line -> !line.isBlank() && !line.startsWith("#"))
        .map(line -> Stream.of(line.split("\\|", -1)).map(String::strip).toList());
  }

  private static Optional<Path> find(String program) {
    return PATH.stream()
        .map(each -> Path.of(each, program))
        .filter(Files::isExecutable)
        .findFirst();
  }
}
