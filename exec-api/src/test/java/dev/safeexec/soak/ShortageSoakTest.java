package dev.safeexec.soak;

import static org.assertj.core.api.Assertions.assertThat;

import dev.safeexec.testing.Await;
import dev.safeexec.testing.Jvm;
import dev.safeexec.testing.Resources;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/**
 * Takes away heap, threads and descriptors in turn while work goes on, and kills a supervised
 * process meanwhile. Set {@code -Dsafeexec.soak.shortages=60} for the long form, and {@code
 * safeexec.soak.seed} for another sequence.
 */
@Tag("one-engine")
class ShortageSoakTest {
  private static final int ROUNDS = Integer.getInteger("safeexec.soak.shortages", 3);
  private static final long SEED = Long.getLong("safeexec.soak.seed", 12);
  private static final Duration RECOVERY = Duration.ofSeconds(60);

  @Test
  @Timeout(3600)
  void afterEachShortageEverythingCompletesNothingLeaksAndAllWorks() throws Exception {
    Jvm jvm = Jvm.of(Soak.class).options("-Xmx40m", "-Xlog:disable", "-Dsafeexec.cache.dir=");
    boolean limitsThreads = Shortage.limit(jvm);
    List<String> report = jvm.run("" + SEED, "" + ROUNDS, "" + limitsThreads);
    report.forEach(System.out::println);
    assertThat(report).last().asString().startsWith("recovered " + ROUNDS + " times");
  }

  private interface Step {
    void take(Random random) throws Exception;
  }

  /** A thread that takes one step again and again, whatever that throws. */
  private static final class Load extends Thread {
    private final Step step;
    private final Random random;
    private volatile boolean ended;

    // Written by this thread alone.
    private volatile long lastSuccess = System.nanoTime();
    private volatile Throwable lastFailure;
    private long successes;
    private long failures;

    Load(String name, long seed, Step step) {
      super(name);
      this.step = step;
      this.random = new Random(seed);
      setDaemon(true);
    }

    @Override
    public void run() {
      while (!ended) {
        long start = System.nanoTime();
        LockSupport.parkNanos(15_000_000);
        try {
          step.take(random);
          lastSuccess = start;
          successes++;
        } catch (Throwable allowedForNow) {
          lastFailure = allowedForNow;
          failures++;
        }
      }
    }

    /** Waits for a step that begins after this call to succeed. */
    void awaitSuccess() {
      long start = System.nanoTime();
      Await.empty(
          getName() + " did not recover",
          RECOVERY,
          () -> lastSuccess - start > 0 ? List.of() : List.of(String.valueOf(lastFailure)));
    }
  }

  static final class Soak {
    public static void main(String[] args) throws Exception {
      try {
        soak(Long.parseLong(args[0]), Integer.parseInt(args[1]), Boolean.parseBoolean(args[2]));
      } catch (Throwable failure) {
        failure.printStackTrace();
        for (var thread : ManagementFactory.getThreadMXBean().dumpAllThreads(false, false)) {
          System.err.print(thread);
        }
        ProcessHandle.current().descendants().forEach(ProcessHandle::destroyForcibly);
        Runtime.getRuntime().halt(1);
      }
    }

    private static void soak(long seed, int rounds, boolean threads) throws Exception {
      Random random = new Random(seed);
      List<Shortage> kinds = new ArrayList<>(List.of(Shortage.values()));
      kinds.removeIf(kind -> kind == Shortage.THREADS && !threads);
      Resources before = Resources.now();
      List<Load> loads = new ArrayList<>();
      try (MixedWork work = new MixedWork()) {
        for (int kind = 0; kind < 5; kind++) {
          int chosen = kind;
          loads.add(new Load("run " + kind, random.nextLong(), r -> work.run(chosen, r)));
        }
        loads.add(new Load("tasks", random.nextLong(), work::tasks));
        loads.add(new Load("requests", random.nextLong(), work::request));
        loads.add(new Load("service", 0, r -> work.awaitService()));
        loads.forEach(Thread::start);
        loads.forEach(Load::awaitSuccess);

        for (int round = 0; round < rounds; round++) {
          Shortage kind = kinds.get(round % kinds.size());
          System.out.println("round " + round + ": " + kind);
          List<ProcessHandle> members = work.members();
          ProcessHandle victim = members.get(random.nextInt(members.size()));
          kind.impose((300 + random.nextInt(1200)) * 1_000_000L, victim::destroyForcibly);
          loads.forEach(Load::awaitSuccess);
        }

        loads.forEach(load -> load.ended = true);
        Await.until("the load's end", RECOVERY, () -> loads.stream().noneMatch(Thread::isAlive));
        Await.until("every future", RECOVERY, () -> work.pendingFutures() == 0);
        assertThat(work.wrong).as("wrong results").hasValue(0);
      }
      before.awaitRestored();
      before.awaitThreadsGone();
      System.out.printf(
          "recovered %d times; %d steps succeeded and %d failed%n",
          rounds,
          loads.stream().mapToLong(load -> load.successes).sum(),
          loads.stream().mapToLong(load -> load.failures).sum());
    }
  }
}
