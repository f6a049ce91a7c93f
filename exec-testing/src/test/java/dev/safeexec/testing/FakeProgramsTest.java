package dev.safeexec.testing;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.safeexec.Exec;
import dev.safeexec.command.Child;
import dev.safeexec.command.Command;
import dev.safeexec.command.ExecTimeoutException;
import dev.safeexec.command.ExitException;
import dev.safeexec.command.OutputLimitException;
import dev.safeexec.command.ResourceLimitException;
import dev.safeexec.command.Signal;
import dev.safeexec.command.Sink;
import dev.safeexec.command.Source;
import dev.safeexec.command.StartException;
import dev.safeexec.command.Stop;
import dev.safeexec.sandbox.Limits;
import dev.safeexec.sandbox.Sandbox;
import dev.safeexec.validate.ArgumentRejectedException;
import dev.safeexec.validate.Policy;
import dev.safeexec.validate.Validators;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
@ExtendWith(FakeProgramsExtension.class)
class FakeProgramsTest {
  private FakePrograms programs;

  @TempDir Path dir;

  @BeforeEach
  void keep(FakePrograms programs) {
    this.programs = programs;
  }

  private FakeCall onlyCall() {
    assertThat(programs.calls()).hasSize(1);
    return programs.calls().get(0);
  }

  @Test
  void aListedCommandAnswersInEveryWayOfRunningIt(FakePrograms same) {
    assertThat(same).isSameAs(programs);
    programs.on("no-such-git", "log").stdout("один\n").stdout("two\n").stderr("note");
    Command log = Command.of("no-such-git", "log");
    assertThat(log.run().stdout().text()).isEqualTo("один\ntwo\n");
    assertThat(log.runAsync().join().stderr().text()).isEqualTo("note");
    assertThat(log.spawn().stdout().lines()).containsExactly("один", "two");
    assertThat(log.mergeStderr().run().stdout().text()).isEqualTo("один\ntwo\nnote");
    var lines = new ArrayList<String>();
    log.stdout(Sink.lines(lines::add)).run();
    assertThat(lines).containsExactly("один", "two");
    assertThat(programs.calls()).hasSize(5);
  }

  @Test
  void anExactListingBeatsAnyArgumentsAndTheLatestWins() {
    programs.on("git", "status").stdout("first");
    programs.on("git", "status").stdout("second");
    programs.onAny("git").stdout("any");
    assertThat(Exec.file("git", "status").stdout().text()).isEqualTo("second");
    assertThat(Exec.file("git", "status", "-s").stdout().text()).isEqualTo("any");
    assertThat(Exec.file("/opt/bin/git").stdout().text()).isEqualTo("any");
    assertThrows(AssertionError.class, () -> Exec.file("legit"));
  }

  @Test
  void anUnlistedCommandStartsNothingAndSaysWhatIsListed() {
    programs.on("touch", "other");
    programs.onAny("cat");
    Path file = dir.resolve("touched");
    Command touch = Command.of("touch").arg(file);
    assertThatThrownBy(touch::run)
        .isInstanceOf(AssertionError.class)
        .hasMessageContainingAll("[touch, " + file + "]", "listed: touch [other]");
    assertThrows(AssertionError.class, touch::runAsync);
    assertThrows(AssertionError.class, Command.of("cat").pipeTo(touch)::spawn);
    assertThat(file).doesNotExist();
    assertThat(programs.calls()).isEmpty();
  }

  @Test
  void failuresAreTheRealExceptions() {
    programs.on("ffmpeg").stderr("No such codec\n").exit(1);
    programs.on("crash").killedBy(Signal.SEGV);
    programs.on("absent").notFound();
    programs.on("flood").stdout(new byte[2000]);
    assertThatThrownBy(() -> Exec.file("ffmpeg"))
        .isInstanceOf(ExitException.class)
        .hasMessageContainingAll("exit code 1", "No such codec");
    var crashed = assertThrows(ExitException.class, () -> Exec.file("crash")).result();
    assertThat(crashed.signal()).contains(Signal.SEGV);
    assertThat(crashed.exitCode()).isEqualTo(139);
    assertThat(assertThrows(StartException.class, () -> Exec.file("absent")).reason())
        .isEqualTo(StartException.Reason.PROGRAM_NOT_FOUND);
    assertThrows(OutputLimitException.class, Command.of("flood").maxBuffer(1000)::run);
  }

  @Test
  void aHangEndsAtTheTimeoutAndADeafOneAfterTheGrace() {
    programs.on("rsync").stdout("so far").hang();
    programs.on("deaf").ignore(Signal.TERM).hang();
    var timedOut =
        assertThrows(ExecTimeoutException.class, Command.of("rsync").timeout(ofMillis(20))::run);
    assertThat(timedOut.result().stdout().tail()).isEqualTo("so far");
    assertThat(Command.of("deaf").killGrace(ofMillis(20)).spawn().stop().signal())
        .contains(Signal.KILL);
    assertThat(programs.calls().get(0).signals()).containsExactly(Signal.TERM);
    assertThat(programs.calls().get(1).signals()).containsExactly(Signal.TERM, Signal.KILL);
  }

  @Test
  void successiveCallsGetSuccessiveAnswersAndTheLastRepeats() {
    programs.on("curl").exit(7).then().stdout("ok");
    Command curl = Command.of("curl").anyExitCode();
    assertThat(curl.run().exitCode()).isEqualTo(7);
    assertThat(curl.run().stdout().text()).isEqualTo("ok");
    assertThat(curl.run().stdout().text()).isEqualTo("ok");
  }

  @Test
  void aCallRecordsItsSettings() {
    programs.onAny("convert");
    Sandbox box = Sandbox.create().read(dir);
    Limits limits = Limits.create().memory(1 << 20);
    var result =
        Command.of("convert", "a b")
            .directory(dir)
            .env("TZ", "UTC")
            .charset(ISO_8859_1)
            .stdin(Source.text("é"))
            .timeout(ofSeconds(30))
            .sandbox(box)
            .limits(limits)
            .run();
    FakeCall call = onlyCall();
    assertThat(call.argv()).containsExactly("convert", "a b");
    assertThat(call.directory()).contains(dir);
    assertThat(call.environment()).isEqualTo(Map.of("TZ", "UTC"));
    assertThat(call.stdin()).isEqualTo("é");
    assertThat(call.stdinBytes()).containsExactly(0xe9);
    assertThat(call.timeout()).contains(ofSeconds(30));
    assertThat(call.sandbox()).containsSame(box);
    assertThat(call.limits()).containsSame(limits);
    assertThat(call.hasTerminal()).isFalse();
    assertThat(result.usage().orElseThrow().cpuTime()).isZero();
    assertThat(ProcessHandle.of(result.pid())).isEmpty();
  }

  @Test
  void aLimitCanBeExceededOnlyIfTheCommandHasIt() {
    programs.on("hog").exceed("memory");
    Command hog = Command.of("hog");
    Command limited = hog.limits(Limits.create().memory(1 << 20));
    assertThat(assertThrows(ResourceLimitException.class, limited::run).limit())
        .isEqualTo("memory");
    assertThrows(AssertionError.class, hog.limits(Limits.create().processes(2))::run);
    assertThrows(IllegalArgumentException.class, () -> programs.on("hog").exceed("ram"));
  }

  @Test
  void aPolicyStillRefusesAndRewrites() {
    programs.onAny("head");
    Policy policy = Policy.of("head", head -> head.option("-n", Validators.integer(1, 9)));
    assertThrows(ArgumentRejectedException.class, Command.of("head", "-c").policy(policy)::run);
    Command.of("head", "-n", "007").policy(policy).run();
    assertThat(onlyCall().argv()).containsExactly("head", "-n", "7");
  }

  @Test
  void filesAreReallyReadAndWritten() throws IOException {
    programs.on("sort").stdout("out\n").stderr("err\n");
    Path in = Files.writeString(dir.resolve("in"), "b\na\n");
    Path out = Files.writeString(dir.resolve("out"), "a much longer text\n");
    Path log = Files.writeString(dir.resolve("log"), "old\n");
    Command.of("sort").stdin(Source.file(in)).stdout(Sink.file(out)).stderr(Sink.append(log)).run();
    assertThat(onlyCall().stdin()).isEqualTo("b\na\n");
    assertThat(out).hasContent("out\n");
    assertThat(log).hasContent("old\nerr\n");
  }

  @Test
  void muchDataPassesThroughAPipelineOfAnswersIntact() {
    byte[] data = new byte[3_000_000];
    new Random(1).nextBytes(data);
    programs
        .on("cat")
        .answer((in, out, err) -> {
          in.transferTo(out);
          return 0;
        });
    Command cat = Command.of("cat").maxBuffer(data.length);
    Command both = cat.stdin(Source.bytes(data)).pipeTo(cat);
    assertThat(both.run().stdout().bytes()).isEqualTo(data);
    assertThat(both.runAsync().join().stdout().bytes()).isEqualTo(data);
    assertThat(programs.calls())
        .hasSize(4)
        .allSatisfy(c -> assertThat(c.stdinBytes()).isEqualTo(data));
  }

  @Test
  void anEndlessAnswerDiesOfSigpipeOrOfTheOutputLimit() {
    programs
        .on("yes")
        .answer((in, out, err) -> {
          while (true) {
            out.print("y\n");
          }
        });
    programs
        .on("head")
        .answer((in, out, err) -> {
          out.write(in.readNBytes(2));
          return 0;
        });
    assertThat(Command.of("yes").pipeTo(Command.of("head")).run().stdout().text()).isEqualTo("y\n");
    assertThat(programs.calls().get(0).signals()).containsExactly(Signal.PIPE);
    assertThrows(OutputLimitException.class, Command.of("yes").maxBuffer(100)::run);
  }

  @Test
  void anAnswerHoldsAConversationOnATerminal() throws IOException {
    programs
        .on("login")
        .stdout("Password: ")
        .answer((in, out, err) -> {
          String line = new BufferedReader(new InputStreamReader(in, UTF_8)).readLine();
          err.println(line.toUpperCase(Locale.ROOT));
          return 0;
        });
    try (Child login = Command.of("login").terminal().spawn()) {
      login.stdout().awaitText("Password: ", ofSeconds(30));
      login.resize(100, 40);
      login.sendSecret("sesame");
      assertThat(login.stdout().lines()).containsExactly("SESAME");
    }
    assertThat(onlyCall().hasTerminal()).isTrue();
    assertThat(onlyCall().stdin()).startsWith("sesame");
  }

  @Test
  void aFakeWaitsForInputOnlyIfTheCommandHasASource() throws IOException {
    programs.on("ffmpeg").stdout("done");
    assertThat(Command.of("ffmpeg").stopBy(Stop.input("q")).run().stdout().text())
        .isEqualTo("done");
    assertThat(Command.of("ffmpeg").terminal().run().stdout().text()).isEqualTo("done");
    Child child = Command.of("ffmpeg").stdin(Source.pipe()).spawn();
    child.stdin().write("late".getBytes(UTF_8));
    child.waitFor();
    assertThat(programs.calls().get(2).stdin()).isEqualTo("late");
  }

  @Test
  void anAnswerSeesItsCall() {
    programs
        .onAny("touch")
        .answer((call, in, out, err) -> {
          Files.createFile(call.directory().orElseThrow().resolve(call.argv().get(1)));
          return 0;
        });
    Command.of("touch", "made").directory(dir).run();
    assertThat(dir.resolve("made")).exists();
  }

  @Test
  void aStopInterruptsAnAnswerAndIsNoFailureOfTheTest() throws Exception {
    var interrupted = new CompletableFuture<Boolean>();
    programs
        .on("server")
        .answer((in, out, err) -> {
          try {
            out.println("up");
            new CountDownLatch(1).await();
            return 0;
          } finally {
            interrupted.complete(true);
          }
        });
    Child server = Exec.spawn("server");
    server.stdout().awaitLine("up"::equals, ofSeconds(30));
    assertThat(server.stop().signal()).contains(Signal.TERM);
    assertThat(interrupted.get()).isTrue();
  }

  @Test
  void anAnswerThatThrowsFailsTheRunAndThenTheClose() {
    var wrong = new AssertionError("expected other input");
    programs
        .on("check")
        .answer((in, out, err) -> {
          throw wrong;
        });
    assertThatThrownBy(() -> Exec.file("check"))
        .isInstanceOf(ExitException.class)
        .hasMessageContaining("expected other input");
    assertThatThrownBy(programs::close).isInstanceOf(AssertionError.class).hasCause(wrong);
  }

  @Test
  void closingKillsWhatStillHangsAndRefusesMore() {
    programs.on("sleep").hang();
    Command sleep = programs.command("sleep");
    var hanging = sleep.runAsync();
    programs.close();
    assertThatThrownBy(hanging::join).hasCauseInstanceOf(ExitException.class);
    assertThatThrownBy(sleep::run)
        .isInstanceOf(AssertionError.class)
        .hasMessageContaining("closed");
  }
}
