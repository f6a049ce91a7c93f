package dev.safeexec.internal.ipc.link;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.safeexec.command.Sink;
import dev.safeexec.fork.Channel;
import dev.safeexec.fork.Fork;
import dev.safeexec.fork.ForkException;
import dev.safeexec.fork.ForkMain;
import dev.safeexec.fork.ForkSettings;
import dev.safeexec.fork.Quick;
import dev.safeexec.internal.ipc.jvm.Endpoint;
import dev.safeexec.internal.ipc.jvm.TypedChannel;
import dev.safeexec.pool.Task;
import dev.safeexec.pool.WorkerPool;
import dev.safeexec.sandbox.Sandbox;
import dev.safeexec.testing.Await;
import dev.safeexec.testing.Background;
import java.lang.reflect.Field;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;

/**
 * Real forks, sandboxed where that is possible, that overwrite their channel's memory at random
 * while they exchange messages. Whatever they write must cost the parent no more than a {@link
 * ForkException}. Takes a seed and a number of seconds.
 */
public final class RingMutation {
  private static final Duration SILENCE = Duration.ofMillis(200);
  private static final int MESSAGES = 400;

  @SuppressWarnings("ArrayRecordComponent")
  record Page(int number, List<String> lines, byte[] image) {}

  /** Echoes, while another thread writes to the memory. */
  static final class Scribbler implements ForkMain<Page, Page> {
    @Override
    public void run(Channel<Page, Page> parent) throws Exception {
      parent.send(parent.receive());
      startScribbling(linkOf(parent), Long.parseLong(parent.args().get(0)));
      parent.messages().forEach(parent::send);
    }

    static void startScribbling(Link link, long seed) throws ReflectiveOperationException {
      ByteBuffer memory = ((LinkMemory) field(Link.class, "memory", link)).enter();
      Thread scribbler = new Thread(() -> scribble(memory, link, new SplittableRandom(seed)));
      scribbler.setDaemon(true);
      scribbler.start();
    }

    private static void scribble(ByteBuffer memory, Link link, SplittableRandom random) {
      int pause = 1 << random.nextInt(20);
      int targets = 1 + random.nextInt(31);
      int toParent = LinkMemory.RINGS + Ring.CAPACITY;
      while (true) {
        int target = random.nextInt(5);
        int unread = memory.getInt(Ring.CELL_BYTES + Ring.READ) + 4 * random.nextInt(16);
        int at =
            switch (target) {
              case 0 -> 128 * random.nextInt(8) + 4 * random.nextInt(3);
              case 1 -> toParent + Math.floorMod(unread & -4, Ring.CAPACITY);
              case 2 -> toParent + 4 * random.nextInt(Ring.CAPACITY / 4);
              case 3 -> LinkMemory.SHARED_AREA + 4 * random.nextInt(SharedArea.BYTES / 4);
              default -> 4 * random.nextInt(LinkMemory.BYTES / 4);
            };
        if ((targets & 1 << target) != 0) {
          int old = memory.getInt(at);
          int[] values = {
            random.nextInt(), old ^ 1 << random.nextInt(32), old + 16 * random.nextInt(-9, 9), 0, -1
          };
          memory.putInt(at, values[random.nextInt(values.length)]);
          link.wakeOtherSide();
          LockSupport.parkNanos(random.nextInt(pause));
        }
      }
    }
  }

  /** Echoes, and begins to scribble when it gets a page with a negative number. */
  static final class ScribblingTask implements Task<Page, Page> {
    @Override
    public Page run(Page page) throws ReflectiveOperationException {
      if (page.number() < 0) {
        // A task is given no channel. The library's shutdown hook has the link.
        var hooks =
            (Map<?, ?>) field(Class.forName("java.lang.ApplicationShutdownHooks"), "hooks", null);
        for (Object hook : hooks.keySet()) {
          if (((Thread) hook).getName().equals("safe-exec-exit")) {
            Scribbler.startScribbling(
                (Link) field(hook.getClass(), "val$link", hook), page.number());
          }
        }
      }
      return page;
    }
  }

  private RingMutation() {}

  static Link linkOf(Channel<?, ?> channel) throws ReflectiveOperationException {
    return ((Endpoint) field(TypedChannel.class, "endpoint", channel)).link();
  }

  static Object field(Class<?> type, String name, Object owner)
      throws ReflectiveOperationException {
    Field field = type.getDeclaredField(name);
    field.setAccessible(true);
    return field.get(owner);
  }

  /** Runs one fork or pool, and says in a few words what became of it. */
  static String round(long seed) {
    return seed % 3 == 2 ? "pool: " + poolRound(seed) : "fork: " + forkRound(seed);
  }

  private static <B extends ForkSettings<B>> B confined(B builder) {
    builder
        .jvmOptions(Quick.OPTIONS)
        .maxMessageSize(1 << 20)
        .maxQueuedBytes(4 << 20)
        .command(java -> java.stderr(Sink.discard()).killGrace(SILENCE));
    return Sandbox.support().isAvailable() ? builder.sandbox(Sandbox.create()) : builder;
  }

  private static Page page(int number, Random random) {
    byte[] image = new byte[random.nextInt(1 << random.nextInt(19))];
    return new Page(number, Collections.nCopies(random.nextInt(200), "line"), image);
  }

  private static String describe(Throwable failure) {
    assertThat(failure).isInstanceOf(ForkException.class);
    return failure.getClass().getSimpleName()
        + (failure.getMessage().contains("broke the channel") ? " for a fault" : "");
  }

  /** Every future must complete. */
  private static String poolRound(long seed) {
    Random random = new Random(seed);
    var pool =
        confined(WorkerPool.of(ScribblingTask.class))
            .jvmOptions("--add-opens=java.base/java.lang=ALL-UNNAMED")
            .workers(1)
            .taskTimeout(ofSeconds(1))
            .start();
    try {
      var futures =
          IntStream.range(0, MESSAGES)
              .mapToObj(i ->
                  pool.submit(page(i == 0 ? (int) -seed : i, random))
                      .handle((page, failure) -> failure))
              .toList();
      return futures.stream()
          .map(CompletableFuture::join)
          .filter(Objects::nonNull)
          .map(RingMutation::describe)
          .toList()
          .stream()
          .findFirst()
          .orElse("every task returned");
    } finally {
      pool.stop();
    }
  }

  private static String forkRound(long seed) {
    Random random = new Random(seed);
    Fork<Page, Page> fork =
        confined(Fork.of(Scribbler.class)).args(Long.toString(seed)).closeTimeout(SILENCE).start();
    // A fork may refuse to take messages, as any may, and a send then waits.
    CompletableFuture<Void> sender = Background.run(() -> send(fork, random));
    try (fork) {
      fork.receive();
      for (int i = 1; i < MESSAGES; i++) {
        fork.receive(SILENCE);
      }
      return "every message came back";
    } catch (ForkException e) {
      return describe(e);
    } finally {
      sender.join();
      assertThat(fork.child().isAlive()).isFalse();
    }
  }

  private static void send(Fork<Page, Page> fork, Random random) {
    try {
      for (int i = 0; i < MESSAGES; i++) {
        fork.send(page(i, random));
      }
    } catch (ForkException ended) {
      // The receiving thread gets the same news.
    }
  }

  public static void main(String[] args) {
    AtomicInteger uncaught = new AtomicInteger();
    Thread.setDefaultUncaughtExceptionHandler((thread, e) -> {
      uncaught.incrementAndGet();
      e.printStackTrace();
    });
    Map<String, Integer> outcomes = new TreeMap<>();
    Duration slowest = Duration.ZERO;
    long start = System.nanoTime();
    for (long seed = Long.parseLong(args[0]);
        Await.since(start).toSeconds() < Long.parseLong(args[1]);
        seed++) {
      long begun = System.nanoTime();
      outcomes.merge(round(seed), 1, Integer::sum);
      slowest = Collections.max(List.of(slowest, Await.since(begun)));
    }
    System.out.println(
        outcomes
            + "; the slowest round took "
            + slowest.toMillis()
            + " ms; sandboxed: "
            + Sandbox.support().isAvailable());
    System.exit(uncaught.get());
  }
}
