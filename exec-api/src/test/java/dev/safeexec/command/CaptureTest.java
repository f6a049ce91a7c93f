package dev.safeexec.command;

import static dev.safeexec.command.Command.shell;
import static dev.safeexec.command.Fixtures.MIB;
import static dev.safeexec.command.Fixtures.randomBytes;
import static dev.safeexec.command.Fixtures.zeros;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.safeexec.Exec;
import dev.safeexec.testing.LeakChecked;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What is captured is exact and bounded, and becomes text by fixed rules. */
@LeakChecked
class CaptureTest {
  private static final Command CAT = Command.of("cat");
  private static final byte[] MALFORMED = {'a', (byte) 0xFF, 'b', '\n', (byte) 0xC3};

  @ParameterizedTest
  @EnumSource
  void exactlyOneMebibyteFits(Way way) {
    Captured stdout = way.finish(zeros(MIB)).stdout();
    assertThat(stdout.bytes().length).isEqualTo(MIB);
    assertThat(stdout.complete()).isTrue();
  }

  @ParameterizedTest
  @EnumSource(names = {"RUN", "RUN_ASYNC"})
  void oneByteMoreThrowsWithTheRemedy(Way way) {
    assertThat(way.fails(OutputLimitException.class, zeros(MIB + 1)))
        .hasMessageContainingAll("head", "stdout", "maxBuffer");
  }

  @Test
  void anOverflowThrowsEvenIfTheChildHasAlreadySucceeded() {
    for (int i = 0; i < 30; i++) {
      assertThrows(OutputLimitException.class, zeros(11).maxBuffer(10).anyExitCode()::run);
    }
  }

  @Test
  void theLimitCountsBytesNotCharacters() {
    Command command = CAT.stdin(Source.text("ééé"));
    assertThat(command.maxBuffer(6).run().stdout().text()).isEqualTo("ééé");
    assertThrows(OutputLimitException.class, command.maxBuffer(5)::run);
  }

  @Test
  void theLimitIsPerStream() {
    Result result = shell("printf 1234; printf 5678 >&2").maxBuffer(4).run();
    assertThat(result.stdout().text() + result.stderr().text()).isEqualTo("12345678");
  }

  @Test
  void aLimitOfZeroAllowsOnlySilence() {
    assertThat(shell("echo log >&2").maxBuffer(0).run().stdout().text()).isEmpty();
    assertThrows(OutputLimitException.class, Command.of("echo").maxBuffer(0)::run);
  }

  @Test
  void aRaisedLimitCapturesMore() {
    byte[] data = randomBytes(50_000_000);
    Result result = CAT.stdin(Source.bytes(data)).maxBuffer(data.length).run();
    assertThat(Arrays.mismatch(result.stdout().bytes(), data)).isEqualTo(-1);
  }

  @Test
  void anOverflowedCaptureOffersOnlyItsTail() {
    Captured stdout =
        Way.RUN.fails(OutputLimitException.class, Command.of("yes")).result().stdout();
    assertThat(stdout.tail()).contains("y\ny\n").hasSizeLessThanOrEqualTo(MIB);
    assertOnlyTheTailWorks(stdout);
  }

  @ParameterizedTest
  @EnumSource(names = {"RUN", "RUN_ASYNC"})
  void stderrKeepsItsLastBytesInsteadOfFailing(Way way) {
    String all = Exec.file("seq", "100000").stdout().text();
    Result result = way.finish(shell("seq 100000 >&2; echo done").maxBuffer(1000));
    assertThat(result.stdout().text()).isEqualTo("done\n");
    assertThat(result.stderr().tail()).isEqualTo(all.substring(all.length() - 1000));
    assertOnlyTheTailWorks(result.stderr());
  }

  @ParameterizedTest
  @EnumSource
  void capturingStderrByNameMakesItStrict(Way way) {
    assertThat(way.fails(OutputLimitException.class, shell("exec yes >&2").stderr(Sink.capture())))
        .hasMessageContaining("stderr");
  }

  @Test
  void aMergedStderrKeepsItsOrderAndCountsAsStdout() {
    Command command = shell("echo 1; echo 2 >&2; echo 3; echo 4 >&2").mergeStderr();
    assertThat(command.run().stdout().text()).isEqualTo("1\n2\n3\n4\n");
    assertThrows(OutputLimitException.class, command.maxBuffer(7)::run);
  }

  @Test
  void textIsExactAndTrimmedIsNot() {
    Captured stdout = echo(" é\r\n\0b \n\n");
    assertThat(stdout.text()).isEqualTo(" é\r\n\0b \n\n");
    assertThat(stdout.tail()).isEqualTo(stdout.text());
    assertThat(echo("a b\r\n").trimmed()).isEqualTo("a b");
  }

  @Test
  void changingTheBytesDoesNotChangeTheResult() {
    Captured stdout = echo("abc");
    stdout.bytes()[0] = 'x';
    assertThat(stdout.text()).isEqualTo("abc");
  }

  static Stream<Arguments> lineEndings() {
    return Stream.of(
        Arguments.of("", List.of()),
        Arguments.of("\n", List.of("")),
        Arguments.of("a", List.of("a")),
        Arguments.of("a\r", List.of("a")),
        Arguments.of("a\nb\r\nc\rd", List.of("a", "b", "c", "d")),
        Arguments.of("\n\r\n\r\ra\n\n", List.of("", "", "", "", "a", "")),
        Arguments.of("a\u2028b\u0085c\fd\0e\n", List.of("a\u2028b\u0085c\fd\0e")));
  }

  @ParameterizedTest(name = "{index}")
  @MethodSource("lineEndings")
  void onlyLfCrlfAndCrEndALine(String text, List<String> expected) {
    assertLinesEverywhere(CAT.stdin(Source.text(text)), expected);
  }

  @Test
  void malformedBytesAreReplacedInLinesAndTheTail() {
    Command command = CAT.stdin(Source.bytes(MALFORMED));
    assertLinesEverywhere(command, List.of("a\uFFFDb", "\uFFFD"));
    assertThat(command.run().stdout().tail()).isEqualTo("a\uFFFDb\n\uFFFD");
  }

  @Test
  void malformedBytesMakeExactTextThrowWithTheRemedy() {
    Command command = CAT.stdin(Source.bytes(MALFORMED));
    Captured stdout = command.run().stdout();
    assertThat(stdout.bytes()).isEqualTo(MALFORMED);
    assertThatThrownBy(stdout::text).hasMessageContaining("charset");
    assertThatThrownBy(stdout::trimmed).hasMessageContaining("charset");
    assertThatThrownBy(() -> command.spawn().stdout().records((byte) 0).toList())
        .hasMessageContaining("charset");
  }

  @Test
  void aRealReplacementCharacterIsNotMalformed() {
    assertThat(echo("a\uFFFD").text()).isEqualTo("a\uFFFD");
    assertThat(CAT.stdin(Source.text("a\uFFFD")).spawn().stdout().records((byte) 0).toList())
        .containsExactly("a\uFFFD");
  }

  @ParameterizedTest
  @ValueSource(strings = {"windows-1251", "UTF-16LE", "UTF-16", "Shift_JIS", "ISO-2022-JP"})
  void theCharsetDecodesOutput(String name) {
    Charset charset = Charset.forName(name);
    String text = "Привет\r\nмир\n";
    Command command = CAT.stdin(Source.bytes(text.getBytes(charset))).charset(charset);
    assertThat(command.run().stdout().text()).isEqualTo(text);
    assertLinesEverywhere(command, List.of("Привет", "мир"));
  }

  @Test
  void aLineFeedByteInsideAWideCharacterEndsNoLine() {
    String text = "\u010A\u0A0D";
    assertLinesEverywhere(
        CAT.stdin(Source.bytes(text.getBytes(UTF_16LE))).charset(UTF_16LE), List.of(text));
  }

  @Test
  void theCharsetEncodesTextInputInEitherOrder() {
    assertThat(CAT.stdin(Source.text("é")).charset(ISO_8859_1).run().stdout().bytes())
        .containsExactly(0xE9);
    assertThat(CAT.charset(ISO_8859_1).stdin(Source.text("é")).run().stdout().bytes())
        .containsExactly(0xE9);
  }

  @Test
  void textInputThatTheCharsetCannotHoldIsRefusedNotReplaced() {
    assertThrows(
        IllegalArgumentException.class,
        () -> CAT.charset(ISO_8859_1).stdin(Source.text("я")).run());
    for (String half :
        List.of("\uD800", "\uDC00", "a\uDC00", "\uD800\uD800\uDC00", "\uD800\uDC00\uDC00")) {
      assertThrows(IllegalArgumentException.class, () -> CAT.stdin(Source.text(half)).run());
    }
    assertThat(echo("?\uD800\uDC00?").text()).isEqualTo("?\uD800\uDC00?");
  }

  private static Captured echo(String text) {
    return CAT.stdin(Source.text(text)).run().stdout();
  }

  private static void assertLinesEverywhere(Command command, List<String> expected) {
    assertThat(command.run().stdout().lines()).as("captured").isEqualTo(expected);
    assertThat(command.spawn().stdout().lines().toList()).as("streamed").isEqualTo(expected);
    var consumed = new ArrayList<String>();
    command.stdout(Sink.lines(consumed::add)).run();
    assertThat(consumed).as("consumed").isEqualTo(expected);
  }

  private static void assertOnlyTheTailWorks(Captured captured) {
    assertThat(captured.complete()).isFalse();
    assertThrows(IllegalStateException.class, captured::text);
    assertThrows(IllegalStateException.class, captured::trimmed);
    assertThrows(IllegalStateException.class, captured::bytes);
    assertThrows(IllegalStateException.class, captured::lines);
  }
}
