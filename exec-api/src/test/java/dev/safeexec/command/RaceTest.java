package dev.safeexec.command;

import static dev.safeexec.command.Fixtures.MIB;
import static dev.safeexec.command.Fixtures.inBackground;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.safeexec.testing.Await;
import dev.safeexec.testing.LeakChecked;
import dev.safeexec.testing.Processes;
import java.io.ByteArrayInputStream;
import java.io.OutputStream;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

/**
 * Whatever coincides with a child's last moments, nothing hangs and no part passes for the whole.
 */
@LeakChecked
class RaceTest {
  private static final long SEED = Long.getLong("safeexec.seed", 20_270_102);
  private static final int ROUNDS = Integer.getInteger("safeexec.race.rounds", 150);

  private interface Reader {
    long count(Child child) throws Exception;
  }

  private static final List<Reader> READERS =
      List.of(
          child -> child.stdout().lines().mapToLong(line -> line.length() + 1).sum(),
          child -> child.stdout().records((byte) '\n').mapToLong(line -> line.length() + 1).sum(),
          child -> child.stdout().stream().readAllBytes().length,
          child -> child.stdout().transferTo(OutputStream.nullOutputStream()));

  private interface Round {
    void play(Random random, Command cat, int size) throws Exception;
  }

  @Test
  void aTimeoutNearTheExitGivesEitherAllOutputOrTheTimeout() throws Exception {
    play((random, cat, size) -> {
      Command command = cat.timeout(moment(random).plusNanos(1));
      var consumed = new AtomicLong();
      Way way = Way.inTurn(random.nextInt(3));
      try {
        switch (random.nextInt(3)) {
          case 0 -> consumed.set(way.finish(command).stdout().bytes().length);
          case 1 ->
              way.finish(command.stdout(Sink.lines(line -> consumed.addAndGet(line.length() + 1))));
          default ->
              consumed.set(READERS.get(random.nextInt(READERS.size())).count(command.spawn()));
        }
        assertThat(consumed).hasValue(size);
      } catch (ExecTimeoutException late) {
        assertThat(Processes.isAlive(late.result().pid())).isFalse();
      }
    });
  }

  @Test
  void aStopNearTheExitGivesTheReaderEitherAllOutputOrAnException() throws Exception {
    play((random, cat, size) -> {
      Child child = cat.maxBuffer(random.nextBoolean() ? 100 : MIB).spawn();
      Reader reader = READERS.get(random.nextInt(READERS.size()));
      assertThat(child.stdout().complete()).isFalse();
      var reading = inBackground(() -> reader.count(child));
      Await.elapse(moment(random));
      switch (random.nextInt(5)) {
        case 0 -> child.stop();
        case 1 -> child.close();
        case 2 -> child.signal(Signal.KILL);
        case 3 -> child.onExit().cancel(true);
        default -> reading.thread().interrupt();
      }
      try {
        assertThat(reading.join()).isEqualTo(size);
      } catch (ExecutionException e) {
        assertThat(e).cause().isInstanceOf(RunException.class);
      }
      assertThat(child.isAlive()).isFalse();
    });
  }

  @Test
  void anInterruptNearTheExitGivesEitherAllOutputOrACancellation() throws Exception {
    play((random, cat, size) -> {
      var sent = new Semaphore(0);
      var caller =
          inBackground(() -> {
            try {
              assertThat(cat.run().stdout().bytes().length).isEqualTo(size);
            } catch (ExecCancelledException cancelled) {
              assertThat(Thread.currentThread().isInterrupted()).isTrue();
            }
            sent.acquireUninterruptibly();
            return Thread.interrupted();
          });
      Await.elapse(moment(random));
      caller.thread().interrupt();
      sent.release();
      assertThat(caller.join()).as("the flag").isTrue();
    });
  }

  /** Plays each round with a child that copies some lines and exits within a few milliseconds. */
  private static void play(Round round) throws Exception {
    var next = new AtomicInteger();
    Callable<Integer> player =
        () -> {
          for (int i; (i = next.getAndIncrement()) < ROUNDS; ) {
            var random = new Random(SEED + 7919L * i);
            String text =
                "123456789\n".repeat(List.of(0, 1, 500, 7000, 40_000).get(random.nextInt(5)));
            Source source =
                random.nextBoolean()
                    ? Source.text(text)
                    : Source.stream(new ByteArrayInputStream(text.getBytes(UTF_8)));
            Command cat = Command.of("cat").stdin(source);
            try {
              round.play(
                  random,
                  random.nextInt(4) == 0 ? cat.pipeTo(Command.of("cat")) : cat,
                  text.length());
            } catch (Exception | AssertionError e) {
              throw new AssertionError("Round " + i + " of seed " + SEED, e);
            }
          }
          return 0;
        };
    try {
      for (var thread : List.of(inBackground(player), inBackground(player), inBackground(player))) {
        thread.join();
      }
    } finally {
      next.set(ROUNDS);
    }
  }

  /** From a few microseconds to 16 ms, evenly spread over the orders of magnitude. */
  private static Duration moment(Random random) {
    return Duration.ofNanos(random.nextInt(16_000_000 >> random.nextInt(8)));
  }
}
