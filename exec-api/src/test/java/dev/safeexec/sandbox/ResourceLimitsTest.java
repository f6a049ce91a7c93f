package dev.safeexec.sandbox;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.safeexec.command.Child;
import dev.safeexec.command.Command;
import dev.safeexec.command.ResourceLimitException;
import dev.safeexec.command.Result;
import dev.safeexec.command.Sink;
import dev.safeexec.command.StartException;
import dev.safeexec.testing.Await;
import dev.safeexec.testing.Jvm;
import dev.safeexec.testing.LeakChecked;
import dev.safeexec.testing.Needs;
import dev.safeexec.testing.Sandboxes;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("one-engine")
@LeakChecked
class ResourceLimitsTest {
  private static final long MIB = 1 << 20;
  private static final Limits NONE = Limits.create();

  /** Holds that many MiB, and says so. */
  private static final String HOLD =
      "import sys,time; a=b'x'*(int(sys.argv[1])<<20); print(flush=True);";

  @TempDir Path directory;

  @BeforeAll
  static void needLinux() {
    Sandboxes.need();
    Needs.that(Files.isExecutable(Path.of("/usr/bin/python3")), "/usr/bin/python3");
  }

  private static Command python(String script, String... args) {
    return Command.of("/usr/bin/python3", "-IS", "-c", script).args(args);
  }

  private static ResourceLimitException passes(String limit, Command command) {
    var passed = catchThrowableOfType(ResourceLimitException.class, command::run);
    assertThat(passed).hasMessageContaining("Limits." + limit);
    assertThat(passed.limit()).isEqualTo(limit);
    return passed;
  }

  private static Command confined(Command command, boolean sandboxed) {
    return sandboxed ? command.sandbox(Sandbox.create()) : command;
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void theyHoldFromTheFirstInstruction(boolean sandboxed) {
    Command ask = Command.shell("ulimit -Hn; ulimit -Hf").limits(NONE.openFiles(17).fileSize(MIB));
    for (int i = 0; i < 50; i++) {
      assertThat(confined(ask, sandboxed).run().stdout().lines()).containsExactly("17", "2048");
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void memoryIsLimitedAndTheFailureHasItsUsage(boolean sandboxed) {
    Command hog = python(HOLD + "time.sleep(600)", "200").limits(NONE.memory(50 * MIB));
    Usage usage = passes("memory", confined(hog, sandboxed)).result().usage().orElseThrow();
    assertThat(usage.peakMemory().orElseThrow()).isGreaterThan(50 * MIB);
  }

  @Test
  void memoryCountsTheWholeTree() {
    String script =
        "for i in 1 2 3; do setsid -f /usr/bin/python3 -IS -c \"$1\" 30; done; sleep 600";
    passes("memory", Command.shell(script, HOLD + "time.sleep(600)").limits(NONE.memory(80 * MIB)));
  }

  @Test
  void sharedMappingsCount() {
    String script =
        "import mmap,time; m=mmap.mmap(-1,99<<20)\nfor i in range(0,99<<20,4096): m[i]=1\ntime.sleep(600)";
    passes("memory", python(script).limits(NONE.memory(50 * MIB)));
  }

  @Test
  void pagesSharedByForksAndSpaceOnlyReservedDoNotCount() {
    String script =
        HOLD
            + "import os,mmap; m=mmap.mmap(-1,1<<30); p=[os.fork() or (time.sleep(.3),os._exit(0)) for i in range(4)]; [os.wait() for i in p]";
    Result result = python(script, "40").limits(NONE.memory(90 * MIB)).run();
    assertThat(result.usage().orElseThrow().peakMemory().orElseThrow())
        .isBetween(40 * MIB, 90 * MIB);
  }

  @Test
  void cpuTimeCountsProcessesThatEachStayUnderIt() {
    String burst = "sh -c 'i=0; while [ $i -lt 20000 ]; do i=$((i+1)); done'";
    Limits limit = NONE.cpuTime(Duration.ofMillis(300));
    for (String script :
        List.of("while :; do eval \"$1\"; done", "while :; do (eval \"$1\" &) | cat; done")) {
      Command bursts = Command.shell(script, burst).limits(limit);
      assertThat(passes("cpuTime", bursts).result().usage().orElseThrow().cpuTime())
          .isGreaterThan(Duration.ofMillis(300));
    }
  }

  @Test
  void aFileStopsAtItsLimit() {
    Path file = directory.resolve("big");
    Limits limit = NONE.fileSize(1000);
    passes("fileSize", Command.of("yes").stdout(Sink.file(file)).limits(limit));
    assertThat(file).hasSize(1000);
    passes("fileSize", Command.shell("yes >big; exit $?").directory(directory).limits(limit));
    assertThat(directory.toFile().list()).as("no core dump").containsExactly("big");
  }

  @Test
  void processesAreCountedAndThreadsAreNot() {
    Limits limit = NONE.processes(3);
    passes("processes", Command.shell("for i in 1 2 3; do sleep 600 & done; wait").limits(limit));
    String threads =
        "import threading,time; [threading.Thread(target=time.sleep,args=(.1,)).start() for i in range(9)]";
    assertThat(python(threads).limits(limit).run().exitCode()).isZero();
  }

  @Test
  void limitsAloneLeaveSetUserIdProgramsWorking() {
    Command ask = Command.of("grep", "-E", "^(NoNewPrivs|Seccomp|CapEff)", "/proc/self/status");
    assertThat(ask.limits(NONE.openFiles(50)).run().stdout().text())
        .isEqualTo(ask.run().stdout().text());
  }

  @Test
  void aLimitedStartThatFailsSaysWhy() throws IOException {
    Path script = Files.writeString(directory.resolve("script"), "#!/nowhere\n");
    script.toFile().setExecutable(true);
    assertThatThrownBy(Command.of(script).limits(NONE.openFiles(9))::run)
        .isInstanceOf(StartException.class)
        .hasMessageContaining("/nowhere");
  }

  @Test
  void theJvmsPeakIsNeverTheChilds() {
    for (Command small : List.of(Command.of("true"), Command.of("sleep", "0.05").limits(NONE))) {
      assertThat(small.run().usage().orElseThrow().peakMemory().orElse(0)).isLessThan(10 * MIB);
    }
  }

  @Test
  void aPeakAboveTheJvmsIsKnownWithoutLimits() throws Exception {
    // What started the JVM had a higher peak still, which getrusage goes on reporting.
    String starter = "import os,sys; a=b'x'*(250<<20); os.execv(sys.argv[1], sys.argv[1:])";
    Jvm jvm = Jvm.of(BigChild.class).options("-Xmx32m");
    String peak = jvm.under("/usr/bin/python3", "-IS", "-c", starter).run().getFirst();
    assertThat(Long.parseLong(peak)).isBetween(200 * MIB, 220 * MIB);
  }

  /** Prints the peak of a child that holds 200 MiB. */
  public static final class BigChild {
    public static void main(String[] args) {
      Command dd = Command.of("dd", "if=/dev/zero", "of=/dev/null", "bs=200M", "count=1");
      System.out.println(dd.run().usage().orElseThrow().peakMemory().orElseThrow());
    }
  }

  @Test
  void aDetachedCommandTakesOnlyLimitsThatOutlastTheJvm() {
    Command detached = Command.of("true").detached();
    for (Limits sampled :
        List.of(NONE.memory(50 * MIB), NONE.cpuTime(Duration.ofSeconds(9)), NONE.processes(9))) {
      assertThatThrownBy(detached.limits(sampled)::spawn)
          .isInstanceOf(StartException.class)
          .hasMessageContaining("detached()");
    }
    try (Child child = detached.limits(NONE.fileSize(MIB).openFiles(9)).spawn()) {
      assertThat(child.waitFor().exitCode()).isZero();
    }
  }

  @Test
  void aLimitNeverRaisesOneThatTheJvmHas() throws Exception {
    Jvm jvm =
        Jvm.of(SoftLimit.class).under(Needs.program("prlimit").toString(), "--fsize=1048576:");
    assertThat(jvm.run()).containsExactly("2048");
  }

  /** Prints the soft limit on file size, in blocks, of a child that may write 1 GiB. */
  public static final class SoftLimit {
    public static void main(String[] args) {
      Command ask = Command.shell("ulimit -Sf").limits(Limits.create().fileSize(1 << 30));
      System.out.print(ask.run().stdout().text());
    }
  }

  @Test
  void aDirectoryThatIsNoCgroupIsRefusedAndLeftAlone() {
    assertThatThrownBy(Command.of("true").limits(NONE.memory(MIB).cgroup(directory))::run)
        .isInstanceOf(StartException.class)
        .hasMessageContaining("cgroup v2");
    assertThat(directory).isEmptyDirectory();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aCgroupEnforcesMemoryAndIsRemoved(boolean sandboxed) {
    String delegated = System.getProperty("safeexec.test.cgroup");
    assumeTrue(delegated != null, "This test needs -Dsafeexec.test.cgroup=DIRECTORY");
    Limits limit = NONE.cgroup(Path.of(delegated)).memory(50 * MIB);
    assertThat(confined(python(HOLD, "10"), sandboxed).limits(limit).run().exitCode()).isZero();
    Result killed =
        passes("memory", confined(python(HOLD, "200"), sandboxed).limits(limit)).result();
    assertThat(killed.stdout().tail()).as("it never held them").isEmpty();
    Command spin =
        Command.shell("while :; do :; done").limits(limit.cpuTime(Duration.ofMillis(200)));
    passes("cpuTime", confined(spin, sandboxed));
    Await.until(
        "no cgroup is left", () -> new File(delegated).listFiles(File::isDirectory).length == 0);
  }
}
