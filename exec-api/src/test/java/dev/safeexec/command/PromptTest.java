package dev.safeexec.command;

import static dev.safeexec.command.Command.shell;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.safeexec.testing.Await;
import dev.safeexec.testing.LeakChecked;
import java.io.IOException;
import java.nio.charset.Charset;
import java.time.Duration;
import java.util.Optional;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Waiting for text that has no line end, on pipes. */
@LeakChecked
class PromptTest {
  private static final Duration PATIENCE = Await.PATIENCE;

  @Test
  void aPromptNeedsNoLineEndAndReadingGoesOnAfterIt() {
    Child child =
        shell("printf 'Привет\\nName: '; read x; echo \"hi $x\"").stdin(Source.pipe()).spawn();
    assertThat(child.stdout().awaitText("Name:", PATIENCE)).isEqualTo("Привет\n");
    child.sendLine("Ann");
    assertThat(child.stdout().lines().toList()).containsExactly(" hi Ann");
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTF-8", "UTF-16LE", "Shift_JIS"})
  void aMatchCanSpanReadsAndCharacters(String name) throws IOException {
    Charset charset = Charset.forName(name);
    Child cat = Command.of("cat").charset(charset).stdin(Source.pipe()).spawn();
    var typist =
        Fixtures.inBackground(() -> {
          for (byte b : "前の文 パスワード: 後\n".getBytes(charset)) {
            cat.stdin().write(b);
            Await.elapse(ofMillis(2));
          }
          return true;
        });
    assertThat(cat.stdout().awaitText(Pattern.compile("パ.*ド: "), PATIENCE)).isEqualTo("前の文 ");
    assertThat(cat.stdout().nextLine(PATIENCE)).hasValue("後");
    assertThat(typist.result()).succeedsWithin(PATIENCE);
    cat.waitFor();
  }

  @Test
  void theEarliestOfSeveralPromptsWins() {
    Output stdout = Command.of("printf", "a (yes/no)? b Password: ").spawn().stdout();
    assertThat(stdout.awaitAny(PATIENCE, "Password:", "(yes/no)?"))
        .isEqualTo(new TextMatch(1, "a ", "(yes/no)?"));
    assertThat(stdout.awaitAny(PATIENCE, "Password:", "(yes/no)?"))
        .isEqualTo(new TextMatch(0, " b ", "Password:"));
  }

  @Test
  void anyAmountOfTextBeforeAPromptTakesBoundedMemory() {
    Output stdout =
        shell("head -c 30000000 /dev/zero; printf 'end$ '").maxBuffer(5).spawn().stdout();
    assertThat(stdout.awaitText("$ ", PATIENCE)).isEqualTo("\0\0end");
  }

  @Test
  void aTimeoutQuotesThePendingTextButNoSecret() {
    Child child =
        shell("read x; printf 'ready\\n%s is wrong. Again: ' \"$x\"; read y")
            .stdin(Source.pipe())
            .spawn();
    child.sendSecret("hunter2 é");
    child.stdout().awaitText("Again", PATIENCE);
    var failure =
        assertThrows(
            ExecTimeoutException.class, () -> child.stdout().awaitText("Welcome", ofMillis(50)));
    assertThat(failure)
        .hasMessageContaining("*** is wrong. Again:")
        .hasMessageNotContaining("hunter2");
    assertThat(failure.limit()).isEqualTo(ExecTimeoutException.Limit.AWAITED_OUTPUT);
    assertThat(child.isAlive()).isFalse();
  }

  @Test
  void endlessOutputDoesNotPutOffTheTimeout() {
    Command yes = Command.of("yes", "a line of a length that no buffer is a multiple of..");
    assertThrows(
        ExecTimeoutException.class, () -> yes.spawn().stdout().awaitText("never", ofMillis(50)));
    assertThrows(
        ExecTimeoutException.class,
        () -> yes.spawn().stdout().awaitLine("no"::equals, ofMillis(50)));
  }

  @Test
  void onlyAStreamThatWasWatchedIsQuoted() {
    Command commit = shell("printf '\\033[31mnothing\\033[m to commit\\n'; exit 1");
    assertThatThrownBy(() -> commit.spawn().stdout().awaitLine("done"::equals, PATIENCE))
        .isInstanceOf(ExitException.class)
        .hasMessageContaining("stdout ends with:\n  nothing to commit");
    assertThatThrownBy(commit::run)
        .hasMessageContaining("on stdout")
        .hasMessageNotContaining("nothing");
    assertThatThrownBy(
            () -> Command.of("echo", "bye").spawn().stdout().awaitText("hello", PATIENCE))
        .hasMessageContainingAll("before it wrote the awaited text", "bye");
  }

  @Test
  void pollingLeavesASilentChildRunningAndAHalfLineWaiting() throws IOException {
    try (Child cat = Command.of("cat").stdin(Source.pipe()).spawn()) {
      cat.stdin().write('a');
      assertThat(cat.stdout().pollLine(ofMillis(50))).isEmpty();
      assertThat(cat.stdout().pollLine(Duration.ZERO)).isEmpty();
      cat.sendLine("b");
      Await.until("the line", () -> cat.stdout().pollLine(Duration.ZERO).equals(Optional.of("ab")));
    }
    assertThrows(
        ExitException.class, () -> Command.of("false").spawn().stdout().pollLine(PATIENCE));
  }

  @Test
  void plainTextHasNoEscapesAndLfLineEnds() {
    String text =
        "\\033]0;title\\007\\033[1;31mred\\033[0m\\033(B\\r\\r\\n\\033[?2004hé\\033]8;;http://x\\033\\\\link\\r\\n";
    assertThat(Command.of("printf", text).run().stdout().plain()).isEqualTo("red\nélink\n");
  }

  @Test
  void waitingForNothingIsRefused() {
    try (Child cat = Command.of("cat").stdin(Source.pipe()).spawn()) {
      assertThrows(IllegalArgumentException.class, () -> cat.stdout().awaitText("", PATIENCE));
      assertThrows(IllegalStateException.class, () -> cat.resize(80, 24));
    }
  }
}
