package dev.safeexec.internal.supervise;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("one-engine")
class RestartHistoryTest {
  private final RestartHistory history =
      new RestartHistory(
          new RestartPolicy(2, Duration.ofNanos(100), Duration.ofNanos(10), Duration.ofNanos(50)));

  @Test
  void delayDoublesUpToItsCap() {
    assertThat(Stream.generate(() -> history.delay(0)).limit(6))
        .containsExactly(0L, 10L, 20L, 40L, 50L, 50L);
  }

  @Test
  void longLifeOrGoodWorkEndsTheRow() {
    history.delay(0);
    assertThat(history.delay(49)).isEqualTo(10);
    assertThat(history.delay(50)).isZero();
    history.forgive();
    assertThat(history.delay(0)).isZero();
    assertThat(history.delay(0)).isEqualTo(10);
  }

  @Test
  void budgetSlidesWithTheClock() {
    assertThat(Stream.of(0, 60, 99, 100, 159, 160).map(history::spend))
        .containsExactly(true, true, false, true, false, true);
    history.forgive();
    assertThat(history.spend(161)).isTrue();
  }
}
