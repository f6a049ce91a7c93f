package dev.safeexec.internal.os.linux;

import static dev.safeexec.testing.Await.PATIENCE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.safeexec.Exec;
import dev.safeexec.command.Child;
import dev.safeexec.command.Command;
import dev.safeexec.command.Sink;
import dev.safeexec.internal.os.unix.SignalHook;
import dev.safeexec.testing.Await;
import dev.safeexec.testing.Jvm;
import dev.safeexec.testing.LeakChecked;
import dev.safeexec.testing.Needs;
import dev.safeexec.testing.Processes;
import dev.safeexec.testing.Sleepers;
import dev.safeexec.testing.Waits;
import java.io.OutputStream;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A JVM that a person runs from bash. The test types on bash's terminal. */
@LeakChecked
@Tag("one-engine")
class JobControlTest {
  private static final String PROMPT = "bash is ready";

  enum Scene {
    WORK,
    HANDLES_CTRL_C,
    DIES_OF_CTRL_C,
    LEAVES_MODES,
    OWN_HANDLERS
  }

  @Test
  @Waits
  void ctrlZPausesTheTreeAndFgResumesIt(Sleepers sleepers) {
    Child bash = start("linux", Scene.WORK, sleepers);
    try {
      sleepers.awaitAsleep(2);
      for (int round = 0; round < 2; round++) {
        bash.sendControl('Z');
        bash.stdout().awaitText("Stopped", PATIENCE);
        Await.until("the pause", () -> paused(sleepers) == 2);
        bash.sendLine("fg");
        Await.until("the work to go on", () -> paused(sleepers) == 0);
        // The second Ctrl-Z must not come while the first is still being undone.
        bash.sendLine("");
        bash.stdout().awaitText("heard", PATIENCE);
      }
      bash.sendControl('C');
      assertExitCode(bash, 130);
      sleepers.assertGone();
    } finally {
      bash.kill();
    }
  }

  private static long paused(Sleepers sleepers) {
    return sleepers.alive().stream().filter(pid -> Processes.state(pid) == 'T').count();
  }

  @ParameterizedTest
  @ValueSource(strings = {"linux", "portable"})
  @Waits
  void ctrlCIsLeftToAnInteractiveChildAndIsTheJvmsAgainAfterwards(
      String engine, Sleepers sleepers) {
    Child bash = start(engine, Scene.HANDLES_CTRL_C, sleepers);
    try {
      bash.stdout().awaitText("child is up", PATIENCE);
      bash.sendControl('C');
      bash.stdout().awaitText("child got it", PATIENCE);
      bash.sendLine("");
      bash.stdout().awaitText("back in Java", PATIENCE);
      bash.sendControl('C');
      assertExitCode(bash, 130);
    } finally {
      bash.kill();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"linux", "portable"})
  @Waits
  void theJvmEndsTooIfTheChildDiesOfCtrlC(String engine, Sleepers sleepers) {
    Child bash = start(engine, Scene.DIES_OF_CTRL_C, sleepers);
    try {
      sleepers.awaitAsleep(1);
      bash.sendControl('C');
      assertExitCode(bash, 130);
    } finally {
      bash.kill();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"linux", "portable"})
  @Waits
  void modesAreRestoredAfterACrashOrAStopAndKeptAfterStty(String engine, Sleepers sleepers) {
    Child bash = start(engine, Scene.LEAVES_MODES, sleepers);
    try {
      assertThat(bash.stdout().awaitText("the end", PATIENCE))
          .contains("crash: restored", "stop: restored", "stty: changed")
          .contains(engine.equals("linux") ? "killed shell: restored" : "stty");
    } finally {
      bash.kill();
    }
  }

  @Test
  @Waits
  void theApplicationsOwnHandlersStay(Sleepers sleepers) {
    Child bash = start("linux", Scene.OWN_HANDLERS, sleepers);
    try {
      bash.stdout().awaitText("child is up", PATIENCE);
      bash.sendControl('C');
      bash.stdout().awaitText("application got INT", PATIENCE);
      bash.sendControl('Z');
      bash.stdout().awaitText("application got TSTP", PATIENCE);
    } finally {
      bash.kill();
    }
  }

  private static Child start(String engine, Scene scene, Sleepers sleepers) {
    List<String> argv =
        Jvm.of(Application.class).options("-Dsafeexec.engine=" + engine).argv(scene.name());
    Child bash =
        Command.of(Needs.program("bash").toString(), "--norc", "--noediting", "-i", "-s", "--")
            .args(argv)
            .env("PS1", PROMPT)
            .env("HISTFILE", "/dev/null")
            .env("SECONDS_ASLEEP", sleepers.seconds())
            .terminal()
            .spawn();
    bash.stdout().awaitText(PROMPT, PATIENCE);
    bash.sendLine("\"$@\"");
    return bash;
  }

  private static void assertExitCode(Child bash, int code) {
    bash.stdout().awaitText(PROMPT, PATIENCE);
    bash.sendLine("echo \"code $?\"\".\"");
    assertThat(bash.stdout().awaitLine(line -> line.matches(".*code \\d+\\."), PATIENCE))
        .endsWith("code " + code + ".");
  }

  static final class Application {
    private static final Command PATIENT =
        Command.of(
                "bash",
                "-c",
                "trap 'echo child got it' INT; trap '' TSTP; echo child is up; until read; do :; done")
            .interactive();

    public static void main(String[] args) throws Exception {
      String seconds = System.getenv("SECONDS_ASLEEP");
      switch (Scene.valueOf(args[0])) {
        case WORK -> {
          Command.shell("setsid -f sleep $1; exec sleep $1", seconds).spawn();
          while (System.in.read() >= 0) {
            Exec.file("true");
            System.out.println("heard");
          }
        }
        case HANDLES_CTRL_C -> {
          PATIENT.run();
          System.out.println("back in Java");
          System.in.transferTo(OutputStream.nullOutputStream());
        }
        case DIES_OF_CTRL_C -> Command.of("sleep", seconds).interactive().run();
        case LEAVES_MODES -> leaveModes();
        case OWN_HANDLERS -> {
          for (String name : List.of("INT", "TSTP")) {
            new SignalHook(name, () -> System.out.println("application got " + name)).install();
          }
          Command.of("sleep", seconds).spawn();
          PATIENT.run();
        }
      }
    }

    private static void leaveModes() {
      String before = modes();
      Command.shell("stty raw -echo; kill -SEGV $$").interactive().anyExit().run();
      report("crash", before);
      stopWhenUp(
          Command.shell("trap 'exit 0' TERM; stty -echo; echo up; while :; do sleep 1; done"));
      report("stop", before);
      if (Exec.engine().name().equals("linux")) {
        Command.of("bash", "--norc", "-i", "-c", "stty -echo; kill -KILL $$")
            .interactive()
            .anyExit()
            .run();
        report("killed shell", before);
      }
      Command.of("stty", "-echo").interactive().run();
      report("stty", before);
      System.out.println("the end");
    }

    private static void stopWhenUp(Command command) {
      var up = new CompletableFuture<String>();
      Child child = command.interactive().stdout(Sink.lines(up::complete)).spawn();
      up.join();
      child.stop();
    }

    private static void report(String what, String before) {
      System.out.println(what + (modes().equals(before) ? ": restored" : ": changed"));
    }

    private static String modes() {
      return Command.of("stty", "-g").interactive().stdout(Sink.capture()).run().stdout().text();
    }
  }
}
