package dev.safeexec.command;

import static dev.safeexec.command.Command.shell;
import static dev.safeexec.command.Fixtures.executable;
import static dev.safeexec.command.Fixtures.inBackground;
import static dev.safeexec.command.Fixtures.onLinuxEngine;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.safeexec.Exec;
import dev.safeexec.command.StartException.Reason;
import dev.safeexec.testing.LeakChecked;
import dev.safeexec.validate.ArgumentRejectedException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Finding the program, and saying why it could not start. */
@LeakChecked
class StartingTest {
  @TempDir Path dir;

  @Test
  void theEngineUnderTestIsInForce() {
    assertThat(Exec.engine().name())
        .as(Exec.engine().reason())
        .isEqualTo(onLinuxEngine() ? "linux" : "portable");
    assertThat(Exec.engine().reason()).isNotBlank();
  }

  @Test
  void lookupUsesThePathOfTheChild() throws IOException {
    tool("bin/ls", "ours");
    assertThat(Command.of("ls").env("PATH", dir + "/bin").run().stdout().trimmed())
        .isEqualTo("ours");
  }

  @Test
  void thePathOfTheJvmIsNotSearchedWhenTheChildHasOne() {
    assertThat(reason(Command.of("ls").env("PATH", dir.toString())))
        .isEqualTo(Reason.PROGRAM_NOT_FOUND);
  }

  @Test
  void thePathOfTheJvmServesWhenTheChildHasNone() {
    assertThat(Command.of("echo", "found").cleanEnv().run().stdout().trimmed()).isEqualTo("found");
  }

  @ParameterizedTest
  @ValueSource(strings = {".", "", ":", "bin", "./bin", "/nowhere:", ":/nowhere"})
  void relativeAndEmptyEntriesAreSkipped(String path) throws IOException {
    tool("tool", "local");
    tool("bin/tool", "local");
    assertThat(reason(Command.of("tool").directory(dir).env("PATH", path)))
        .isEqualTo(Reason.PROGRAM_NOT_FOUND);
  }

  @Test
  void lookupPassesOverDirectoriesAndFilesThatAreNotExecutable() throws IOException {
    Files.createDirectories(dir.resolve("a/tool"));
    Files.writeString(Files.createDirectory(dir.resolve("b")).resolve("tool"), "#!/bin/sh\n");
    tool("c d/tool", "third");
    tool("e/tool", "fourth");
    String path = dir + "/a:" + dir + "/b:" + dir + "/c d/:" + dir + "/e";
    assertThat(Command.of("tool").env("PATH", path).run().stdout().trimmed()).isEqualTo("third");
  }

  @Test
  void lookupSeesProgramsComeAndGo() throws IOException {
    Command command = Command.of("tool").env("PATH", dir + "/a:" + dir + "/b");
    assertThat(reason(command)).isEqualTo(Reason.PROGRAM_NOT_FOUND);
    tool("b/tool", "later");
    assertThat(command.run().stdout().trimmed()).isEqualTo("later");
    Path earlier = tool("a/tool", "earlier");
    assertThat(command.run().stdout().trimmed()).isEqualTo("earlier");
    Files.delete(earlier);
    assertThat(command.run().stdout().trimmed()).isEqualTo("later");
  }

  @Test
  void aLinkRunsUnderItsOwnName() throws IOException {
    Path real = executable(dir.resolve("real"), "#!/bin/sh\necho \"${0##*/}\"\n");
    Files.createSymbolicLink(dir.resolve("alias"), real);
    assertThat(Command.of("alias").env("PATH", dir.toString()).run().stdout().trimmed())
        .isEqualTo("alias");
  }

  @Test
  void aRelativeProgramStartsAtTheDirectoryOfTheJvm() throws IOException {
    Path relative = Path.of("").toAbsolutePath().relativize(tool("tool", "ran"));
    assertThat(Exec.file("./" + relative).stdout().trimmed()).isEqualTo("ran");
  }

  @ParameterizedTest
  @ValueSource(strings = {"./gradlew", "bin/gradlew"})
  void aRelativeProgramTogetherWithADirectoryIsRefused(String program) throws IOException {
    tool(program, "ran");
    assertThatThrownBy(() -> Command.of(program).directory(dir).run())
        .isInstanceOf(ArgumentRejectedException.class)
        .hasMessageContaining("resolve(");
  }

  @Test
  void theChildRunsInItsDirectory() throws IOException {
    Path home = Files.createDirectory(dir.resolve("a b"));
    assertThat(Command.of("pwd", "-P").directory(home).run().stdout().trimmed())
        .isEqualTo(home.toRealPath().toString());
  }

  @ParameterizedTest
  @EnumSource
  void aMissingProgramIsNamed(Way way) {
    var failure = way.fails(StartException.class, Command.of("no-such-program"));
    assertThat(failure.reason()).isEqualTo(Reason.PROGRAM_NOT_FOUND);
    assertThat(failure).hasMessageContaining("no-such-program").hasMessageContaining("PATH");
  }

  @Test
  void aMissingAbsoluteProgramIsNotFound() {
    assertThat(reason(Command.of(dir + "/gone").directory(dir)))
        .isEqualTo(Reason.PROGRAM_NOT_FOUND);
  }

  @Test
  void aMissingDirectoryIsNamed() {
    Path gone = dir.resolve("gone");
    var failure = Way.RUN.fails(StartException.class, Command.of("true").directory(gone));
    assertThat(failure.reason()).isEqualTo(Reason.DIRECTORY_NOT_FOUND);
    assertThat(failure).hasMessageContaining(gone.toString());
  }

  @Test
  void aFileIsNotADirectory() throws IOException {
    assertThat(reason(Command.of("true").directory(tool("file", ""))))
        .isEqualTo(Reason.DIRECTORY_NOT_FOUND);
  }

  @Test
  void aMissingInterpreterIsNamed() throws IOException {
    Path script = executable(dir.resolve("script"), "#!/no/such/python -u\n");
    var failure = assertThrows(StartException.class, () -> Exec.file(script.toString()));
    assertThat(failure.reason()).isEqualTo(Reason.INTERPRETER_NOT_FOUND);
    assertThat(failure).hasMessageContaining("/no/such/python");
  }

  @Test
  void aScriptSavedWithCrlfHasAMissingInterpreter() throws IOException {
    Path script = executable(dir.resolve("script"), "#!/bin/sh\r\necho hi\r\n");
    var failure = assertThrows(StartException.class, () -> Exec.file(script.toString()));
    assertThat(failure.reason()).isEqualTo(Reason.INTERPRETER_NOT_FOUND);
    assertThat(failure.getMessage()).doesNotContain("\r");
  }

  @Test
  void aFileWithoutTheExecuteBitSaysSo() throws IOException {
    Path file = Files.writeString(dir.resolve("tool"), "#!/bin/sh\n");
    assertThat(reason(Command.of(file.toString()))).isEqualTo(Reason.NOT_EXECUTABLE);
    assertThat(reason(Command.of("tool").env("PATH", dir.toString())))
        .isEqualTo(Reason.NOT_EXECUTABLE);
  }

  @Test
  void aDirectoryIsNotExecutable() {
    assertThat(reason(Command.of(dir.toString()))).isEqualTo(Reason.NOT_EXECUTABLE);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "touch ran\n",
        "",
        "#\ntouch ran\n",
        "\uFEFF#!/bin/sh\ntouch ran\n",
        "#!\ntouch ran\n"
      })
  void aFileWithoutAnInterpreterLineIsNeverGivenToAShell(String content) throws IOException {
    Path file = executable(dir.resolve("script"), content);
    var failure = Way.RUN.fails(StartException.class, Command.of(file.toString()).directory(dir));
    assertThat(failure.reason()).isEqualTo(Reason.NOT_A_PROGRAM);
    assertThat(failure).hasMessageContaining("#!");
    assertThat(dir.resolve("ran")).doesNotExist();
  }

  @Test
  void aProgramThatBecomesAPlainFileIsCheckedAgain() throws IOException {
    Command command = Command.of(tool("tool", "first").toString());
    assertThat(command.run().stdout().trimmed()).isEqualTo("first");
    executable(dir.resolve("tool"), "echo second\n");
    assertThat(reason(command)).isEqualTo(Reason.NOT_A_PROGRAM);
  }

  @Test
  void exitCode127IsAnExitNotAFailedStart() {
    assertThat(Way.RUN.fails(ExitException.class, shell("exit 127")).result().exitCode())
        .isEqualTo(127);
  }

  @Test
  void aCommandLineGivenAsTheProgramGetsAHint() {
    var failure = assertThrows(StartException.class, () -> Exec.file("ls -la"));
    assertThat(failure.reason()).isEqualTo(Reason.PROGRAM_NOT_FOUND);
    assertThat(failure).hasMessageContaining("argument");
  }

  @Test
  void aScriptThatWasJustWrittenRunsWhileOtherThreadsLaunch() throws Exception {
    var threads = new ArrayList<Fixtures.Background<Integer>>();
    for (int thread = 0; thread < 4; thread++) {
      String prefix = "t" + thread + "-";
      threads.add(
          inBackground(() -> {
            int ran = 0;
            for (int i = 0; i < 25; i++) {
              ran += Exec.file(tool(prefix + i, "ran").toString()).stdout().lines().size();
            }
            return ran;
          }));
    }
    for (var thread : threads) {
      assertThat(thread.join()).isEqualTo(25);
    }
  }

  @Test
  void aRedirectThatCannotBeOpenedNamesTheFile() {
    Path gone = dir.resolve("gone/file");
    Command touch = Command.of("touch").arg(dir.resolve("started"));
    for (Command command :
        List.of(
            touch.stdin(Source.file(gone)),
            touch.stdout(Sink.file(gone)),
            touch.stderr(Sink.append(gone)),
            touch.stdout(Sink.tee(Sink.capture(), Sink.file(gone))))) {
      var failure = assertThrows(StartException.class, command::run);
      assertThat(failure.reason()).isEqualTo(Reason.REDIRECT_FAILED);
      assertThat(failure).hasMessageContaining(gone.toString());
    }
    assertThat(dir).isEmptyDirectory();
  }

  @Test
  void aMissingProgramDoesNotEmptyItsOutputFile() throws IOException {
    Path file = Files.writeString(dir.resolve("report"), "precious");
    assertThat(reason(Command.of("no-such-program").stdout(Sink.file(file))))
        .isEqualTo(Reason.PROGRAM_NOT_FOUND);
    assertThat(file).hasContent("precious");
  }

  @Test
  void aNegativeLimitIsRefusedByName() {
    Command command = Command.of("true");
    Map<String, Supplier<Command>> limits =
        Map.of(
            "maxBuffer", () -> command.maxBuffer(-1),
            "timeout", () -> command.timeout(ofMillis(-1)),
            "idleTimeout", () -> command.idleTimeout(ofMillis(-1)),
            "killGrace", () -> command.killGrace(ofMillis(-1)));
    limits.forEach((name, limit) ->
        assertThat(assertThrows(IllegalArgumentException.class, limit::get))
            .hasMessageContaining(name));
  }

  @ParameterizedTest
  @EnumSource
  void theLargestLimitsDoNotOverflow(Way way) {
    Duration forever = ofSeconds(Long.MAX_VALUE);
    Command command =
        shell("sleep 0.02; echo hi")
            .maxBuffer(Long.MAX_VALUE)
            .timeout(forever)
            .idleTimeout(forever)
            .killGrace(forever);
    assertThat(way.finish(command).stdout().text()).isEqualTo("hi\n");
  }

  private Path tool(String name, String output) throws IOException {
    return executable(dir.resolve(name), "#!/bin/sh\necho " + output + "\n");
  }

  private static Reason reason(Command command) {
    return assertThrows(StartException.class, command::run).reason();
  }
}
