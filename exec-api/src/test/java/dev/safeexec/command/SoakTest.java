package dev.safeexec.command;

import static dev.safeexec.command.Command.shell;
import static dev.safeexec.command.Fixtures.causeOf;
import static dev.safeexec.command.Fixtures.inBackground;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;

import dev.safeexec.Exec;
import dev.safeexec.testing.Await;
import dev.safeexec.testing.Jvm;
import dev.safeexec.testing.LeakChecked;
import dev.safeexec.testing.Resources;
import dev.safeexec.testing.Sleepers;
import java.io.ByteArrayInputStream;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Many runs that end in every way, from many threads, leave nothing behind. */
@LeakChecked
class SoakTest {
  /** Set {@code -Dsafeexec.soak.runs=20000} for the full form. */
  private static final int RUNS = Integer.getInteger("safeexec.soak.runs", 600);

  /** What the JVM's own compiler and thread bookkeeping may add. */
  private static final long NATIVE_SLACK = 1_500_000;

  private static final long HEAP_SLACK = 500_000;

  @Test
  @Timeout(value = 15, unit = TimeUnit.MINUTES)
  void mixedRunsLeaveNoProcessDescriptorThreadOrMemory(Sleepers sleepers) throws Exception {
    List<String> growth =
        Jvm.of(Soak.class)
            .options("-Xmx128m")
            .with(builder -> builder.environment().put("SECONDS_ASLEEP", sleepers.seconds()))
            .run(Integer.toString(RUNS));
    System.out.println(RUNS + " runs: growth of native memory and heap in bytes " + growth);
    sleepers.assertGone();
    assertThat(Long.parseLong(growth.get(0))).as("native growth").isLessThan(NATIVE_SLACK);
    assertThat(Long.parseLong(growth.get(1))).as("heap growth").isLessThan(HEAP_SLACK);
  }

  static final class Soak {
    private static final Command SLEEP = Command.of("sleep", System.getenv("SECONDS_ASLEEP"));
    private static final int KINDS = 10;

    public static void main(String[] args) throws Exception {
      int runs = Integer.parseInt(args[0]);
      round(Math.max(150, runs / 10));
      long nativeGrowth;
      long heapGrowth;
      int attempts = 0;
      // A leak shows in every round, but the compiler's work tails off.
      do {
        long nativeBefore = allocatedNatively();
        long heapBefore = heap();
        round(runs);
        nativeGrowth = allocatedNatively() - nativeBefore;
        heapGrowth = heap() - heapBefore;
      } while (nativeGrowth >= NATIVE_SLACK && ++attempts < 3);
      System.out.println(nativeGrowth);
      System.out.println(heapGrowth);
    }

    private static void round(int runs) throws Exception {
      Resources before = Resources.now();
      var next = new AtomicInteger();
      Callable<Integer> worker =
          () -> {
            for (int run; (run = next.getAndIncrement()) < runs; ) {
              once(run);
            }
            return 0;
          };
      for (var thread : Stream.generate(() -> inBackground(worker)).limit(8).toList()) {
        thread.join();
      }
      before.awaitRestored();
      before.awaitThreadsGone();
    }

    private static void once(int run) throws Exception {
      Way way = Way.inTurn(run / KINDS);
      String text = "run " + run;
      switch (run % KINDS) {
        case 0 ->
            assertThat(way.finish(Command.of("echo", text)).stdout().trimmed()).isEqualTo(text);
        case 1 -> way.fails(ExitException.class, shell("echo bad >&2; exit 3"));
        case 2 ->
            way.fails(
                OutputLimitException.class,
                Command.of("yes").maxBuffer(100_000).stdout(Sink.capture()));
        case 3 -> way.fails(ExecTimeoutException.class, SLEEP.timeout(ofMillis(1 + run % 7)));
        case 4 -> interrupt(run);
        case 5 -> assertThat(Exec.spawn("yes", text).stdout().lines().findFirst()).contains(text);
        case 6 -> SLEEP.stdin(Source.text(text)).spawn().close();
        case 7 -> assertThat(SLEEP.runAsync().cancel(true)).isTrue();
        case 8 -> way.fails(StartException.class, SLEEP.directory(Path.of("/no/such/directory")));
        default -> {
          Source source = Source.stream(new ByteArrayInputStream(text.getBytes(UTF_8)));
          Command pipeline = Command.of("cat").stdin(source).pipeTo(Command.of("cat"));
          assertThat(way.finish(pipeline).stdout().text()).isEqualTo(text);
        }
      }
    }

    private static void interrupt(int run) throws Exception {
      var caller = inBackground(SLEEP::run);
      Await.elapse(Duration.ofNanos(run % 17 * 200_000L));
      caller.thread().interrupt();
      causeOf(ExecCancelledException.class, caller.result());
    }

    private static long heap() {
      System.gc();
      return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
    }

    private static long allocatedNatively() {
      System.gc();
      // The C library's struct mallinfo2 has ten sizes.
      var linker = Linker.nativeLinker();
      var struct =
          MemoryLayout.structLayout(MemoryLayout.sequenceLayout(10, ValueLayout.JAVA_LONG));
      var mallinfo =
          linker.downcallHandle(
              linker.defaultLookup().findOrThrow("mallinfo2"), FunctionDescriptor.of(struct));
      try (var arena = Arena.ofConfined()) {
        long[] sizes = ((MemorySegment) mallinfo.invoke(arena)).toArray(ValueLayout.JAVA_LONG);
        int mapped = 4;
        int inUse = 7;
        return sizes[mapped] + sizes[inUse];
      } catch (Throwable e) {
        throw new AssertionError(e);
      }
    }
  }
}
