package dev.safeexec.internal.ipc.link;

import static org.assertj.core.api.Assertions.assertThat;

import dev.safeexec.internal.base.Times;
import dev.safeexec.testing.Background;
import dev.safeexec.testing.LeakChecked;
import dev.safeexec.testing.Processes;
import java.io.IOException;
import java.util.Random;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Both ends in one JVM, with a third view of the memory that stands for a stray native write. */
@LeakChecked
@Tag("one-engine")
class LinkTest {
  private static final QueueLimits LIMITS = new QueueLimits(2 << 20, 8, 8 << 20);

  private Link parent;
  private Link fork;
  private Ring toFork;

  @BeforeEach
  void connect() throws IOException, InterruptedException {
    LinkPair pair = LinkPair.connect(Route.UNIX_SOCKET, LIMITS);
    parent = pair.parent();
    fork = pair.fork();
    toFork = pair.thirdView().ring(true);
  }

  @AfterEach
  void close() {
    fork.close();
    parent.close();
  }

  @Test
  void frameThatClaimsTooMuchIsRefusedUnread() throws InterruptedException {
    toFork.putChunk(0, 0, new byte[1], Integer.MAX_VALUE - 8, 0, 1);
    toFork.set(Ring.WRITTEN, Ring.footprint(1));
    assertThat(fork.receive(Times.NEVER)).isSameAs(Frame.END);
    assertThat(fork.fault()).contains("claims 2147483639 bytes", "limit is 2097152");
  }

  @Test
  void corruptHeaderEndsTheChannelAfterTheGoodFrames() throws InterruptedException {
    parent.send(7, new byte[] {42}, 1, 0);
    toFork.set(Ring.WRITTEN, Ring.footprint(1) + 64);
    assertThat(fork.receive(0).bytes()).containsExactly(42);
    assertThat(fork.receive(Times.NEVER)).isSameAs(Frame.END);
    assertThat(fork.fault()).contains("header is corrupt");
  }

  @Test
  void corruptPositionEndsTheChannel() throws InterruptedException {
    toFork.set(Ring.WRITTEN, -4096);
    assertThat(fork.receive(Times.NEVER)).isSameAs(Frame.END);
    assertThat(fork.fault()).contains("position");
  }

  @Test
  void frameGivenUpHalfWayIsNeverDelivered() throws InterruptedException {
    // Neither link has its thread, so nothing empties the ring.
    assertThat(parent.send(1, new byte[1 << 20], 1 << 20, 1_000_000))
        .isEqualTo(SendOutcome.TIMED_OUT);
    assertThat(fork.receive(0)).isNull();
    assertThat(parent.send(2, new byte[3], 3, 0)).isEqualTo(SendOutcome.SENT);
    Frame frame = fork.receive(0);
    assertThat(frame.kind()).isEqualTo(2);
    assertThat(frame.bytes()).hasSize(3);
  }

  @Test
  void closeFreesTheRingsAndKeepsWhatWasSent() throws InterruptedException {
    fork.send(1, new byte[200_000], 200_000, 0);
    fork.close();
    long before = residentKilobytes();
    parent.close();
    assertThat(before - residentKilobytes()).isGreaterThan(150);
    assertThat(parent.receive(0).bytes()).hasSize(200_000);
    assertThat(parent.receive(0)).isSameAs(Frame.END);
    assertThat(parent.send(0, new byte[1], 1, 0)).isEqualTo(SendOutcome.CLOSED);
  }

  private static long residentKilobytes() {
    return Pattern.compile("safe-exec-fork-.*(?:\\n.*){1,4}?\\nRss: +(\\d+)")
        .matcher(Processes.read(ProcessHandle.current().pid(), "smaps"))
        .results()
        .mapToLong(match -> Long.parseLong(match.group(1)))
        .sum();
  }

  @Test
  void flagsOvertakeAFullQueue() throws InterruptedException {
    fork.start("test", new Link.Listener() {});
    for (int i = 0; i < LIMITS.queuedMessages(); i++) {
      assertThat(parent.send(0, new byte[1], 1, 0)).isEqualTo(SendOutcome.SENT);
    }
    assertThat(parent.send(0, new byte[1], 1, 0)).isEqualTo(SendOutcome.TIMED_OUT);
    parent.raise(Flag.DRAIN);
    assertThat(fork.awaitRaised(Flag.DRAIN, Times.NEVER)).isTrue();
    assertThat(fork.raised(Flag.FINISHED)).isFalse();
  }

  /** Pauses of about the length of the spin make each side fall asleep as the other wakes it. */
  @Test
  void noWakeUpIsLostAndPositionsWrap() throws InterruptedException {
    parent.start("test", new Link.Listener() {});
    fork.start("test", new Link.Listener() {});
    int count = 12_000;
    var sender =
        Background.run(() -> {
          var random = new Random(1);
          byte[] bytes = new byte[2 << 20];
          for (int i = 0; i < count; i++) {
            int length = length(i);
            bytes[length - 1] = (byte) i;
            try {
              parent.send(i % 255, bytes, length, Times.NEVER);
            } catch (InterruptedException e) {
              throw new AssertionError(e);
            }
            dawdle(random);
          }
        });
    var random = new Random(2);
    long total = 0;
    for (int i = 0; i < count; i++) {
      Frame frame = fork.receive(Times.NEVER);
      assertThat(frame.kind()).isEqualTo(i % 255);
      assertThat(frame.length()).isEqualTo(length(i));
      assertThat(frame.bytes()[frame.length() - 1]).isEqualTo((byte) i);
      total += frame.length();
      dawdle(random);
    }
    sender.join();
    assertThat(total).isGreaterThan(Integer.MAX_VALUE);
  }

  private static int length(int index) {
    return index > 10_900 ? 2_000_000 + index : 1 + index % 700;
  }

  private static void dawdle(Random random) {
    if (random.nextInt(4) == 0) {
      LockSupport.parkNanos(random.nextInt(40_000));
    }
  }
}
