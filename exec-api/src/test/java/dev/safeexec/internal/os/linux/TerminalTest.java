package dev.safeexec.internal.os.linux;

import static dev.safeexec.command.Command.shell;
import static dev.safeexec.testing.Await.PATIENCE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.safeexec.command.Child;
import dev.safeexec.command.Command;
import dev.safeexec.command.Result;
import dev.safeexec.command.Signal;
import dev.safeexec.command.Source;
import dev.safeexec.testing.Await;
import dev.safeexec.testing.LeakChecked;
import dev.safeexec.testing.Sleepers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Random;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Pseudo-terminals, with nothing but a shell and coreutils. */
@LeakChecked
@Tag("one-engine")
class TerminalTest {
  private static final int RUNS = Integer.getInteger("safeexec.soak.terminals", 100);

  @Test
  void allThreeStreamsAndDevTtyAreTheTerminal() {
    Command command = shell("[ -t 0 -a -t 1 -a -t 2 ] && echo a && echo b >&2 && echo c >/dev/tty");
    assertThat(command.terminal().run().stdout().text()).isEqualTo("a\r\nb\r\nc\r\n");
  }

  @Test
  void theSizeCanBeChosenAndChanged() {
    try (Child child = shell("stty size; read x; stty size").terminal(100, 30).spawn()) {
      child.stdout().awaitText("30 100", PATIENCE);
      child.resize(132, 50);
      child.sendLine("");
      child.stdout().awaitText("50 132", PATIENCE);
    }
  }

  @Test
  @Timeout(900)
  void shortRunsLoseNoByte() {
    var random = new Random(1);
    for (int i = 0; i < RUNS; i++) {
      int size = random.nextInt(i % 10 == 0 ? 100_000 : 5000);
      Command command = Command.of("head", "-c", Integer.toString(size), "/dev/zero").terminal();
      Result result = i % 2 == 0 ? command.run() : command.runAsync().join();
      assertThat(result.stdout().bytes()).hasSize(size);
    }
  }

  @Test
  void outputGoesOnAfterTheChildHasClosedItsStreams() {
    Command command = shell("exec <&- >&- 2>&-; sleep 0.1; echo late >/dev/tty").terminal();
    assertThat(command.run().stdout().plain()).isEqualTo("late\n");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "no line end", "a line\n"})
  void theEndOfInputLastsForEveryReader(String input, @TempDir Path dir) {
    shell("cat >first; cat >second").directory(dir).stdin(Source.text(input)).terminal().run();
    assertThat(dir.resolve("first")).hasBinaryContent(input.getBytes(UTF_8));
    assertThat(dir.resolve("second")).isEmptyFile();
  }

  @ParameterizedTest
  @ValueSource(ints = {4094, 4095, 4096, 8190, 8191, 200_000})
  void aLineOfAnyLengthArrivesWhole(int length, @TempDir Path dir) {
    String input = "x".repeat(length) + "\n" + "é".repeat(length) + "\nend\n";
    shell("cat >got").directory(dir).stdin(Source.text(input)).terminal().run();
    assertThat(dir.resolve("got")).hasBinaryContent(input.getBytes(UTF_8));
  }

  @Test
  void aLongLineTypedInPiecesReachesAProgramThatReadsByTheByte() throws IOException {
    try (Child child = shell("stty -echo; echo up; read x; echo \"<${#x}>\"").terminal().spawn()) {
      child.stdout().awaitText("up", PATIENCE);
      for (int i = 0; i < 10; i++) {
        child.stdin().write("y".repeat(1000).getBytes(UTF_8));
        child.stdin().flush();
      }
      child.sendLine("");
      assertThat(child.stdout().awaitText(">", PATIENCE)).endsWith("<10000");
    }
  }

  @Test
  void aLongLineThatCannotBePassedOnIsRefused() {
    assertThatThrownBy(
            () -> {
              try (Child child = shell("stty eof undef; echo up; read x").terminal().spawn()) {
                child.stdout().awaitText("up", PATIENCE);
                child.sendLine("z".repeat(5000));
                child.waitFor();
              }
            })
        .hasStackTraceContaining("would cut a line of more than 4095 bytes");
  }

  @Test
  void ctrlCInterruptsTheChild() {
    Child child = shell("echo up; exec sleep 100").terminal().anyExit().spawn();
    child.stdout().awaitText("up", PATIENCE);
    child.sendControl('C');
    assertThat(child.waitFor().signal()).contains(Signal.INT);
  }

  @Test
  void aStopEndsAShellWithItsJobs(Sleepers sleepers) {
    Command jobs =
        shell("set -m; sleep $1 & nohup setsid -f sleep $1 >&-; wait", sleepers.seconds());
    Child child = jobs.terminal().spawn();
    sleepers.awaitAsleep(2);
    child.stop();
    sleepers.assertGone();
  }

  @Test
  void aLeftoverMayWriteToTheTerminalAfterTheRun(@TempDir Path dir) throws IOException {
    String late = "until [ -e go ]; do sleep 0.02; done; head -c 99999 /dev/zero && echo >written";
    shell("trap '' HUP; setsid -f sh -c \"$1\"", late).directory(dir).terminal().run();
    Files.createFile(dir.resolve("go"));
    Await.until("the leftover's output", () -> Files.exists(dir.resolve("written")));
  }
}
