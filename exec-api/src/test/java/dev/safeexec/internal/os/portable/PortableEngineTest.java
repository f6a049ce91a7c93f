package dev.safeexec.internal.os.portable;

import static dev.safeexec.internal.os.Redirect.Simple.NULL_DEVICE;
import static dev.safeexec.internal.os.Redirect.Simple.PIPE;
import static dev.safeexec.internal.os.Redirect.Simple.STAGE;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.safeexec.internal.os.Engine;
import dev.safeexec.internal.os.LaunchException;
import dev.safeexec.internal.os.OsProcess;
import dev.safeexec.internal.os.OsString;
import dev.safeexec.internal.os.Pollable;
import dev.safeexec.internal.os.ProcessSpec;
import dev.safeexec.internal.os.ProcessTree;
import dev.safeexec.internal.os.ReadEnd;
import dev.safeexec.internal.os.Redirect;
import dev.safeexec.testing.Await;
import dev.safeexec.testing.LeakChecked;
import dev.safeexec.testing.Needs;
import dev.safeexec.testing.Sleepers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The engine's own primitives, with no lifecycle above them. */
@LeakChecked
@Tag("one-engine")
class PortableEngineTest {
  private final Engine engine = new PortableEngine("under test");
  private final List<OsProcess> started = new ArrayList<>();

  @AfterEach
  void release() {
    for (OsProcess process : started) {
      if (process.stdin() != null) {
        process.stdin().close();
      }
      if (process.stdout() != null) {
        process.stdout().close();
      }
      process.release();
    }
  }

  private static ProcessSpec sh(
      String script, String value, Set<String> kept, Redirect stdin, Redirect stdout) {
    List<OsString> argv = Stream.of("sh", "-c", script, "sh", value).map(OsString::of).toList();
    List<Redirect> streams = List.of(stdin, stdout, NULL_DEVICE);
    return new ProcessSpec(
        Path.of("/bin/sh"),
        argv,
        kept,
        Map.of(),
        null,
        streams,
        true,
        true,
        null,
        null,
        null,
        false);
  }

  private List<OsProcess> start(ProcessSpec... stages) throws LaunchException {
    List<OsProcess> processes = engine.start(List.of(stages));
    started.addAll(processes);
    return processes;
  }

  private OsProcess start(String script, String value) throws LaunchException {
    return start(sh(script, value, null, PIPE, PIPE)).get(0);
  }

  private List<OsProcess> pipeline(String first, String second) throws LaunchException {
    return start(sh(first, "", null, NULL_DEVICE, STAGE), sh(second, "", null, STAGE, PIPE));
  }

  private static int exitCode(OsProcess process) {
    Await.until("the exit", () -> process.exit() != null);
    return process.exit().code();
  }

  private String readAll(ReadEnd pipe) throws IOException {
    var text = new StringBuilder();
    while (pipe.read(5000, bytes -> text.append(ISO_8859_1.decode(bytes))) >= 0) {
      engine.awaitAny(new Pollable[] {pipe}, Await.PATIENCE.toNanos());
    }
    return text.toString();
  }

  private static void end(ProcessTree tree) {
    Await.until(
        "an empty tree",
        () -> {
          boolean empty = tree.scan(System.nanoTime()).isEmpty();
          tree.kill();
          return empty && tree.blindSpot() == null;
        });
  }

  @Test
  void outputKeepsItsOrderThroughManyTurnsOfTheRing() throws Exception {
    String numbers =
        IntStream.rangeClosed(1, 300_000).mapToObj(i -> i + "\n").collect(Collectors.joining());
    assertThat(readAll(start("seq 300000", "").stdout()).equals(numbers)).isTrue();
  }

  @Test
  void aCallbackThatRunsOutOfMemoryIsCalledAgain() throws Exception {
    var calls = new AtomicInteger();
    var done = new CountDownLatch(1);
    start("echo hi", "")
        .stdout()
        .watch(() -> {
          if (calls.incrementAndGet() < 3) {
            throw new OutOfMemoryError("thrown by the test");
          }
          done.countDown();
        });
    done.await();
    assertThat(calls).hasValue(3);
  }

  @Test
  void anExitIsReportedWhileADescendantHoldsThePipe(Sleepers sleepers) throws Exception {
    OsProcess process = start("sleep $1 & read line; exit 3", sleepers.seconds());
    var exited = new CountDownLatch(1);
    process.watch(exited::countDown);
    process.stdin().close();
    exited.await();
    assertThat(process.exit().code()).isEqualTo(3);
    assertThat(process.stdout().read(1, bytes -> {})).isZero();
    sleepers.awaitAsleep(1);
    sleepers.kill();
  }

  @Test
  void aStageKnowsThatItsReaderLeft() throws Exception {
    List<OsProcess> stages = pipeline("exec yes", "exec head -n 1");
    assertThat(readAll(stages.get(1).stdout())).isEqualTo("y\n");
    assertThat(exitCode(stages.get(0))).isEqualTo(141);
    assertThat(stages.get(0).readerHadLeft()).isTrue();
  }

  @Test
  void aSigpipeFromElsewhereIsNotBlamedOnAReaderThatReadToTheEnd() throws Exception {
    List<OsProcess> stages = pipeline("echo part; kill -PIPE $$", "exec cat");
    assertThat(readAll(stages.get(1).stdout())).isEqualTo("part\n");
    assertThat(exitCode(stages.get(0))).isEqualTo(141);
    assertThat(exitCode(stages.get(1))).isZero();
    assertThat(stages.get(0).readerHadLeft()).isFalse();
  }

  @Test
  void aDescendantOfTheNextStageReadsOnAfterThatStageHasExited(@TempDir Path dir) throws Exception {
    Path copy = dir.resolve("copy");
    List<OsProcess> stages =
        start(
            sh("exec cat", "", null, PIPE, STAGE),
            sh(
                "read first; exec 3<&0; cat <&3 >\"$1\" &",
                copy.toString(),
                null,
                STAGE,
                NULL_DEVICE));
    stages.get(0).stdin().write("a\n".getBytes(ISO_8859_1), 0, 2);
    exitCode(stages.get(1));
    stages.get(0).stdin().write("b\n".getBytes(ISO_8859_1), 0, 2);
    stages.get(0).stdin().close();
    exitCode(stages.get(0));
    Await.until("the copy", () -> Files.exists(copy) && Files.readString(copy).equals("b\n"));
  }

  @Test
  void aLaterStageThatCannotStartLeavesNothingOfTheEarlierOnes(Sleepers sleepers) {
    Redirect nowhere = new Redirect.ToFile(Path.of("/no/such/directory/file"), false);
    ProcessSpec first = sh("sleep $1 & wait", sleepers.seconds(), null, PIPE, STAGE);
    assertThatThrownBy(() -> start(first, sh("cat", "", null, STAGE, nowhere)))
        .isInstanceOfSatisfying(LaunchException.class, e -> assertThat(e.stage()).isEqualTo(1));
    sleepers.awaitGone();
  }

  @Test
  void theTreeOfAnExitedChildHasItsOrphansAndDaemonsButNoOtherRuns(Sleepers sleepers)
      throws Exception {
    String script = "sleep $1 >/dev/null & setsid -f sleep $1 >/dev/null";
    OsProcess one = start(script, sleepers.seconds());
    OsProcess other = start(script, sleepers.seconds());
    exitCode(one);
    exitCode(other);
    sleepers.awaitAsleep(4);

    end(one.tree(false));
    assertThat(other.tree(false).scan(System.nanoTime()))
        .hasSize(2)
        .containsExactlyInAnyOrderElementsOf(sleepers.alive());
    end(other.tree(false));
    sleepers.assertGone();
  }

  @Test
  void daemonsAreSparedOnRequestWhetherLinkedOrOrphaned(Sleepers sleepers) throws Exception {
    OsProcess process =
        start("setsid sleep $1 & setsid -f sleep $1; (sleep $1 &); wait", sleepers.seconds());
    sleepers.awaitAsleep(3);
    end(process.tree(true));
    assertThat(sleepers.alive()).hasSize(2);
    end(process.tree(false));
    sleepers.assertGone();
  }

  @Test
  void aPlainLeftoverIsNoDaemonEvenWithoutItsMark(Sleepers sleepers) throws Exception {
    OsProcess process = start("setsid -f sleep $1; env -i sleep $1 &", sleepers.seconds());
    exitCode(process);
    sleepers.awaitAsleep(2);
    assertThat(process.onlyDaemonsHoldStdout()).isFalse();
    sleepers.kill();
  }

  @Test
  void aTreeThatLooksEmptyWhileItsPipeIsHeldSaysSo(Sleepers sleepers) throws Exception {
    OsProcess process = start("env -i sleep $1 & read line", sleepers.seconds());
    sleepers.awaitAsleep(1);
    process.stdin().close();
    exitCode(process);
    ProcessTree tree = process.tree(false);
    assertThat(tree.scan(System.nanoTime())).isEmpty();
    assertThat(tree.blindSpot()).contains("holds its output");
    sleepers.kill();
    end(tree);
  }

  @Test
  void aDaemonIsToldFromTheLeftoverOfAnotherRun(Sleepers sleepers) throws Exception {
    OsProcess plain = start("sleep $1 &", sleepers.seconds());
    OsProcess daemon = start("setsid -f sleep $1", sleepers.seconds());
    exitCode(plain);
    exitCode(daemon);
    sleepers.awaitAsleep(2);
    assertThat(plain.onlyDaemonsHoldStdout()).isFalse();
    assertThat(daemon.onlyDaemonsHoldStdout()).isTrue();
    sleepers.kill();
  }

  @Test
  void aListedEnvironmentGetsNoMark() throws Exception {
    String script = "echo \"${SAFE_EXEC_RUNS-none}\"";
    assertThat(readAll(start(script, "").stdout())).contains(ProcessHandle.current().pid() + "-");
    assertThat(readAll(start(sh(script, "", Set.of("PATH"), PIPE, PIPE)).get(0).stdout()))
        .isEqualTo("none\n");
  }

  @Test
  void anySignalIsSentByItsName(Sleepers sleepers) throws Exception {
    OsProcess process = start("trap 'kill $!; exit 9' USR1; sleep $1 & wait", sleepers.seconds());
    sleepers.awaitAsleep(1);
    process.signal("USR1");
    assertThat(exitCode(process)).isEqualTo(9);
  }

  @Test
  void aChildThatDiesWithItsParentThreadOutlivesTheCaller(Sleepers sleepers) throws Exception {
    Needs.program("setpriv");
    var caller =
        new Thread(() -> {
          try {
            start("exec setpriv --pdeathsig KILL sleep $1", sleepers.seconds());
            sleepers.awaitAsleep(1);
          } catch (LaunchException e) {
            throw new AssertionError(e);
          }
        });
    caller.start();
    caller.join();
    started.get(0).signal("TERM");
    assertThat(exitCode(started.get(0))).isEqualTo(143);
  }
}
