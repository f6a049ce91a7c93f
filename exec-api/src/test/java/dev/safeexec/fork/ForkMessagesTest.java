package dev.safeexec.fork;

import static dev.safeexec.fork.Puppet.Act.ARGS;
import static dev.safeexec.fork.Puppet.Act.AWAIT_FILE;
import static dev.safeexec.fork.Puppet.Act.COUNT;
import static dev.safeexec.fork.Puppet.Act.ECHO;
import static dev.safeexec.fork.Puppet.Act.PRINT;
import static dev.safeexec.fork.Puppet.ask;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.safeexec.testing.Await;
import dev.safeexec.testing.LeakChecked;
import dev.safeexec.testing.Processes;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The channel does not depend on the engine; {@link ForkEndingTest} has what does. */
@LeakChecked
@Tag("one-engine")
class ForkMessagesTest {
  @TempDir Path dir;

  static final class EchoBytes implements ForkMain<byte[], byte[]> {
    @Override
    public void run(Channel<byte[], byte[]> parent) {
      parent.messages().forEach(parent::send);
    }
  }

  static final class Measure implements ForkMain<byte[], String> {
    @Override
    public void run(Channel<byte[], String> parent) {
      try {
        parent.receive();
      } catch (MessageException e) {
        parent.send(e.getMessage());
      }
      parent.send("then " + parent.receive().length);
    }
  }

  @Test
  void messagesOfEverySizeArriveWholeAndInOrder() {
    var random = new Random(5);
    var sent = new ArrayList<byte[]>();
    for (int size : new int[] {0, 1, 65_515, 65_516, 65_517, 262_144, 5_000_000}) {
      sent.add(new byte[size]);
    }
    for (int i = 0; i < 600; i++) {
      sent.add(new byte[random.nextInt(1 << random.nextInt(18))]);
    }
    sent.forEach(random::nextBytes);
    try (var fork = Fork.of(EchoBytes.class).start()) {
      // Far more than the ring holds, with nothing received meanwhile.
      sent.forEach(fork::send);
      for (byte[] expected : sent) {
        assertThat(Arrays.equals(fork.receive(), expected)).isTrue();
      }
      fork.send(null);
      assertThat(fork.receive()).isNull();
    }
  }

  @Test
  void outputBetweenMessagesIsHarmlessAndRelayed() {
    var out = new ByteArrayOutputStream();
    var err = new ByteArrayOutputStream();
    PrintStream realOut = System.out;
    PrintStream realErr = System.err;
    System.setOut(new PrintStream(out));
    System.setErr(new PrintStream(err));
    try (var fork = Puppet.builder().jvmOptions("-Xlog:gc").start()) {
      fork.send(ECHO.of("before"));
      fork.send(PRINT.of("noise"));
      fork.send(ECHO.of("after"));
      assertThat(fork.messages().limit(2)).containsExactly("before", "after");
    } finally {
      System.setOut(realOut);
      System.setErr(realErr);
    }
    assertThat(out.toString(ISO_8859_1)).contains("noise\0\u00ff\u00fe\n");
    assertThat(err.toString(ISO_8859_1)).contains("noise");
  }

  @Test
  void manyThreadsShareAChannel() {
    try (var fork = Puppet.builder().start()) {
      var replies =
          IntStream.range(0, 4)
              .mapToObj(thread ->
                  CompletableFuture.supplyAsync(
                      () ->
                          IntStream.range(0, 5000)
                              .mapToObj(i -> ask(fork, ECHO.of(thread * 5000 + i)))
                              .toList(),
                      task -> new Thread(task).start()))
              .toList();
      assertThat(replies.stream().flatMap(f -> f.join().stream()).map(Integer::valueOf).sorted())
          .isEqualTo(IntStream.range(0, 20_000).boxed().toList());
    }
  }

  @Test
  void senderWaitsOnceTheQueueHoldsItsCount() throws Exception {
    assertSenderWaitsAfter(1024, Puppet.builder(), "x".repeat(1000));
  }

  @Test
  void senderWaitsOnceTheQueueHoldsItsBytes() throws Exception {
    assertSenderWaitsAfter(3, Puppet.builder().maxQueuedBytes(1_000_000), "x".repeat(300_000));
  }

  private void assertSenderWaitsAfter(int count, Fork.Builder<Puppet.Order, String> of, String text)
      throws Exception {
    try (var fork = of.start()) {
      ask(fork, AWAIT_FILE.of(dir.resolve("go")));
      var sent = new AtomicInteger();
      var sender =
          new Thread(() -> {
            while (sent.get() < count + 5) {
              fork.send(ECHO.of(text));
              sent.incrementAndGet();
            }
          });
      sender.start();
      Await.until("a full queue", () -> sent.get() >= count && isParked(sender));
      assertThat(sent).hasValue(count);
      Files.createFile(dir.resolve("go"));
      assertThat(fork.messages().limit(count + 5).filter(text::equals).count())
          .isEqualTo(count + 5);
      sender.join();
    }
  }

  private static boolean isParked(Thread thread) {
    return thread.getState() == Thread.State.TIMED_WAITING;
  }

  @Test
  void sendingWithoutEverReceivingThrowsInsteadOfHanging() {
    try (var fork = Puppet.builder().queueCapacity(4).start()) {
      assertThatThrownBy(() -> IntStream.range(0, 100).forEach(i -> fork.send(ECHO.of(i))))
          .isInstanceOf(ForkException.class)
          .hasMessageContaining("Receive while sending");
      assertThat(fork.messages().limit(9)).startsWith("0").endsWith("8");
    }
  }

  @Test
  void timeoutLeavesTheChannelUsable() {
    try (var fork = Puppet.builder().start()) {
      long start = System.nanoTime();
      assertThatThrownBy(() -> fork.receive(Duration.ofMillis(80)))
          .isInstanceOf(ForkTimeoutException.class)
          .hasMessageContaining("80 ms");
      assertThat(Await.since(start)).isGreaterThanOrEqualTo(Duration.ofMillis(80));
      assertThatThrownBy(() -> fork.receive(Duration.ofDays(-1)))
          .isInstanceOf(ForkTimeoutException.class);
      fork.send(ECHO.of("late"));
      assertThat(fork.receive(Duration.ofSeconds(Long.MAX_VALUE))).isEqualTo("late");
    }
  }

  @Test
  void interruptEndsAWaitAndHarmsNothing() {
    try (var fork = Puppet.builder().start()) {
      Thread.currentThread().interrupt();
      assertThatThrownBy(fork::receive).hasCauseInstanceOf(InterruptedException.class);
      fork.send(ECHO.of("sent while interrupted"));
      assertThat(Thread.interrupted()).isTrue();
      assertThat(fork.receive()).isEqualTo("sent while interrupted");
    }
  }

  @Test
  void oversizedMessageFailsAlone() {
    try (var fork = Puppet.builder().maxMessageSize(100).start()) {
      assertThatThrownBy(() -> fork.send(ECHO.of("x".repeat(200))))
          .isInstanceOf(MessageException.class)
          .hasMessageContaining("100 bytes");
      assertThat(ask(fork, ECHO.of("small"))).isEqualTo("small");
    }
  }

  @Test
  void messageTooLargeForTheReceiversHeapFailsAlone() {
    try (var fork = Fork.of(Measure.class).heap(16 << 20).start()) {
      fork.send(new byte[32 << 20]);
      fork.send(new byte[7]);
      assertThat(fork.receive()).contains("does not fit in the receiver's heap");
      assertThat(fork.receive()).isEqualTo("then 7");
    }
  }

  @Test
  void streamEndsWithTheForkAndLeavesWhatItDidNotTake() {
    try (var fork = Puppet.builder().start()) {
      fork.send(COUNT.of(4));
      assertThat(fork.messages().findFirst()).contains("0");
      fork.finishSending();
      assertThat(fork.messages()).containsExactly("1", "2", "3");
      assertThatThrownBy(fork::receive).isInstanceOf(ChannelClosedException.class);
      assertThatThrownBy(() -> fork.send(ECHO.now())).isInstanceOf(ChannelClosedException.class);
    }
  }

  @Test
  void argumentsArriveExactlyAndStayOffTheCommandLine() {
    var args =
        List.of("", " a b ", "\"'$HOME*", "@file", "Отчёт\n\0\ud800", "secret".repeat(50_000));
    try (var fork = Puppet.builder().args(args).start()) {
      fork.send(ARGS.now());
      assertThat(fork.messages().limit(args.size())).isEqualTo(args);
      assertThat(Processes.commandLine(fork.child().pid()))
          .contains(Puppet.class.getName())
          .doesNotContain("secret");
    }
  }
}
