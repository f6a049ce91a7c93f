package dev.safeexec.validate;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.safeexec.testing.Needs;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Tag("one-engine")
class GitRefTest {
  private static final int NAMES = Integer.getInteger("gitRef.names", 2_000);
  private static final List<String> ORDINARY =
      List.of(
          "a", "main", "v1", "é", "ветка", "/", ".", "-", "+", "@", "{", "}", "]", "lock", ".lock",
          "$", "'");
  private static final List<String> SPECIAL =
      List.of(" ", "~", "^", ":", "?", "*", "[", "\\", "\t", "\u007f", "\u0001", "..", "//", "@{");
  private static final String ASK_GIT =
      "while IFS= read -r name; do git check-ref-format --allow-onelevel \"$name\"; echo $?; done";

  @Test
  @Timeout(180)
  void agreesWithGitApartFromALeadingDashOrPlus(@TempDir Path directory) throws Exception {
    Needs.program("git");
    List<String> names = seededNames();
    Path input = Files.write(directory.resolve("names"), names, UTF_8);
    Process git =
        new ProcessBuilder("sh", "-c", ASK_GIT)
            .redirectInput(input.toFile())
            .redirectError(ProcessBuilder.Redirect.DISCARD)
            .start();
    List<String> exitCodes;
    try (var output = git.inputReader()) {
      exitCodes = output.lines().toList();
    }
    assertThat(git.waitFor()).isZero();
    assertThat(exitCodes).hasSameSizeAs(names);

    List<String> expected = new ArrayList<>();
    for (int i = 0; i < names.size(); i++) {
      if (exitCodes.get(i).equals("0") && !names.get(i).matches("[-+].*")) {
        expected.add(names.get(i));
      }
    }
    assertThat(expected).hasSizeBetween(NAMES / 4, NAMES * 3 / 4);
    assertThat(names.stream().filter(GitRefTest::accepted).toList()).isEqualTo(expected);
  }

  private static List<String> seededNames() {
    Random random = new Random(4);
    Set<String> names = new LinkedHashSet<>();
    while (names.size() < NAMES) {
      StringBuilder name = new StringBuilder();
      for (int pieces = random.nextInt(7); pieces > 0; pieces--) {
        List<String> from = random.nextInt(12) == 0 ? SPECIAL : ORDINARY;
        name.append(from.get(random.nextInt(from.size())));
      }
      names.add(name.toString());
    }
    return List.copyOf(names);
  }

  private static boolean accepted(String name) {
    try {
      return Validators.gitRef().check(name).equals(name);
    } catch (ArgumentRejectedException refused) {
      return false;
    }
  }
}
