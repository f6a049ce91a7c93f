package dev.safeexec.internal.os.linux;

import static dev.safeexec.testing.Await.PATIENCE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.safeexec.command.Captured;
import dev.safeexec.command.Child;
import dev.safeexec.command.Command;
import dev.safeexec.command.ExitException;
import dev.safeexec.command.Source;
import dev.safeexec.sandbox.Sandbox;
import dev.safeexec.testing.LeakChecked;
import dev.safeexec.testing.Needs;
import dev.safeexec.testing.Sandboxes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Real programs that behave differently on a terminal. */
@LeakChecked
@Tag("one-engine")
class TerminalProgramsTest {
  private static final String SECRET = "correct horse é";

  @TempDir Path dir;

  private static Command python(String... arguments) {
    Needs.that(Files.isExecutable(Path.of("/usr/bin/python3")), "Python 3");
    return Command.of("/usr/bin/python3", arguments).terminal();
  }

  @Test
  void sshKeygenMakesAKeyWithAPassphraseAndReadsItBack() throws IOException {
    Command keygen = Command.of(Needs.program("ssh-keygen").toString(), "-f", "key");
    keygen = keygen.directory(dir).terminal();
    try (Child child = keygen.args("-t", "ed25519", "-a", "1").spawn()) {
      child.stdout().awaitText("no passphrase): ", PATIENCE);
      child.sendSecret(SECRET);
      child.stdout().awaitText("again: ", PATIENCE);
      child.sendSecret(SECRET);
      child.waitFor();
    }
    try (Child child = keygen.args("-y").spawn()) {
      child.stdout().awaitText("passphrase", PATIENCE);
      child.sendSecret(SECRET);
      assertThat(child.stdout().awaitLine(line -> line.startsWith("ssh-"), PATIENCE))
          .isEqualTo(Files.readString(dir.resolve("key.pub")).strip());
    }
    Command unanswered = keygen.args("-y");
    assertThatThrownBy(unanswered::run).isInstanceOf(ExitException.class);
  }

  @Test
  void getpassReadsASecretThatNoMessageShows() {
    String script = "import getpass, sys; sys.exit('wrong: ' + getpass.getpass())";
    Child child = python("-c", script).env("LC_ALL", "C.UTF-8").spawn();
    child.stdout().awaitText("Password: ", PATIENCE);
    child.sendSecret(SECRET);
    assertThatThrownBy(() -> child.stdout().awaitText("welcome", PATIENCE))
        .hasMessageContaining("wrong: ")
        .hasMessageNotContaining("horse");
    child.stop();
  }

  @Test
  void theReplAnswersSurvivesCtrlCAndEndsWithItsInput() {
    try (Child repl = python("-q").env("HOME", dir.toString()).spawn()) {
      repl.stdout().awaitText(">>> ", PATIENCE);
      repl.sendLine("import time; print('sl' + 'eeping'); time.sleep(100)");
      repl.stdout().awaitText("sleeping", PATIENCE);
      repl.sendControl('C');
      repl.stdout().awaitText("KeyboardInterrupt", PATIENCE);
      repl.stdout().awaitText(">>> ", PATIENCE);
      repl.sendLine("len('" + "x".repeat(6000) + "') * 7");
      repl.stdout().awaitText("42000", PATIENCE);
      assertThat(repl.waitFor().exitCode()).isZero();
    }
  }

  @Test
  void theReplEndsWithInputThatWasTypedBeforeItStarted() {
    Command repl = python("-q").env("HOME", dir.toString()).stdin(Source.text("6 * 7\n"));
    assertThat(repl.run().stdout().plain()).contains("42\n");
  }

  @Test
  void aPrintWithNoFlushArrivesWhileTheProgramRuns() {
    Child child = python("-c", "import time; print('now'); time.sleep(100)").spawn();
    assertThat(child.stdout().nextLine(PATIENCE)).contains("now");
    child.stop();
  }

  @Test
  void gitAndLsGiveColours() throws IOException {
    Files.createDirectory(dir.resolve("folder"));
    Files.createFile(dir.resolve("folder/file"));
    Captured ls = Command.of("ls", "--color=auto").directory(dir).terminal().run().stdout();
    assertThat(ls.text()).contains("\u001b[");
    assertThat(ls.plain()).isEqualTo("folder\n");

    Command git = Command.of(Needs.program("git").toString(), "--no-pager").directory(dir);
    git.args("init").run();
    Captured status = git.args("status", "--short").terminal().run().stdout();
    assertThat(status.text()).contains("\u001b[");
    assertThat(status.plain()).isEqualTo("?? folder/\n");
  }

  @Test
  void aSandboxedProgramPromptsOnItsTerminalAndStaysConfined() throws IOException {
    Sandboxes.need();
    Path outside = Files.writeString(dir.resolve("outside"), "private");
    Command command =
        Command.shell(
            "printf 'Name: ' >/dev/tty; read x </dev/tty; stty size; cat \"$1\" || echo \"no, $x\"",
            outside.toString());
    try (Child child = command.sandbox(Sandbox.create()).terminal(90, 20).spawn()) {
      child.stdout().awaitText("Name: ", PATIENCE);
      child.sendLine("Ada");
      assertThat(child.stdout().awaitText("no, Ada", PATIENCE))
          .contains("20 90")
          .doesNotContain("private");
    }
  }
}
