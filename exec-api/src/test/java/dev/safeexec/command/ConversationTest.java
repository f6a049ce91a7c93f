package dev.safeexec.command;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.safeexec.testing.LeakChecked;
import dev.safeexec.validate.ArgumentRejectedException;
import java.nio.charset.Charset;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

@LeakChecked
class ConversationTest {
  private static final Command CAT = Command.of("cat").stdin(Source.pipe());
  private static final Duration PATIENCE = Duration.ofSeconds(20);

  @Test
  void eachLineSentGetsItsReplyInTheCommandsCharset() {
    for (Charset charset : List.of(UTF_8, UTF_16)) {
      try (Child cat = CAT.charset(charset).spawn()) {
        for (String line : List.of("Привет 😀", "", " padded ")) {
          cat.sendLine(line);
          assertThat(cat.stdout().nextLine(PATIENCE)).contains(line);
        }
      }
    }
  }

  @Test
  void thereIsNoNextLineOnceTheChildHasEndedWell() {
    Output output = Command.of("printf", "last").spawn().stdout();

    assertThat(output.nextLine(PATIENCE)).contains("last");
    assertThat(output.nextLine(PATIENCE)).isEmpty();
  }

  @Test
  void aLateReplyStopsTheChild() {
    Child cat = CAT.spawn();

    assertThatThrownBy(() -> cat.stdout().nextLine(Duration.ofMillis(50)))
        .isInstanceOf(ExecTimeoutException.class)
        .hasMessageContaining("50 ms");
    assertThat(cat.isAlive()).isFalse();
  }

  @Test
  void aLineThatCannotArriveAsOneIsRefusedAndNothingIsSent() {
    Child cat = CAT.charset(US_ASCII).spawn();
    for (String line : List.of("a\nb", "a\rb", "café")) {
      assertThatThrownBy(() -> cat.sendLine(line)).isInstanceOf(ArgumentRejectedException.class);
    }
    cat.sendLine("fine");

    assertThat(cat.waitFor().stdout().text()).isEqualTo("fine\n");
  }

  @Test
  void closeDoesNotRepeatTheFailureThatAReadThrew() {
    Throwable thrown =
        catchThrowable(() -> {
          try (Child child = Command.shell("read line; exit 3").stdin(Source.pipe()).spawn()) {
            child.sendLine("go");
            child.stdout().nextLine(PATIENCE);
          }
        });

    assertThat(thrown).isInstanceOf(ExitException.class).hasNoSuppressedExceptions();
  }
}
