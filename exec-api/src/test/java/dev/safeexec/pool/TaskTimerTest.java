package dev.safeexec.pool;

import static dev.safeexec.internal.base.Times.SECOND;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("one-engine")
class TaskTimerTest {
  private final TaskTimer timer = new TaskTimer(2 * SECOND);

  /** Waits as the pool does, each time late by this much, and returns when the limit was passed. */
  private long expiry(long from, long lateness) {
    long now = from;
    do {
      now += timer.nextLook() + lateness;
    } while (!timer.expired(now));
    return now;
  }

  @Test
  void expiresExactlyAtTheLimit() {
    timer.start(7);
    assertThat(expiry(7, 0)).isEqualTo(7 + 2 * SECOND);
  }

  @Test
  void pauseOfThisJvmCountsAsOneSlice() {
    timer.start(0);
    long slice = timer.nextLook();
    assertThat(timer.expired(60 * SECOND)).isFalse();
    assertThat(expiry(60 * SECOND, 0)).isEqualTo(62 * SECOND - slice);
  }

  @Test
  void expiresEvenIfEveryWaitIsAPause() {
    timer.start(0);
    assertThat(expiry(0, SECOND)).isEqualTo(22 * SECOND);
  }
}
