package dev.safeexec.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.safeexec.Exec;
import dev.safeexec.command.Command;
import dev.safeexec.command.ExitException;
import dev.safeexec.command.Result;
import dev.safeexec.command.Source;
import dev.safeexec.command.StartException;
import dev.safeexec.command.StartException.Reason;
import dev.safeexec.validate.ArgumentRejectedException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class StartingContractTest extends Scene {
  /** A script that imitates an older system says here how the engine must have noticed. */
  @Test
  void theEngineSaysWhyItWasChosen() {
    String expected = System.getProperty("safeexec.contract.reason", "");
    assertThat(Exec.engine().reason()).isNotBlank().contains(expected);
  }

  @Test
  void awkwardArgumentsArriveExactly() throws IOException {
    Files.writeString(file("match.c"), "");
    String[] values = {
      "",
      " ",
      "a b",
      "\"",
      "\"a\"",
      "a\\",
      "a b\\",
      "\\\"",
      "it's",
      "*.c",
      "match.?",
      "$HOME",
      "%PATH%",
      "a&b|c",
      "^",
      "tab\there",
      "two\nlines",
      "@list",
      "-n"
    };
    Result result = actor("printRest").args(values).directory(directory).run();
    assertThat(result.stdout().records((byte) 0)).containsExactly(values);
  }

  @Test
  void aValueThatCannotArriveIsRefused() {
    assertThatThrownBy(() -> actor("printRest", "a\0b").run())
        .isInstanceOf(ArgumentRejectedException.class);
  }

  @Test
  void variablesAreSetAndRemoved() {
    Command command =
        actor("env=SET", "env=EMPTY", "env=PATH").env("SET", "a \"b\"=%c%").env("EMPTY", "");
    assertThat(command.withoutEnv("PATH").run().stdout().lines())
        .containsExactly("a \"b\"=%c%", "", "null");
  }

  @Test
  void aCleanEnvironmentHasOnlyWhatIsKept() {
    Command command = actor("env=PATH", WINDOWS ? "env=USERPROFILE" : "env=HOME");
    assertThat(command.cleanEnv("PATH", "LD_LIBRARY_PATH").run().stdout().lines())
        .containsExactly(String.valueOf(System.getenv("PATH")), "null");
  }

  @Test
  void theChildRunsInItsDirectory() throws IOException {
    Path place = Files.createDirectory(file("a (new) place"));
    assertThat(actor("directory").directory(place).run().stdout().trimmed())
        .isEqualTo(place.toRealPath().toString());
  }

  @Test
  void aNameIsLookedUpInTheChildsPath() {
    List<String> argv = new ArrayList<>(actor("out=found").argv());
    Path bin = Path.of(argv.set(0, "java")).getParent();
    assertThat(Command.of(argv).env("PATH", bin.toString()).run().stdout().trimmed())
        .isEqualTo("found");
    assertCannotStart(Command.of(argv).env("PATH", directory.toString()), Reason.PROGRAM_NOT_FOUND);
  }

  @Test
  void aFailureToStartSaysWhy() throws IOException {
    Path text = Files.writeString(file("text.exe"), "This is no program.\n");
    assertThat(text.toFile().setExecutable(true)).isTrue();
    assertCannotStart(Command.of(text), Reason.NOT_A_PROGRAM);
    assertCannotStart(Command.of(file("missing")), Reason.PROGRAM_NOT_FOUND);
    assertCannotStart(actor().directory(file("missing")), Reason.DIRECTORY_NOT_FOUND);
    assertCannotStart(actor().stdin(Source.file(file("missing"))), Reason.REDIRECT_FAILED);
    assertCannotStart(actor("x".repeat(4 << 20)), Reason.ARGUMENTS_TOO_LONG);
  }

  private static void assertCannotStart(Command command, Reason reason) {
    assertThatThrownBy(command::run)
        .isInstanceOfSatisfying(
            StartException.class, e -> assertThat(e.reason()).as(e.getMessage()).isEqualTo(reason));
  }

  @Test
  void aFailureThrowsWithTheEndOfStderr() {
    assertThatThrownBy(actor("err=broken", "exit=3")::run)
        .isInstanceOfSatisfying(
            ExitException.class, e -> assertThat(e.result().exitCode()).isEqualTo(3))
        .hasMessageContainingAll("exit code 3", "broken");
  }

  @Test
  void anAcceptedCodeIsNoFailureInAFutureEither() {
    assertThat(actor("exit=3").okExitCodes(3).runAsync().join().exitCode()).isEqualTo(3);
  }
}
