package dev.safeexec.soak;

import dev.safeexec.cluster.Cluster;
import dev.safeexec.cluster.ClusterMain;
import dev.safeexec.cluster.Worker;
import dev.safeexec.command.Child;
import dev.safeexec.command.Command;
import dev.safeexec.command.Sink;
import dev.safeexec.command.Source;
import dev.safeexec.fork.Quick;
import dev.safeexec.pool.Task;
import dev.safeexec.pool.WorkerPool;
import dev.safeexec.service.Service;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.stream.IntStream;

/** Runs, pool tasks and relayed requests. Each may fail, but none may hang or be wrong. */
final class MixedWork implements AutoCloseable {
  private static final int MOST_FUTURES = 1 << 12;

  static final class Square implements Task<Integer, Long> {
    @Override
    public Long run(Integer n) {
      return (long) n * n;
    }
  }

  /** Sends back what it gets. */
  static final class Echo implements ClusterMain<Void, Void> {
    @Override
    public void run(Worker<Void, Void> worker) throws IOException {
      var listener = worker.listener();
      worker.ready();
      while (true) {
        Socket client = listener.accept().socket();
        new Thread(() -> echo(client)).start();
      }
    }

    private static void echo(Socket client) {
      try (client) {
        client.getOutputStream().write(client.getInputStream().readAllBytes());
      } catch (IOException gone) {
        // The relay has reset it.
      }
    }
  }

  final AtomicInteger wrong = new AtomicInteger();

  private final WorkerPool<Integer, Long> pool =
      WorkerPool.of(Square.class)
          .workers(1, 2)
          .idleTimeout(Duration.ofMillis(300))
          .taskTimeout(Duration.ofSeconds(30))
          .jvmOptions(Quick.OPTIONS)
          .onEvent(event -> {})
          .start();
  private final Cluster cluster =
      Cluster.of(Echo.class)
          .workers(1)
          .relay()
          .restartBudget(1000, Duration.ofMinutes(1))
          .listen(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0))
          .jvmOptions(Quick.OPTIONS)
          .onEvent(event -> {})
          .start();
  private final Service service =
      Service.of(Command.shell("echo ready; exec sleep 600"))
          .readyOnLine("ready"::equals)
          .restartBudget(1000, Duration.ofMinutes(1))
          .onEvent(event -> {})
          .start();

  /** Storing a future here takes no heap, so that none goes unchecked. */
  private final AtomicReferenceArray<CompletableFuture<?>> futures =
      new AtomicReferenceArray<>(MOST_FUTURES);

  private final AtomicInteger nextFuture = new AtomicInteger();

  /** Returns a place for a future. Only those that have completed are written over. */
  private int freePlace() {
    while (true) {
      int place = nextFuture.getAndIncrement() & (MOST_FUTURES - 1);
      CompletableFuture<?> old = futures.get(place);
      if (old == null || old.isDone()) {
        return place;
      }
    }
  }

  long pendingFutures() {
    return IntStream.range(0, MOST_FUTURES)
        .mapToObj(futures::get)
        .filter(future -> future != null && !future.isDone())
        .count();
  }

  private void expect(boolean right) {
    if (!right) {
      wrong.incrementAndGet();
    }
  }

  /** One of five kinds of run. */
  void run(int kind, Random random) {
    String word = Integer.toString(random.nextInt(1_000_000));
    Command echo = Command.of("echo", word).timeout(Duration.ofSeconds(30));
    switch (kind) {
      case 0 -> expect(echo.run().stdout().trimmed().equals(word));
      case 1 -> expect(echo.pipeTo(Command.of("cat")).run().stdout().trimmed().equals(word));
      case 2 -> {
        try (Child cat = Command.of("cat").stdin(Source.text(word)).spawn()) {
          expect(cat.stdout().lines().toList().equals(List.of(word)));
        }
      }
      case 3 -> {
        Command talker = echo.stdout(Sink.lines(line -> expect(line.equals(word))));
        futures.set(freePlace(), talker.runAsync());
      }
      default -> {
        Command sleeper = Command.of("sleep", "600").timeout(Duration.ofMillis(200));
        futures.set(freePlace(), sleeper.runAsync());
      }
    }
  }

  void tasks(Random random) {
    int n = random.nextInt(1_000_000);
    for (int i = random.nextInt(20); i > 0; i--) {
      int place = freePlace();
      CompletableFuture<Long> square = pool.submit(n);
      futures.set(place, square);
      var _ = square.thenAccept(result -> expect(result == (long) n * n));
    }
    expect(pool.call(n) == (long) n * n);
  }

  void request(Random random) throws IOException {
    byte[] sent = new byte[1 + random.nextInt(200_000)];
    random.nextBytes(sent);
    try (Socket socket = new Socket(cluster.address().getAddress(), cluster.address().getPort())) {
      socket.setSoTimeout(15_000);
      socket.getOutputStream().write(sent);
      socket.shutdownOutput();
      byte[] got = socket.getInputStream().readAllBytes();
      // A worker that is killed may leave a clean end after part of its answer.
      expect(Arrays.equals(got, 0, got.length, sent, 0, Math.min(got.length, sent.length)));
      if (got.length < sent.length) {
        throw new IOException("The answer was cut short.");
      }
    }
  }

  void awaitService() {
    service.awaitReady(Duration.ofSeconds(1));
  }

  /** The supervised processes. */
  List<ProcessHandle> members() {
    var pids = new ArrayList<>(pool.stats().workers());
    cluster.status().forEach(worker -> pids.add(worker.pid()));
    pids.add(service.pid());
    return ProcessHandle.current().children().filter(child -> pids.contains(child.pid())).toList();
  }

  @Override
  public void close() {
    pool.close();
    cluster.stop();
    service.close();
  }
}
