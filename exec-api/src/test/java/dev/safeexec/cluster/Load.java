package dev.safeexec.cluster;

import dev.safeexec.testing.Await;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;

/** Clients that ask without end, half of them with keep-alive, and count what is lost. */
final class Load implements AutoCloseable {
  private static final int CLIENTS = 8;
  private static final int MOST_LOSSES = 100;

  /** Leaves the tests' other JVMs some CPU. */
  private static final Duration PAUSE = Duration.ofMillis(Long.getLong("safeexec.test.pause", 2));

  final Queue<Exception> lost = new ConcurrentLinkedQueue<>();
  final Set<Long> pids = ConcurrentHashMap.newKeySet();
  final AtomicLong answered = new AtomicLong();
  private final List<Thread> clients = new ArrayList<>();
  private volatile boolean stopped;

  Load(InetSocketAddress address) {
    for (int i = 0; i < CLIENTS; i++) {
      boolean keepAlive = i % 2 == 0;
      clients.add(new Thread(() -> run(address, keepAlive)));
    }
    clients.forEach(Thread::start);
  }

  private void run(InetSocketAddress address, boolean keepAlive) {
    while (!stopped && lost.size() < MOST_LOSSES) {
      try (Client client = new Client(address)) {
        do {
          pids.add(client.ask("/", keepAlive).answer());
          answered.incrementAndGet();
          Await.elapse(PAUSE);
        } while (keepAlive && client.isOpen() && !stopped);
      } catch (IOException | NumberFormatException e) {
        lost.add(e);
      }
    }
  }

  @Override
  public void close() {
    stopped = true;
    Await.until("the clients to stop", () -> clients.stream().noneMatch(Thread::isAlive));
  }
}
