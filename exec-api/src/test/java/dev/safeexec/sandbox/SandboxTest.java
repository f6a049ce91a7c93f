package dev.safeexec.sandbox;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.safeexec.command.Child;
import dev.safeexec.command.Command;
import dev.safeexec.command.ExitException;
import dev.safeexec.command.Result;
import dev.safeexec.command.Sink;
import dev.safeexec.command.Source;
import dev.safeexec.command.StartException;
import dev.safeexec.testing.Await;
import dev.safeexec.testing.Jvm;
import dev.safeexec.testing.LeakChecked;
import dev.safeexec.testing.Needs;
import dev.safeexec.testing.Processes;
import dev.safeexec.testing.Sandboxes;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("one-engine")
@LeakChecked
class SandboxTest {
  private static final Sandbox BOX = Sandbox.create();

  @TempDir Path directory;
  private Path secret;

  @BeforeEach
  void makeASecret() throws IOException {
    Sandboxes.need();
    secret = Files.writeString(directory.resolve("se cret-é"), "hush");
  }

  private Command cat() {
    return Command.of("cat").arg(secret);
  }

  private static String text(Command command) {
    return command.run().stdout().trimmed();
  }

  @Test
  void aRefusalSaysWhatWasGranted() throws IOException {
    Path other = Files.createDirectory(directory.resolve("other"));
    assertThatThrownBy(cat().sandbox(BOX.write(other))::run)
        .isInstanceOf(ExitException.class)
        .hasMessageContainingAll("cat", "sandboxed", "write " + other, "no network");
    assertThat(text(cat().sandbox(BOX.read(secret)))).isEqualTo("hush");
  }

  @Test
  void anotherFailureOnlySaysThatItWasSandboxed() {
    assertThatThrownBy(Command.of("false").sandbox(BOX.read(secret))::run)
        .hasMessageContaining("sandboxed")
        .hasMessageNotContaining(directory.toString());
  }

  @Test
  void everyWayToRunIsConfined() {
    Command refused = cat().sandbox(BOX).anyExitCode();
    assertThat(refused.runAsync().join().exitCode()).isOne();
    try (Child child = refused.spawn()) {
      assertThat(child.waitFor().exitCode()).isOne();
    }
    Command granted = cat().sandbox(BOX.read(secret));
    Result piped = granted.pipeTo(refused.args("-")).run();
    assertThat(piped.stdout().text()).isEqualTo("hush");
    assertThat(piped.stages()).extracting(Result::exitCode).containsExactly(0, 1);
  }

  @Test
  void aVirtualThreadsRunIsConfined() throws Exception {
    var task = new FutureTask<>(cat().sandbox(BOX).anyExitCode()::run);
    Thread.startVirtualThread(task);
    assertThat(task.get().exitCode()).isOne();
  }

  @Test
  void aTerminalWorksInside() {
    Command asking = Command.shell("stty size </dev/tty; cat \"$1\"", secret.toString());
    assertThat(asking.terminal(90, 30).sandbox(BOX).anyExitCode().run().stdout().text())
        .contains("30 90", "Permission denied");
  }

  @Test
  void aSecondSandboxOnlyNarrows() throws IOException {
    Path inner = Files.createDirectory(directory.resolve("inner"));
    Command change =
        Command.shell("touch \"$1\"/new; chmod 600 \"$2\"", inner.toString(), secret.toString());
    assertThatThrownBy(change.sandbox(BOX.write(directory)).sandbox(BOX.write(inner))::run)
        .hasMessageContainingAll("chmod", "narrowed by");
    assertThat(inner.resolve("new")).exists();
    assertThatThrownBy(cat().sandbox(BOX).sandbox(BOX.read(secret))::run)
        .isInstanceOf(ExitException.class);
  }

  @Test
  void aSecondSandboxCannotAddTheNetwork() throws IOException {
    try (var server = new ServerSocket(0, 5, InetAddress.getLoopbackAddress())) {
      String port = String.valueOf(server.getLocalPort());
      Command connect = Command.of("bash", "-c", ": </dev/tcp/127.0.0.1/$0", port).anyExitCode();
      assertThat(connect.sandbox(BOX.network()).sandbox(BOX.network()).run().exitCode()).isZero();
      assertThat(connect.sandbox(BOX).sandbox(BOX.network()).run().exitCode()).isOne();
      Command narrowed = connect.sandbox(BOX.connect(server.getLocalPort())).sandbox(BOX);
      assertThat(narrowed.run().exitCode()).isOne();
    }
  }

  @Test
  void aGrantThatDoesNotExistIsRefusedByName() {
    Path missing = directory.resolve("missing");
    assertThatThrownBy(Command.of("true").sandbox(BOX.write(missing))::run)
        .isInstanceOf(StartException.class)
        .hasMessageContainingAll(missing.toString(), "no such file");
  }

  @Test
  void aScriptOutsideEveryGrantRunsAsItself() throws IOException {
    Path script = Files.writeString(directory.resolve("script"), "#!/bin/sh\necho $$\n");
    script.toFile().setExecutable(true);
    Result result = Command.of(script).sandbox(BOX).run();
    assertThat(result.stdout().trimmed()).isEqualTo(String.valueOf(result.pid()));
  }

  @Test
  void aStartThatFailsSaysWhyAndLeavesNothing() throws IOException {
    Path shell = Files.copy(Path.of("/bin/sh"), directory.resolve("sh"));
    Path script = Files.writeString(directory.resolve("script"), "#!" + shell + "\n");
    script.toFile().setExecutable(true);
    assertThatThrownBy(Command.of(script).sandbox(BOX)::run)
        .isInstanceOf(StartException.class)
        .hasMessageContaining("Grant read to an interpreter");
    Files.delete(shell);
    assertThatThrownBy(Command.of(script).sandbox(BOX)::run)
        .isInstanceOfSatisfying(
            StartException.class,
            e -> assertThat(e.reason()).isEqualTo(StartException.Reason.INTERPRETER_NOT_FOUND));
  }

  @Test
  void onlyThePathAndTheLocaleAreInherited() {
    assertThat(Command.of("env").env("MINE", "1").sandbox(BOX).run().stdout().lines())
        .contains("MINE=1", "PATH=" + System.getenv("PATH"))
        .allMatch(line -> line.matches("(MINE|PATH|HOME|TMPDIR|TZ|LANG|LANGUAGE|LC_\\w+)=.*"));
  }

  @Test
  void onlyTheThreeStreamsAreInherited() throws IOException {
    String script = "for n in $(seq 3 200); do [ ! -e /proc/self/fd/$n ] || echo $n; done";
    try (var open = Files.newInputStream(secret)) {
      assertThat(text(Command.shell(script).sandbox(BOX))).isEmpty();
    }
  }

  @Test
  void aRedirectedStreamCanBeOpenedAgain() {
    Path out = directory.resolve("out");
    Command.shell("cat /dev/stdin >/dev/stdout")
        .stdin(Source.file(secret))
        .stdout(Sink.file(out))
        .sandbox(BOX)
        .run();
    assertThat(out).hasContent("hush");
  }

  @Test
  void anInheritedStreamCanBeOpenedAgainAndOnlyInItsDirection() {
    Path log = directory.resolve("log");
    String script =
        """
        exec >>/dev/stdout; cat /dev/stdin
        echo changed >>/dev/stdin || echo ', no writing'
        head -c 1 /dev/stdout || echo 'no reading'
        """;
    Command.of(Jvm.of(Interactive.class).argv(script))
        .stdin(Source.file(secret))
        .stdout(Sink.file(log))
        .run();
    assertThat(secret).hasContent("hush");
    assertThat(log).hasContent("hush, no writing\nno reading\n");
  }

  @Test
  void anInteractiveProgramCanOpenTheJvmsTerminal() {
    String script = "echo one >/dev/tty; echo two >/dev/stderr";
    assertThat(Command.of(Jvm.of(Interactive.class).argv(script)).terminal().run().stdout().lines())
        .containsExactly("one", "two");
  }

  /** Runs a script in a sandbox, on the JVM's own streams. */
  public static final class Interactive {
    public static void main(String[] args) {
      Command.of("sh", "-ec", args[0]).interactive().sandbox(Sandbox.create()).run();
    }
  }

  @Test
  void thePrivateDirectoryGoesWhateverItHolds() throws Exception {
    Path kept = Files.createDirectory(directory.resolve("kept"));
    Files.setPosixFilePermissions(kept, PosixFilePermissions.fromString("rwxrwxrwx"));
    Path file = Files.writeString(kept.resolve("file"), "kept");
    assertThat(Sandboxes.ordinaryJvm(Litterer.class, directory).run(kept.toString()))
        .containsExactly("gone");
    assertThat(file).hasContent("kept");
  }

  /** Leaves links, closed directories, odd names and a path longer than the kernel takes. */
  public static final class Litterer {
    public static void main(String[] args) throws InterruptedException {
      String script =
          """
          set -e; cd; echo "$HOME"; [ "$HOME" = "$TMPDIR" ]; [ "$(stat -c %a .)" = 700 ]
          ln -s "$1" link; mkdir -p a/b/c; ln -s "$1" a/b/link; touch "a/$(printf '\\377')" a/b/c/..d
          mkdir -p "$(printf 'deep/%.0s' $(seq 1200))"; chmod 0 a/b/c a/b a .
          """;
      Path home =
          Path.of(
              Command.shell(script, args[0]).sandbox(Sandbox.create()).run().stdout().trimmed());
      Await.until("it is gone", () -> !Files.exists(home));
      System.out.println("gone");
    }
  }

  @Test
  void aDaemonDoesNotOutliveTheRun() {
    String script = "echo $(setsid -f sh -c 'echo $$; exec env -i sleep 600 >&- 2>&-')";
    long pid = Long.parseLong(text(Command.shell(script).sandbox(BOX)));
    assertThat(Processes.isAlive(pid)).isFalse();
  }

  @Test
  void swappingALinkNeverChangesAModeOutside() throws IOException {
    Path granted = Files.createDirectory(directory.resolve("granted"));
    Object before = Files.getAttribute(secret, "unix:mode");
    String script =
        """
        touch own; ln -s own link
        while :; do ln -sfn "$1" link; ln -sfn own link; done &
        until [ -n "$refused" ] && [ "$(stat -c %a own)" = 707 ]; do
          chmod 707 $(yes link | head -500) 2>/dev/null || refused=1
        done
        kill $!
        """;
    Command.shell(script, secret.toString()).directory(granted).sandbox(BOX.write(granted)).run();
    assertThat(Files.getAttribute(secret, "unix:mode")).isEqualTo(before);
  }

  @Test
  void aWriteGrantFollowsItsDirectoryAndNotItsName() throws IOException {
    Path granted = Files.createDirectory(directory.resolve("granted"));
    Command waiting =
        Command.shell("read go; chmod 700 moved; echo $?; chmod 700 granted; echo $?")
            .directory(directory)
            .stdin(Source.pipe());
    try (Child child = waiting.sandbox(BOX.write(granted)).spawn()) {
      Files.move(granted, directory.resolve("moved"));
      Files.createDirectory(granted);
      child.sendLine("go");
      assertThat(child.waitFor().stdout().lines()).containsExactly("0", "1");
    }
  }

  @Test
  void straceShowsWhatWasRefused() throws Exception {
    Path log = directory.resolve("log");
    String strace = Needs.program("strace").toString();
    Jvm.of(Interactive.class)
        .under(strace, "-f", "-e", "trace=%file,%network", "-Z", "-o", log.toString())
        .run("! cat " + Files.createFile(directory.resolve("refused")));
    assertThat(Files.readAllLines(log)).anyMatch(line -> line.matches(".*/refused\".*EACCES.*"));
  }

  @Test
  void anotherEngineRefusesToStart() throws Exception {
    Jvm portable = Jvm.of(Toucher.class).options("-Dsafeexec.engine=portable");
    assertThat(portable.run(directory.toString()))
        .satisfiesExactly(
            support -> assertThat(support).contains("unavailable", "portable"),
            start -> assertThat(start).isEqualTo("UNSUPPORTED"));
    assertThat(directory.resolve("ran")).doesNotExist();
  }

  @Test
  void aFailedSelfTestRefusesToStart() throws Exception {
    // Inside a sandbox, the kernel's one listener is taken.
    Sandbox forJava =
        BOX.read(Path.of(System.getProperty("java.home")))
            .read(Jvm.testClassPath().stream().filter(Files::exists).toArray(Path[]::new))
            .write(directory);
    Jvm nested = Jvm.of(Toucher.class).options("-Djava.io.tmpdir=" + directory);
    assertThat(
            Command.of(nested.argv(directory.toString())).sandbox(forJava).run().stdout().lines())
        .satisfiesExactly(
            support -> assertThat(support).contains("unavailable"),
            start -> assertThat(start).isEqualTo("UNSUPPORTED"));
    assertThat(directory.resolve("ran")).doesNotExist();
  }

  /** Tries to make a file from inside a sandbox. */
  public static final class Toucher {
    public static void main(String[] args) {
      System.out.println(Sandbox.support());
      Path directory = Path.of(args[0]);
      try {
        Command.of("touch")
            .arg(directory.resolve("ran"))
            .sandbox(Sandbox.create().write(directory))
            .run();
      } catch (StartException refused) {
        System.out.println(refused.reason());
      }
    }
  }
}
