package dev.safeexec.command;

import static dev.safeexec.command.Command.shell;
import static dev.safeexec.command.Fixtures.MIB;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.safeexec.Exec;
import dev.safeexec.testing.Await;
import dev.safeexec.testing.LeakChecked;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Failure is the default, and its message is useful and safe to log. */
@LeakChecked
class FailureTest {
  @ParameterizedTest
  @EnumSource
  void aFailedExitThrowsWithTheOutput(Way way) {
    Result result = way.fails(ExitException.class, shell("echo o; echo e >&2; exit 3")).result();
    assertThat(result.exitCode()).isEqualTo(3);
    assertThat(result.signal()).isEmpty();
    assertThat(result.stdout().text()).isEqualTo("o\n");
    assertThat(result.stderr().text()).isEqualTo("e\n");
  }

  @Test
  void veryShortRunsNeverLoseOutput() {
    Command command = shell("echo o; echo e >&2; exit 1");
    for (int i = 0; i < 200; i++) {
      Result result = Way.inTurn(i).fails(ExitException.class, command).result();
      assertThat(result.stdout().text() + result.stderr().text()).isEqualTo("o\ne\n");
      assertThat(result.stdout().complete()).isTrue();
    }
  }

  @Test
  void anAcceptedExitCodeIsReturned() {
    assertThat(shell("exit 1").okExitCodes(0, 1).run().exitCode()).isEqualTo(1);
    assertThat(shell("exit 255").anyExitCode().run().exitCode()).isEqualTo(255);
  }

  @Test
  void anExitCodeThatIsNotListedThrows() {
    assertThrows(ExitException.class, shell("exit 2").okExitCodes(0, 1)::run);
  }

  @ParameterizedTest
  @EnumSource
  void deathByASignalThrows(Way way) {
    assertThat(way.fails(ExitException.class, shell("kill -KILL $$")).result().exitCode())
        .isNotZero();
  }

  @LinuxEngineOnly
  @ParameterizedTest
  @EnumSource(names = {"HUP", "INT", "QUIT", "KILL", "TERM", "SEGV", "PIPE", "USR1", "USR2"})
  void theSignalIsNamed(Signal signal) {
    var failure =
        Way.RUN.fails(ExitException.class, shell("ulimit -c 0; kill -$1 $$", signal.name()));
    assertThat(failure.result().signal()).contains(signal);
    assertThat(failure).hasMessageContaining(signal.name());
  }

  @LinuxEngineOnly
  @Test
  void aSignalIsNoExitCodeEvenWhenAnyIsAccepted() {
    assertThrows(ExitException.class, shell("kill -TERM $$").anyExitCode()::run);
    assertThrows(ExitException.class, shell("kill -TERM $$").okExitCodes(143)::run);
  }

  @LinuxEngineOnly
  @Test
  void aRealTimeSignalIsAFailureToo() {
    assertThrows(ExitException.class, shell("kill -40 $$").anyExitCode()::run);
  }

  @Test
  void exitCode143IsNotASignal() {
    Result result = shell("exit 143").anyExitCode().run();
    assertThat(result.exitCode()).isEqualTo(143);
    assertThat(result.signal()).isEmpty();
  }

  @Test
  void theDurationCoversTheRun() {
    long start = System.nanoTime();
    Result result = Exec.file("sleep", "0.1");
    assertThat(result.duration()).isBetween(ofMillis(100), Await.since(start));
  }

  @Test
  void theMessageHasTheProgramTheExitCodeAndStderr() {
    assertThatThrownBy(() -> Command.of("cat", "/no/such/file").env("LC_ALL", "C").run())
        .hasMessageContainingAll("cat", "code 1", "No such file or directory");
  }

  @Test
  void theMessageHasOnlyTheEndOfALongStderr() {
    var failure = Way.RUN.fails(ExitException.class, shell("seq 500000 >&2; exit 1"));
    assertThat(failure.getMessage()).contains("500000").hasSizeLessThan(10_000);
  }

  @Test
  void theMessageHasTheEndOfAMergedStderr() {
    Command command = shell("echo $1$2 >&2; exit 1", "bro", "ken").mergeStderr();
    assertThatThrownBy(command::run).hasMessageContaining("broken");
  }

  @Test
  void theMessageHasTheEndOfAStderrThatWentToAConsumer() {
    Command command = shell("echo $1$2 >&2; exit 1", "bro", "ken").stderr(Sink.lines(line -> {}));
    assertThatThrownBy(command::run).hasMessageContaining("broken");
  }

  @Test
  void theMessageHasTheEndOfAStderrThatWasStreamed() {
    Child child = shell("echo $1$2 >&2; exit 1", "bro", "ken").spawn();
    assertThatThrownBy(() -> child.stderr().lines().forEach(line -> {}))
        .hasMessageContaining("broken");
  }

  @Test
  void controlCharactersInStderrAreEscaped() {
    Command command =
        shell("printf 'a\\033[2Jb\\007c\\000d\\010e\\177f\\302\\233g\\377' >&2; exit 1");
    assertThat(assertThrows(ExitException.class, command::run).getMessage())
        .contains("[2Jb")
        .doesNotContainPattern("[\\p{Cc}&&[^\\n]]");
  }

  @Test
  void otherScriptsInStderrStayText() {
    Command command = shell("cat >&2; exit 1").stdin(Source.text("ошибка 日本語"));
    assertThatThrownBy(command::run).hasMessageContaining("ошибка 日本語");
  }

  @Test
  void controlCharactersInTheProgramAreEscaped() {
    assertThat(assertThrows(StartException.class, () -> Exec.file("a\033[2J")).getMessage())
        .doesNotContain("\033");
  }

  @Test
  void noFailureShowsAnArgumentOrAVariable() {
    List<Command> failing =
        List.of(
            shell("exit 1"),
            shell("kill -KILL $$"),
            shell("exec sleep 100").timeout(ofMillis(20)),
            shell("exec yes").maxBuffer(10),
            shell("echo a").stdout(Sink.lines(line -> Integer.parseInt(line))),
            Command.of("no-such-program"),
            Command.of("true").directory(Path.of("/no/such/directory")),
            Command.of("true").args("x".repeat(3 * MIB)));
    for (Command base : failing) {
      Command command = base.args("hunter2").secretArg("hunter3").env("PIN", "hunter4");
      var failure = assertThrows(ExecException.class, command::run);
      var trace = new ByteArrayOutputStream();
      failure.printStackTrace(new PrintStream(trace, true, UTF_8));
      assertThat(trace.toString(UTF_8)).doesNotContain("hunter");
      if (failure instanceof RunException run) {
        assertThat(run.result().toString()).doesNotContain("hunter");
      }
    }
  }

  @Test
  void noDescriptionShowsAnArgumentOrAVariable() {
    Command command =
        shell("cat", "hunter2")
            .secretArg("hunter3")
            .env("PIN", "hunter4")
            .stdin(Source.text("hunter5"))
            .stdout(Sink.discard());
    Child child = command.spawn();
    assertThat(command + " " + child + " " + child.waitFor()).doesNotContain("hunter");
  }

  @Test
  void aSecretIsPassedButMaskedInTheExcerpt() {
    Command command = shell("echo \"bad $1, $1.\" >&2; exit 1").secretArg("a.*(hunter2");
    var failure = assertThrows(ExitException.class, command::run);
    assertThat(failure.result().stderr().text()).isEqualTo("bad a.*(hunter2, a.*(hunter2.\n");
    assertThat(failure.getMessage()).contains("bad ").doesNotContain("hunter2");
    assertThat(failure.result().toString()).doesNotContain("hunter2");
  }

  @Test
  void aSecretWithControlCharactersIsMasked() {
    Command command = shell("printf %s \"$1\" >&2; exit 1").secretArg("hun\tter\r\nQQ");
    assertThat(assertThrows(ExitException.class, command::run).getMessage())
        .doesNotContain("hun", "QQ");
  }

  @Test
  void secretsThatOverlapAreBothMasked() {
    Command command =
        shell("echo $2 $1ZZ >&2; exit 1").secretArg("QQWW").secretArg("QQWWXX").secretArg("WWZZ");
    assertThat(assertThrows(ExitException.class, command::run).getMessage())
        .doesNotContain("QQ", "WW", "XX", "ZZ");
  }

  @ParameterizedTest
  @ValueSource(ints = {50, MIB})
  void aSecretThatTheExcerptCutsInTwoIsMasked(int maxBuffer) {
    String secret = "Q".repeat(15) + "Z".repeat(16);
    for (String padding : List.of("", ".", "..........")) {
      Command command =
          shell("yes $2 | head -n 2000 | tr -d '\\n' >&2; printf %s \"$1\" >&2; exit 1", padding)
              .secretArg(secret)
              .maxBuffer(maxBuffer);
      assertThat(assertThrows(ExitException.class, command::run).getMessage())
          .doesNotContain("QQ", "ZZ");
    }
  }

  @Test
  void anEmptySecretMasksNothing() {
    assertThatThrownBy(shell("echo plain words >&2; exit 1").secretArg("")::run)
        .hasMessageContaining("plain words");
  }

  @Test
  void theStackTraceLeadsToTheCaller() {
    for (Way way : List.of(Way.RUN, Way.SPAWN)) {
      assertThat(way.fails(ExitException.class, Command.of("false")).getStackTrace())
          .anyMatch(frame -> frame.getMethodName().equals("theStackTraceLeadsToTheCaller"));
    }
  }
}
