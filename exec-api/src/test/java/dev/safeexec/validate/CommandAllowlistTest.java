package dev.safeexec.validate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.safeexec.command.Command;
import dev.safeexec.command.Sink;
import dev.safeexec.testing.LeakChecked;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Validators and policies on a real command. {@code touch} leaves a file if it ever starts. */
@LeakChecked
class CommandAllowlistTest {
  private static final List<Consumer<Command>> LAUNCHES =
      List.of(
          Command::run, command -> command.spawn().waitFor(), command -> command.runAsync().join());

  @TempDir Path root;
  private Command touch;

  @BeforeEach
  void declare() {
    Policy policy =
        Policy.of(
            "touch",
            syntax ->
                syntax
                    .flags("-m")
                    .operands(Validators.pathUnder(root))
                    .env("TZ", Validators.oneOf("UTC")));
    touch = Command.of("touch", "ran").policy(policy);
  }

  @Test
  void theProgramGetsWhatTheValidatorsReturned() {
    touch.args("-m", "Отчёт 1").arg(root.resolve("-n")).env("TZ", "UTC").run();
    assertThat(root.toFile().list()).containsExactlyInAnyOrder("ran", "Отчёт 1", "-n");
    assertThat(Command.of("echo").arg("007", Validators.integer(0, 9)).run().stdout().trimmed())
        .isEqualTo("7");
  }

  @Test
  void aRefusalStartsNoProcess() {
    Policy looser = Policy.of("touch", syntax -> syntax.flags("-a").operands(value -> value));
    Policy stricter = Policy.of("touch", syntax -> syntax);
    for (Command refused :
        List.of(
            touch.args("-a"),
            touch.args("../out"),
            touch.arg(root.resolveSibling("out")),
            touch.secretArg("../out"),
            touch.env("LD_PRELOAD", "x"),
            touch.env("TZ", "CET"),
            touch.policy(looser).args("-a"),
            touch.policy(stricter))) {
      for (Consumer<Command> launch : LAUNCHES) {
        assertThatThrownBy(() -> launch.accept(refused.directory(root)))
            .isInstanceOf(ArgumentRejectedException.class);
      }
    }
    assertThat(root).isEmptyDirectory();
  }

  @Test
  void aRefusalLeavesTheOutputFileAlone() throws IOException {
    Path log = Files.writeString(root.resolve("log"), "precious");
    assertThatThrownBy(() -> touch.args("-a").stdout(Sink.file(log)).run())
        .isInstanceOf(ArgumentRejectedException.class);
    assertThat(log).hasContent("precious");
  }

  @Test
  void aPolicyIsCheckedAgainAtEachLaunch() throws IOException {
    touch.run();
    Files.delete(root.resolve("ran"));
    Files.createSymbolicLink(root.resolve("ran"), root.resolveSibling("out"));
    assertThatThrownBy(touch::run).hasMessageContaining("outside the root");
  }
}
