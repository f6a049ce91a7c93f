package dev.safeexec.internal.base;

import static dev.safeexec.internal.base.Times.MILLISECOND;
import static dev.safeexec.internal.base.Times.NEVER;
import static dev.safeexec.internal.base.Times.SECOND;
import static org.assertj.core.api.Assertions.assertThat;

import dev.safeexec.testing.Await;
import dev.safeexec.testing.LeakChecked;
import java.util.ArrayList;
import java.util.Random;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@LeakChecked
@Tag("one-engine")
class SystemClockTest {
  @Test
  void alarmsRingInOrderAndNeverEarlyOrOnceClosed() throws InterruptedException {
    var random = new Random(1);
    var held = new CountDownLatch(1);
    var rung = new LinkedBlockingQueue<Integer>();
    var alarms = new ArrayList<Alarm>();
    var expected = new ArrayList<Integer>();
    // The timer is kept busy, so that all are set before any rings.
    Threads.schedule(() -> Await.until("all alarms", () -> held.getCount() == 0), 0);
    for (int i = 0; i < 200; i++) {
      int number = i;
      alarms.add(Clock.system().newAlarm(() -> rung.add(number)));
      alarms.get(i).ringWithin((1000 + random.nextInt(1000)) * SECOND);
    }
    for (int i = 0; i < 100; i++) {
      int number = random.nextInt(alarms.size());
      if (!expected.contains(number) && number % 5 != 0) {
        alarms.get(number).ringWithin(0);
        alarms.get(number).ringWithin(NEVER);
        expected.add(number);
      }
    }
    for (int number = 0; number < alarms.size(); number += 10) {
      alarms.get(number).ringWithin(0);
      alarms.get(number).close();
    }
    held.countDown();
    for (int number : expected) {
      assertThat(rung.take()).isEqualTo(number);
    }
    alarms.forEach(Alarm::close);
    assertThat(rung).isEmpty();
  }

  @Test
  void aTaskThatRanOutOfMemoryIsTriedAgain() {
    var attempts = new AtomicInteger();
    Threads.schedule(
        () -> {
          if (attempts.incrementAndGet() < 3) {
            throw new OutOfMemoryError();
          }
        },
        0);
    Await.until("the third attempt", () -> attempts.get() == 3);
  }

  @Test
  void timesAreSpeltExactly() {
    assertThat(
            Stream.of(0L, 1L, 50 * MILLISECOND, 1_050 * MILLISECOND, 100 * SECOND)
                .map(MessageText::time))
        .containsExactly("0 ms", "0.000001 ms", "50 ms", "1.05 s", "100 s");
  }
}
