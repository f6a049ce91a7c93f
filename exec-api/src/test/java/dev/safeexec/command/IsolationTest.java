package dev.safeexec.command;

import static dev.safeexec.command.Command.shell;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.safeexec.Exec;
import dev.safeexec.testing.Jvm;
import dev.safeexec.testing.LeakChecked;
import dev.safeexec.testing.Needs;
import dev.safeexec.testing.Processes;
import java.io.FileInputStream;
import java.io.IOException;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A child gets its own session and a clean state, unless it is interactive. */
@LeakChecked
class IsolationTest {
  private static final Command GROUP_AND_SESSION = shell("cut -d' ' -f1,5,6 /proc/$$/stat");

  @LinuxEngineOnly
  @Test
  void aChildLeadsItsOwnSession() {
    assertThat(GROUP_AND_SESSION.run().stdout().trimmed()).matches("(\\d+) \\1 \\1");
  }

  @Test
  void anInteractiveChildStaysInTheGroupOfTheJvmAndCanStillBeCaptured() {
    String stat = Processes.read(ProcessHandle.current().pid(), "stat");
    String[] ours = stat.substring(stat.lastIndexOf(')') + 2).split(" ", -1);
    assertThat(GROUP_AND_SESSION.interactive().stdout(Sink.capture()).run().stdout().trimmed())
        .endsWith(" " + ours[2] + " " + ours[3]);
  }

  @LinuxEngineOnly
  @Test
  void aPromptFailsAtOnceUnlessTheCommandIsInteractive() throws Exception {
    String quoted =
        Jvm.of(Prompts.class).argv().stream()
            .map(word -> "'" + word.replace("'", "'\\''") + "'")
            .collect(Collectors.joining(" "));
    Process terminal =
        new ProcessBuilder(Needs.program("script").toString(), "-qec", quoted, "/dev/null")
            .redirectErrorStream(true)
            .start();
    try (var keys = terminal.getOutputStream();
        var screen = terminal.getInputStream()) {
      keys.write("sesame\n".getBytes(UTF_8));
      keys.flush();
      assertThat(new String(screen.readAllBytes(), UTF_8)).contains("no terminal", "read sesame");
    } finally {
      terminal.destroyForcibly().waitFor();
    }
  }

  static final class Prompts {
    public static void main(String[] args) {
      Command prompt = shell("if read x </dev/tty; then echo read $x; else echo no terminal; fi");
      System.out.print(prompt.run().stdout().text());
      prompt.interactive().run();
    }
  }

  @Test
  void inheritedStreamsAreThoseOfTheJvm() throws Exception {
    try (var jvm = Jvm.of(Inherits.class).start()) {
      jvm.process().getOutputStream().write("one\ntwo\n".getBytes(UTF_8));
      assertThat(jvm.finish()).containsExactly("out one", "out two", "teed", "captured teed");
      assertThat(jvm.stderr()).contains("err one\nerr two\n");
    }
  }

  static final class Inherits {
    public static void main(String[] args) {
      Command relay = shell("read x; echo out $x; echo err $x >&2");
      relay.interactive().run();
      relay.stdin(Source.inherit()).stdout(Sink.inherit()).stderr(Sink.inherit()).run();
      Result teed =
          Command.of("echo", "teed").stdout(Sink.tee(Sink.inherit(), Sink.capture())).run();
      System.out.print("captured " + teed.stdout().text());
    }
  }

  @Test
  void noDescriptorOfTheJvmOrOfASiblingLeaksIn() throws IOException {
    try (var open = new FileInputStream("/dev/zero");
        Child sibling = Command.of("cat").stdin(Source.pipe()).spawn()) {
      assertThat(shell("ls /proc/$$/fd; :").run().stdout().lines())
          .as("beside %s and %s", open, sibling)
          .containsExactly("0", "1", "2");
    }
  }

  @ParameterizedTest
  @EnumSource
  void theStreamsOfAChildBlockAsProgramsExpect(Way way) {
    Command flags = shell("grep -h ^flags /proc/$$/fdinfo/[012]; :").stdin(Source.text("a"));
    int nonBlocking = 0x800;
    assertThat(way.finish(flags).stdout().lines())
        .hasSize(3)
        .allMatch(line -> (Integer.parseInt(line.replaceAll("\\D", ""), 8) & nonBlocking) == 0);
  }

  @LinuxEngineOnly
  @Test
  void noSignalIsBlockedOrIgnoredWhateverTheJvmInherited() throws Exception {
    Jvm jvm = Jvm.of(SignalState.class).under("env", "--ignore-signal=HUP,INT,PIPE,CHLD,USR1");
    assertThat(jvm.run()).containsExactly("SigBlk 0", "SigIgn 0", "exit 3");
  }

  static final class SignalState {
    public static void main(String[] args) {
      for (String line : Exec.file("cat", "/proc/self/status").stdout().lines()) {
        if (line.matches("Sig(Blk|Ign).*")) {
          // The C library keeps signals 32 and 33 for itself.
          long ordinary = Long.parseUnsignedLong(line.substring(8), 16) & 0x7FFF_FFFFL;
          System.out.println(line.substring(0, 6) + " " + ordinary);
        }
      }
      System.out.println("exit " + shell("exit 3").anyExitCode().run().exitCode());
    }
  }

  @Test
  void childrenOfProcessBuilderKeepTheirExitCodes() throws Exception {
    for (int i = 0; i < 20; i++) {
      Process theirs = new ProcessBuilder("sh", "-c", "exit 7").start();
      assertThat(Way.inTurn(i).finish(shell("exit 5").anyExitCode()).exitCode()).isEqualTo(5);
      assertThat(theirs.waitFor()).isEqualTo(7);
    }
  }
}
