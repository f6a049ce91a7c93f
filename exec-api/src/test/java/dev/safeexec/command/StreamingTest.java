package dev.safeexec.command;

import static dev.safeexec.command.Command.shell;
import static dev.safeexec.command.Fixtures.MIB;
import static dev.safeexec.command.Fixtures.inBackground;
import static dev.safeexec.command.Fixtures.randomBytes;
import static dev.safeexec.command.Fixtures.tree;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.safeexec.Exec;
import dev.safeexec.testing.Await;
import dev.safeexec.testing.LeakChecked;
import dev.safeexec.testing.Processes;
import dev.safeexec.testing.Sleepers;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Reading a child's output while it runs, and talking to it. */
@LeakChecked
class StreamingTest {
  private static final Command FAILS_LATE = shell("printf 'a\\nb'; exit 3");

  @ParameterizedTest
  @ValueSource(strings = {"\\n", "\\r", "\\r\\n"})
  void aLineArrivesAsSoonAsItEnds(String ending) throws IOException {
    Child child =
        shell("printf \"a$1\"; read go; echo b; exit 3", ending).stdin(Source.pipe()).spawn();
    try (Stream<String> stream = child.stdout().lines()) {
      Iterator<String> lines = stream.iterator();
      assertThat(lines.next()).isEqualTo("a");
      child.stdin().close();
      assertThat(lines.next()).isEqualTo("b");
      assertThrows(ExitException.class, lines::hasNext);
    }
  }

  @Test
  void aLineReachesAConsumerAsSoonAsItsCrDoes() {
    var first = new CompletableFuture<String>();
    Child child =
        shell("printf '1%%\\r' >&2; cat")
            .stdin(Source.pipe())
            .stderr(Sink.lines(first::complete))
            .spawn();
    assertThat(first.join()).isEqualTo("1%");
    child.close();
  }

  @Test
  void aFlatMappedStreamIsLiveToo(Sleepers sleepers) {
    assertThat(Stream.of(tree(sleepers)).flatMap(tree -> tree.spawn().stdout().lines()).findFirst())
        .contains("up");
    sleepers.assertGone();
  }

  @Test
  void linesThrowAtTheirEndIfTheChildFailed() {
    var seen = new ArrayList<String>();
    assertThrows(ExitException.class, () -> FAILS_LATE.spawn().stdout().lines().forEach(seen::add));
    assertThat(seen).containsExactly("a", "b");
  }

  @Test
  void everyOtherReaderThrowsAtItsEndIfTheChildFailed() {
    List<Function<Output, Callable<?>>> readers =
        List.of(
            output -> () -> output.lines().count(),
            output -> () -> output.lines().sorted().findFirst(),
            output -> () -> output.lines().mapToInt(String::length).sum(),
            output -> () -> output.lines().parallel().toList(),
            output -> () -> output.records((byte) '\n').toList(),
            output -> () -> output.stream().readAllBytes(),
            output ->
                () -> {
                  output.transferTo(OutputStream.nullOutputStream());
                  return null;
                });
    for (var reader : readers) {
      assertThrows(ExitException.class, reader.apply(FAILS_LATE.spawn().stdout())::call);
    }
  }

  @Test
  void theEndOfAStreamWaitsForTheExit() {
    Child child = shell("echo a; exec >&- 2>&-; sleep 0.1; exit 3").spawn();
    assertThrows(ExitException.class, () -> child.stdout().lines().toList());
  }

  @Test
  void recordsKeepLineBreaksEmptyRecordsAndAnUnterminatedLast() {
    Child child = Command.of("cat").stdin(Source.text("a\nb\r\0\0é\0last")).spawn();
    assertThat(child.stdout().records((byte) 0).toList())
        .containsExactly("a\nb\r", "", "é", "last");
  }

  @Test
  void aDelimiterMayBeAnyByte() {
    assertThat(Exec.spawn("printf", "a\\377b\\377").stdout().records((byte) 0xFF).toList())
        .containsExactly("a", "b");
  }

  @Test
  void theTotalIsUnlimited() {
    Output stdout = Command.of("seq", "400000").maxBuffer(100).spawn().stdout();
    assertThat(stdout.lines().mapToLong(Long::parseLong).sum()).isEqualTo(400_000L * 400_001 / 2);
    assertThat(stdout.complete()).isTrue();
  }

  @ParameterizedTest
  @ValueSource(ints = {10, 70_000, MIB})
  void maxBufferCapsOneLineOrRecordExactly(int limit) {
    List<Function<Output, Stream<String>>> splitters =
        List.of(Output::lines, output -> output.records((byte) '\n'));
    for (var splitter : splitters) {
      Function<String, List<String>> split =
          text ->
              splitter
                  .apply(
                      Command.of("cat").stdin(Source.text(text)).maxBuffer(limit).spawn().stdout())
                  .toList();
      String longest = "é".repeat(limit / 2);
      assertThat(split.apply("a\n" + longest + "\nb")).containsExactly("a", longest, "b");
      assertThrows(OutputLimitException.class, () -> split.apply("a\n" + longest + "x\nb\n"));
      assertThrows(OutputLimitException.class, () -> split.apply(longest + "x"));
    }
  }

  @Test
  void anEndlessLineStopsTheChild() {
    Child child = Exec.spawn("cat", "/dev/zero");
    assertThrows(OutputLimitException.class, () -> child.stdout().lines().count());
    assertThat(Processes.isAlive(child.pid())).isFalse();
  }

  @Test
  void theByteStreamKeepsTheContractOfInputStream() throws IOException {
    try (InputStream in = Exec.spawn("printf", "\\377abc").stdout().stream()) {
      var buffer = new byte[4];
      assertThat(in.read(buffer, 0, 0)).isZero();
      assertThat(in.read()).isEqualTo(255);
      assertThrows(IndexOutOfBoundsException.class, () -> in.read(buffer, 2, 3));
      assertThat(in.skip(1)).isEqualTo(1);
      assertThat(in.readNBytes(buffer, 1, 3)).isEqualTo(2);
      assertThat(buffer).containsExactly(0, 'b', 'c', 0);
      assertThat(in.read()).isEqualTo(-1);
      assertThat(in.read(buffer)).isEqualTo(-1);
    }
  }

  @Test
  void bytesKeepTheirOrderWhenTheReaderComesAndGoes() throws IOException {
    byte[] data = randomBytes(8 * MIB);
    var random = new Random(1);
    var copy = new ByteArrayOutputStream();
    InputStream in = Command.of("cat").stdin(Source.bytes(data)).spawn().stdout().stream();
    var buffer = new byte[200_000];
    for (int n; (n = in.read(buffer, 0, 1 + random.nextInt(buffer.length))) >= 0; ) {
      copy.write(buffer, 0, n);
      Await.elapse(ofMillis(random.nextInt(20) == 0 ? 25 : 0));
    }
    assertThat(Arrays.mismatch(copy.toByteArray(), data)).isEqualTo(-1);
  }

  @Test
  void twoThreadsReadTheTwoStreams() throws Exception {
    Child child = shell("seq 300000 & seq 400000 >&2; wait").spawn();
    var stderr = inBackground(() -> child.stderr().lines().count());
    assertThat(child.stdout().lines().count()).isEqualTo(300_000);
    assertThat(stderr.join()).isEqualTo(400_000);
  }

  @Test
  void oneThreadReadsOneStreamAfterTheOther() {
    Child child = shell("seq 100000 >&2; seq 5").spawn();
    assertThat(child.stdout().lines().count()).isEqualTo(5);
    assertThat(child.stderr().lines().count()).isEqualTo(100_000);
  }

  @Test
  void aConversationTakesTurns() throws IOException {
    try (Child cat = Command.of("cat").stdin(Source.pipe()).spawn()) {
      Iterator<String> answers = cat.stdout().lines().iterator();
      for (int i = 0; i < 500; i++) {
        cat.stdin().write((i + "\n").getBytes(UTF_8));
        cat.stdin().flush();
        assertThat(answers.next()).isEqualTo(Integer.toString(i));
      }
    }
  }

  @Test
  void oneThreadWritesWhileAnotherReads() throws Exception {
    byte[] data = randomBytes(20 * MIB);
    Child cat = Command.of("cat").stdin(Source.pipe()).spawn();
    var writer =
        inBackground(() -> {
          try (OutputStream stdin = cat.stdin()) {
            stdin.write(data);
          }
          return true;
        });
    assertThat(Arrays.mismatch(cat.stdout().stream().readAllBytes(), data)).isEqualTo(-1);
    assertThat(writer.join()).isTrue();
  }

  @Test
  void awaitLineReturnsWhileTheServerRuns(Sleepers sleepers) {
    try (Child server = shell("echo a; echo ready 80; exec sleep $1", sleepers.seconds()).spawn()) {
      assertThat(server.stdout().awaitLine(line -> line.startsWith("ready"), Await.PATIENCE))
          .isEqualTo("ready 80");
      assertThat(Processes.isAlive(server.pid())).isTrue();
    }
  }

  @Test
  void awaitLineLeavesTheLinesAfterItsMatch() {
    Child child = Exec.spawn("printf", "a\\r\\nb\\r\\nc\\r\\nd");
    child.stdout().awaitLine("a"::equals, Await.PATIENCE);
    child.stdout().awaitLine("b"::equals, Await.PATIENCE);
    assertThat(child.stdout().lines().toList()).containsExactly("c", "d");
  }

  @ParameterizedTest
  @ValueSource(strings = {"sleep", "yes"})
  void awaitLineGivesUpAfterItsTimeout(String program, Sleepers sleepers) {
    try (Child server = Exec.spawn(program, sleepers.seconds())) {
      assertThrows(
          ExecTimeoutException.class,
          () -> server.stdout().awaitLine("ready"::equals, ofMillis(50)));
    }
  }

  @Test
  void awaitLineThrowsIfTheChildEndsFirst() {
    Duration never = ofSeconds(1000);
    assertThrows(
        ExitException.class, () -> FAILS_LATE.spawn().stdout().awaitLine("ready"::equals, never));
    assertThrows(
        ExecException.class, () -> Exec.spawn("true").stdout().awaitLine("ready"::equals, never));
  }

  @Test
  void aStreamThatWasNotPipedCannotBeUsed() {
    try (Child child = Command.of("true").stdout(Sink.discard()).spawn()) {
      assertThatIllegalStateException().isThrownBy(child::stdin).withMessageContaining("pipe");
      assertThrows(IllegalStateException.class, () -> child.stdout().lines());
    }
  }

  @Test
  void thePidIsThatOfTheChild() {
    Child child = shell("echo $$").spawn();
    assertThat(child.stdout().lines().toList()).containsExactly(Long.toString(child.pid()));
  }
}
