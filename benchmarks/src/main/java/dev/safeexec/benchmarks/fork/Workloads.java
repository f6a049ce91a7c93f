package dev.safeexec.benchmarks.fork;

import dev.safeexec.fork.Channel;
import dev.safeexec.fork.Fork;
import dev.safeexec.fork.ForkMain;
import dev.safeexec.pool.Task;
import dev.safeexec.pool.WorkerPool;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.IntConsumer;
import java.util.stream.Stream;

/** This library's half of each row; {@code node/measure.js} is the other. Times are seconds. */
final class Workloads {
  static final int IN_FLIGHT = 256;

  private static final int WARM_UP_ROUNDS = 3;
  private static final int ROUNDS = 5;
  private static final long ROUND_NANOS = 600_000_000;
  private static final int LARGE_BYTES = 100_000_000;

  record Order(int id, String item, double price) {}

  static final class Echo implements ForkMain<Order, Order> {
    @Override
    public void run(Channel<Order, Order> parent) {
      parent.messages().forEach(parent::send);
    }
  }

  static final class EchoBytes implements ForkMain<byte[], byte[]> {
    @Override
    public void run(Channel<byte[], byte[]> parent) {
      parent.messages().forEach(parent::send);
    }
  }

  static final class Reprice implements Task<Order, Order> {
    @Override
    public Order run(Order order) {
      return new Order(order.id(), order.item(), order.price() * 2);
    }
  }

  private Workloads() {}

  static double firstReply() {
    long start = System.nanoTime();
    try (Fork<Order, Order> fork = Fork.of(Echo.class).start()) {
      exchange(fork, 1, 1);
      return (System.nanoTime() - start) / 1e9;
    }
  }

  static double messages(int window) throws Exception {
    try (Fork<Order, Order> fork = Fork.of(Echo.class).start()) {
      return perItem(window == 1 ? 1000 : 10_000, count -> exchange(fork, count, window));
    }
  }

  static void exchange(Fork<Order, Order> fork, int count, int window) {
    int sent = 0;
    for (int received = 0; received < count; received++) {
      while (sent < count && sent - received < window) {
        fork.send(order(sent++));
      }
      check(fork.receive().id(), received);
    }
  }

  static double large() throws Exception {
    byte[] bytes = new byte[LARGE_BYTES];
    try (var fork = Fork.of(EchoBytes.class).maxMessageSize(2L * LARGE_BYTES).start()) {
      return perItem(
          1,
          count -> {
            fork.send(bytes);
            check(fork.receive().length, LARGE_BYTES);
          });
    }
  }

  static double callers(int threads) throws Exception {
    ExecutorService callers = Executors.newFixedThreadPool(threads);
    try (WorkerPool<Order, Order> pool = pool()) {
      return perItem(
          1000 * threads,
          count ->
              Stream.generate(() -> CompletableFuture.runAsync(() -> call(pool, 1000), callers))
                  .limit(threads)
                  .toList()
                  .forEach(CompletableFuture::join));
    } finally {
      callers.shutdown();
    }
  }

  static void call(WorkerPool<Order, Order> pool, int count) {
    for (int id = 0; id < count; id++) {
      check(pool.call(order(id)).id(), id);
    }
  }

  static double tasks(int window) throws Exception {
    try (WorkerPool<Order, Order> pool = pool()) {
      return perItem(window == 1 ? 1000 : 10_000, count -> submit(pool, count, window));
    }
  }

  private static void submit(WorkerPool<Order, Order> pool, int count, int window) {
    ArrayDeque<CompletableFuture<Order>> pending = new ArrayDeque<>();
    int submitted = 0;
    for (int done = 0; done < count; done++) {
      while (submitted < count && pending.size() < window) {
        pending.add(pool.submit(order(submitted++)));
      }
      check(pending.removeFirst().join().id(), done);
    }
  }

  /** The CPU time that a used fork, a used pool and this JVM take together while idle. */
  static Duration idleCpu(Duration period) throws InterruptedException {
    try (Fork<Order, Order> fork = Fork.of(Echo.class).start();
        WorkerPool<Order, Order> pool = pool()) {
      exchange(fork, 1000, IN_FLIGHT);
      submit(pool, 1000, IN_FLIGHT);
      Thread.sleep(1000);
      List<ProcessHandle> children = ProcessHandle.current().children().toList();
      Duration before = cpu(children);
      Thread.sleep(period.toMillis());
      return cpu(children).minus(before);
    }
  }

  private static Duration cpu(List<ProcessHandle> children) {
    Duration total = ProcessHandle.current().info().totalCpuDuration().orElseThrow();
    for (ProcessHandle child : children) {
      total = total.plus(child.info().totalCpuDuration().orElseThrow());
    }
    return total;
  }

  static WorkerPool<Order, Order> pool() {
    return WorkerPool.of(Reprice.class).workers(2).start();
  }

  static Order order(int id) {
    return new Order(id, "a bag of coffee", 12.5);
  }

  private static void check(int actual, int expected) {
    if (actual != expected) {
      throw new IllegalStateException("Expected " + expected + " and got " + actual);
    }
  }

  private static double perItem(int count, IntConsumer batch) throws Exception {
    Callable<Double> round =
        () -> {
          long start = System.nanoTime();
          long items = 0;
          do {
            batch.accept(count);
            items += count;
          } while (System.nanoTime() - start < ROUND_NANOS);
          return (System.nanoTime() - start) / 1e9 / (double) items;
        };
    median(WARM_UP_ROUNDS, round);
    return median(ROUNDS, round);
  }

  static double median(int runs, Callable<Double> measurement) throws Exception {
    double[] values = new double[runs];
    for (int i = 0; i < runs; i++) {
      values[i] = measurement.call();
    }
    Arrays.sort(values);
    return values[runs / 2];
  }
}
