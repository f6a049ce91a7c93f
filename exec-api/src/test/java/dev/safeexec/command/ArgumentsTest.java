package dev.safeexec.command;

import static dev.safeexec.command.Command.shell;
import static dev.safeexec.command.Fixtures.MIB;
import static dev.safeexec.command.Fixtures.executable;
import static dev.safeexec.command.Fixtures.inBackground;
import static dev.safeexec.command.Fixtures.onLinuxEngine;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import com.google.common.jimfs.Configuration;
import com.google.common.jimfs.Jimfs;
import dev.safeexec.Exec;
import dev.safeexec.testing.LeakChecked;
import dev.safeexec.validate.ArgumentRejectedException;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Arguments and the environment arrive byte for byte, or the call is refused. */
@LeakChecked
class ArgumentsTest {
  private static final Command PRINT = Command.of("printf", "[%s]");
  private static final Command ENV = Command.of("env", "-0");

  @TempDir Path dir;

  @ParameterizedTest
  @ValueSource(
      strings = {
        "a b",
        " pad ",
        "",
        "'",
        "\"",
        "\"quoted\"",
        "$HOME",
        "*",
        "`id`",
        "a;b|c&d",
        "\\",
        "a\nb\r\n",
        "\t",
        "-n",
        "%s",
        "~"
      })
  void anAwkwardArgumentArrivesExactly(String value) {
    assertThat(Exec.file("printf", "[%s]", value, "end").stdout().text())
        .isEqualTo("[" + value + "][end]");
  }

  @Test
  void argsAppends() {
    assertThat(PRINT.args("a").args(List.of("b", "c")).args().args("d").run().stdout().text())
        .isEqualTo("[a][b][c][d]");
  }

  @Test
  void theFrontDoorTakesLists() {
    assertThat(Exec.file("echo", List.of("a", "b")).stdout().text()).isEqualTo("a b\n");
    assertThat(Exec.spawn("echo", List.of("a", "b")).stdout().lines().toList())
        .containsExactly("a b");
  }

  @Test
  void argvListsTheProgramAndItsArguments() {
    assertThat(Command.of("git", "log").args("-n", "1").argv())
        .containsExactly("git", "log", "-n", "1");
  }

  @Test
  void derivingACommandLeavesTheOriginalAlone() {
    Command base = shell("printf %s \"$*$EXTRA\"", "a");
    assertThat(base.args("b").env("EXTRA", "!").run().stdout().text()).isEqualTo("a b!");
    assertThat(base.args("c").run().stdout().text()).isEqualTo("a c");
    assertThat(base.run().stdout().text()).isEqualTo("a");
  }

  @Test
  void changingTheGivenListOrArrayChangesNothing() {
    var list = new ArrayList<>(List.of("a"));
    String[] array = {"b"};
    Command command = Command.of("echo", list).args(array);
    list.set(0, "x");
    array[0] = "y";
    assertThat(command.run().stdout().trimmed()).isEqualTo("a b");
  }

  @Test
  void oneCommandServesManyThreadsAtOnce() throws Exception {
    var threads =
        IntStream.range(0, 8)
            .mapToObj(thread ->
                inBackground(() ->
                    Stream.generate(() -> PRINT.args("t" + thread).run().stdout().text())
                        .limit(10)
                        .toList()))
            .toList();
    for (int i = 0; i < threads.size(); i++) {
      assertThat(threads.get(i).join()).containsOnly("[t" + i + "]");
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 0xD800, 0xDC00})
  void nulAndUnpairedSurrogatesAreRefusedEverywhere(int character) {
    String bad = "hunter2" + (char) character;
    Path witness = dir.resolve("started");
    Command touch = Command.of("touch").arg(witness);
    List<Supplier<Command>> places =
        List.of(
            () -> Command.of(bad),
            () -> touch.args(bad),
            () -> touch.args(bad + "x"),
            () -> touch.secretArg(bad),
            () -> touch.arg("fine", _ -> bad),
            () -> touch.env("NAME", bad),
            () -> touch.env("N" + (char) character, "value"),
            () -> shell("touch \"$1\"", witness.toString(), bad));
    for (Supplier<Command> place : places) {
      assertThat(assertThrows(ArgumentRejectedException.class, () -> place.get().run()))
          .hasMessageContaining(character == 0 ? "NUL" : "surrogate")
          .hasMessageNotContaining("hunter2");
    }
    assertThat(witness).doesNotExist();
  }

  @Test
  void anEmptyProgramIsRefused() {
    assertThat(assertThrows(ArgumentRejectedException.class, () -> Exec.file("")))
        .hasMessageContaining("empty");
  }

  @Test
  void aNullArgumentIsRefused() {
    assertThrows(NullPointerException.class, () -> Exec.file("echo", "a", null));
  }

  @Test
  void theLongestArgumentThatLinuxTakesArrives() {
    String longest = "x".repeat(131_071);
    assertThat(Exec.file("printf", "%s", longest).stdout().text()).isEqualTo(longest);
  }

  @Test
  void twentyThousandArgumentsArrive() {
    var numbers = IntStream.range(0, 20_000).mapToObj(Integer::toString).toList();
    assertThat(Command.of("printf", "%s\\n").args(numbers).run().stdout().lines())
        .isEqualTo(numbers);
  }

  @Test
  void argumentsPastTheLimitOfTheSystemSaySo() {
    for (Command command :
        List.of(
            PRINT.args("x".repeat(3 * MIB)),
            PRINT.args(Collections.nCopies(70, "x".repeat(100_000))),
            PRINT.env("BIG", "x".repeat(3 * MIB)))) {
      var failure = assertThrows(StartException.class, command::run);
      assertThat(failure.reason()).isEqualTo(StartException.Reason.ARGUMENTS_TOO_LONG);
      assertThat(failure.getMessage()).doesNotContain("xxxx");
    }
  }

  @Test
  void aValidatorDecidesWhatIsPassed() {
    assertThat(PRINT.arg("value", value -> "checked " + value).run().stdout().text())
        .isEqualTo("[checked value]");
  }

  @Test
  void aRelativePathIsPassedAbsoluteSoItIsNeverAnOption() {
    assertThat(PRINT.arg(Path.of("-n")).run().stdout().text())
        .isEqualTo("[" + Path.of("-n").toAbsolutePath() + "]");
  }

  @ParameterizedTest
  @ValueSource(strings = {"a b", "100%", "%41", "a?b#c", "a+b", "a\nb", "a\\b", "link/../x", "."})
  void aPathIsNeitherEscapedNorNormalised(String name) {
    Path path = dir.resolve(name);
    assertThat(PRINT.arg(path).run().stdout().text()).isEqualTo("[" + path + "]");
  }

  @Test
  void aDirectoryGainsNoTrailingSlash() {
    assertThat(PRINT.arg(dir).arg(Path.of("/")).run().stdout().text())
        .isEqualTo("[" + dir + "][/]");
  }

  @Test
  void aPathThatIsNotTextArrivesInItsExactBytesOrIsRefused() throws IOException {
    shell("d=$(printf 'd\\377'); mkdir $d; echo found >$d/file").directory(dir).run();
    Path odd;
    try (var entries = Files.list(dir)) {
      odd = entries.findFirst().orElseThrow();
    }
    List<Supplier<Command>> uses =
        List.of(
            () -> Command.of("cat").arg(odd.resolve("file")),
            () -> Command.of("cat", "file").directory(odd));
    for (Supplier<Command> use : uses) {
      if (onLinuxEngine()) {
        assertThat(use.get().run().stdout().text()).isEqualTo("found\n");
      } else {
        assertThrows(ArgumentRejectedException.class, () -> use.get().run());
      }
    }
  }

  @Test
  void aPathOfAnotherFileSystemIsRefused() throws IOException {
    try (FileSystem other = Jimfs.newFileSystem(Configuration.unix())) {
      Path path = other.getPath("/tmp");
      assertThrows(IllegalArgumentException.class, () -> PRINT.arg(path).run());
      assertThrows(IllegalArgumentException.class, () -> PRINT.directory(path).run());
    }
  }

  @Test
  void aRelativePathTogetherWithADirectoryIsRefusedInEitherOrder() {
    Path relative = Path.of("notes.txt");
    assertThrows(ArgumentRejectedException.class, () -> PRINT.directory(dir).arg(relative).run());
    assertThrows(ArgumentRejectedException.class, () -> PRINT.arg(relative).directory(dir).run());
  }

  @Test
  void theEnvironmentIsInherited() {
    assertThat(variables(ENV)).contains("PATH=" + System.getenv("PATH"));
  }

  @Test
  void aVariableReplacesTheInheritedOneAndAnEarlierOne() {
    assertThat(variables(ENV.env("PATH", "/first").env("PATH", "/usr/bin:/bin")))
        .filteredOn(variable -> variable.startsWith("PATH="))
        .containsExactly("PATH=/usr/bin:/bin");
  }

  @Test
  void aVariableDoesNotReplaceOneWhoseNameItBegins() {
    assertThat(variables(ENV.env("PAT", "x"))).contains("PAT=x", "PATH=" + System.getenv("PATH"));
  }

  @Test
  void aCleanEnvironmentHoldsOnlyWhatIsKeptOrSet() {
    assertThat(variables(ENV.cleanEnv("PATH", "NOT_SET_ANYWHERE").env("A", " b=c\n").env("E", "")))
        .containsExactlyInAnyOrder("PATH=" + System.getenv("PATH"), "A= b=c\n", "E=");
  }

  @Test
  void aCleanEnvironmentMayBeEmpty() {
    assertThat(ENV.cleanEnv().run().stdout().text()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "A=B"})
  void aVariableNameThatCannotArriveIsRefused(String name) {
    assertThrows(ArgumentRejectedException.class, () -> ENV.env(name, "value").run());
  }

  @Test
  void aShellGetsItsValuesAsParametersNotAsCode() {
    String value = "$(touch ran); `touch ran` \"'";
    Result result = shell("printf '[%s]' \"$#\" \"$1\" \"$2\"", value, "-x").directory(dir).run();
    assertThat(result.stdout().text()).isEqualTo("[2][" + value + "][-x]");
    assertThat(dir).isEmptyDirectory();
  }

  @Test
  void theShellIsBinShWhateverThePathSays() throws IOException {
    executable(dir.resolve("sh"), "#!/bin/sh\necho impostor\n");
    assertThat(shell("echo real").env("PATH", dir.toString()).run().stdout().trimmed())
        .isEqualTo("real");
  }

  private static List<String> variables(Command env) {
    return List.of(new String(env.run().stdout().bytes(), UTF_8).split("\0"));
  }
}
