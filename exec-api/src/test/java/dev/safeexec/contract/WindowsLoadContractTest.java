package dev.safeexec.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.safeexec.command.Child;
import dev.safeexec.command.Command;
import dev.safeexec.command.EngineInfo.Guarantee;
import dev.safeexec.command.ExecTimeoutException;
import dev.safeexec.command.ExitException;
import dev.safeexec.command.OutputLimitException;
import dev.safeexec.command.Sink;
import dev.safeexec.command.Source;
import dev.safeexec.command.StartException;
import dev.safeexec.testing.Await;
import dev.safeexec.testing.NativeCalls;
import java.io.File;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.api.parallel.Isolated;

/** Counts threads and handles, so nothing else may run meanwhile. */
@Isolated
@Execution(ExecutionMode.SAME_THREAD)
@EnabledOnOs(value = OS.WINDOWS, disabledReason = "it counts Windows' handles")
class WindowsLoadContractTest extends Scene {
  private static final int RUNS = Integer.getInteger("safeexec.contract.runs", 100);
  private static final int KINDS = 10;

  /** Waits for a line of input. It starts far sooner than a JVM. */
  private static final Command READER = cmd("set", "/p", "line=").stdin(Source.pipe()).anyExit();

  private static Command cmd(String... script) {
    return Command.of("cmd", "/d", "/c")
        .args(script)
        .timeout(PATIENCE)
        .killGrace(Duration.ofMillis(100));
  }

  @Test
  void aHundredLiveChildrenAddAtMostFourThreads() {
    assume(Guarantee.NO_THREAD_PER_CHILD);
    awaitIdleLibrary();
    Set<Thread> before = Thread.getAllStackTraces().keySet();
    List<Child> children = new ArrayList<>();
    try {
      while (children.size() < 100) {
        children.add(READER.timeout(PATIENCE.multipliedBy(5)).spawn());
      }
      Set<Thread> added = new HashSet<>(Thread.getAllStackTraces().keySet());
      added.removeAll(before);
      assertThat(children).allMatch(Child::isAlive);
      assertThat(added).hasSizeLessThanOrEqualTo(4);
      System.out.println("100 live children added " + added.size() + " threads");
    } finally {
      children.forEach(Child::kill);
    }
  }

  @Test
  void whatProcessBuilderStartsMeanwhileInheritsNoPipeOfOurs() throws IOException {
    CompletableFuture<Void> runs =
        CompletableFuture.runAsync(() -> {
          for (int run = 0; run < 20; run++) {
            assertThat(cmd("echo", "hello").run().stdout().complete()).isTrue();
          }
        });
    List<Process> strangers = new ArrayList<>();
    try {
      while (!runs.isDone() && strangers.size() < 40) {
        strangers.add(new ProcessBuilder(READER.argv()).start());
      }
      runs.join();
    } finally {
      strangers.forEach(Process::destroyForcibly);
    }
  }

  /** Some are caught in the middle of starting their console's host. */
  @Test
  void childrenThatAreKilledInTheirFirstMomentsLeaveNoSurvivor() {
    assume(Guarantee.STOPS_ORPHANS);
    for (int run = 0; run < RUNS / 2; run++) {
      Child child = READER.spawn();
      Await.elapse(Duration.ofMillis(run % 25));
      assertThat(child.kill().exitCode()).isNotZero();
    }
  }

  @Test
  void mixedRunsLeakNoHandleAndNoFile() throws Exception {
    for (int run = 0; run < 2 * KINDS; run++) {
      mixedRun(run); // The JVM opens handles of its own as it first does each thing.
    }
    int before = settledHandleCount();
    File temporary = new File(System.getProperty("java.io.tmpdir"));
    List<String> files = List.of(temporary.list());
    for (int run = 0; run < RUNS; run++) {
      mixedRun(run);
    }
    // Any one kind of run that leaked would add at least this many.
    int leak = Math.min(RUNS / KINDS, 10);
    Await.until(
        "the " + before + " handles of before", PATIENCE, () -> handleCount() < before + leak);
    System.out.println(
        RUNS + " mixed runs: " + before + " handles before, " + settledHandleCount() + " after");
    assertThat(temporary.list()).isSubsetOf(files);
    Files.delete(file("out.txt"));
  }

  private void mixedRun(int run) throws IOException {
    Command echo = cmd("echo", "hello");
    switch (run % KINDS) {
      case 0 -> assertThat(echo.run().stdout().trimmed()).isEqualTo("hello");
      case 1 -> assertThat(echo.runAsync().join().stdout().trimmed()).isEqualTo("hello");
      case 2 -> assertThat(echo.spawn().stdout().lines()).containsExactly("hello");
      case 3 ->
          echo.stdin(Source.bytes(new byte[300_000])).stdout(Sink.file(file("out.txt"))).run();
      case 4 -> assertThatThrownBy(cmd("exit", "3")::run).isInstanceOf(ExitException.class);
      case 5 -> assertThat(READER.spawn().stop().exitCode()).isNotZero();
      case 6 -> {
        Child child = READER.timeout(Duration.ofMillis(20)).spawn();
        assertThatThrownBy(child.onExit()::join).hasCauseInstanceOf(ExecTimeoutException.class);
      }
      case 7 -> echo.anyExit().pipeTo(echo.mergeStderr()).run();
      case 8 -> assertThatThrownBy(echo.maxBuffer(2)::run).isInstanceOf(OutputLimitException.class);
      default -> {
        Command broken = Command.of(Files.writeString(file("text.exe"), "no program"));
        assertThatThrownBy(echo.pipeTo(broken)::run).isInstanceOf(StartException.class);
      }
    }
  }

  /** Each thread has handles of its own. */
  private static int settledHandleCount() {
    awaitIdleLibrary();
    return handleCount();
  }

  private static void awaitIdleLibrary() {
    Await.until(
        "the library's threads to end",
        PATIENCE,
        () ->
            Thread.getAllStackTraces().keySet().stream()
                .noneMatch(thread -> thread.getName().startsWith("safe-exec-")));
  }

  /** Tries each value, since Wine's {@code GetProcessHandleCount} always says 0. */
  private static int handleCount() {
    if (isPortableOnWindows()) {
      System.gc(); // The JDK closes a process's handle only when it is collected.
    }
    var query = NativeCalls.function("GetHandleInformation", 2);
    long flags = Arena.global().allocate(Integer.BYTES).address();
    int count = 0;
    for (long handle = 4; handle < 32_768; handle += 4) {
      count += query.applyAsInt(new long[] {handle, flags}) != 0 ? 1 : 0;
    }
    return count;
  }
}
