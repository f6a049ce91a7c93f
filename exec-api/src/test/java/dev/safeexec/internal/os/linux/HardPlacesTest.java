package dev.safeexec.internal.os.linux;

import static org.assertj.core.api.Assertions.assertThat;

import dev.safeexec.Exec;
import dev.safeexec.command.Child;
import dev.safeexec.command.Command;
import dev.safeexec.command.Leftovers;
import dev.safeexec.command.Sink;
import dev.safeexec.command.Source;
import dev.safeexec.command.StartException;
import dev.safeexec.testing.Await;
import dev.safeexec.testing.Jvm;
import dev.safeexec.testing.LeakChecked;
import dev.safeexec.testing.Needs;
import dev.safeexec.testing.Processes;
import dev.safeexec.testing.Sleepers;
import dev.safeexec.testing.Waits;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The linux engine in a JVM that is short of something, nested, embedded or half blind. */
@LeakChecked
@Tag("one-engine")
class HardPlacesTest {
  private static final String DAEMONIZE = "setsid -f env -i sleep $1 <&- >&- 2>&-; exec sleep $1";

  enum Scene {
    FIRST_USE,
    NO_DESCRIPTORS,
    NESTED,
    HIDDEN,
    NO_TERMINALS,
    PLAIN
  }

  private static Jvm jvm(Sleepers sleepers) {
    return Jvm.of(Application.class)
        .with(builder -> builder.environment().put("SECONDS_ASLEEP", sleepers.seconds()));
  }

  private static Jvm inMountNamespace(Jvm jvm, String setUp) {
    Needs.that(
        Command.of("unshare", "--mount", "true").anyExit().run().exitCode() == 0,
        "mount namespaces");
    return jvm.under("unshare", "--mount", "sh", "-c", setUp + " && exec \"$@\"", "sh");
  }

  @Test
  @Waits
  void aShortageAtFirstUseFailsOnlyThatCall(Sleepers sleepers) throws Exception {
    assertThat(jvm(sleepers).under("prlimit", "--nofile=200").run("FIRST_USE"))
        .containsExactly("OUT_OF_RESOURCES", "linux");
  }

  @Test
  @Waits
  void aStopNeedsNoFreeDescriptor(Sleepers sleepers) throws Exception {
    assertThat(jvm(sleepers).under("prlimit", "--nofile=200").run("NO_DESCRIPTORS"))
        .containsExactly("0 left");
  }

  @Test
  @Waits
  void theDaemonsOfNestedRunsStayInTheOuterTreeWhenTheirJvmsHaveDied(Sleepers sleepers) {
    List<String> argv = Jvm.of(Application.class).argv("NESTED", "2");
    Command outer =
        Command.of(argv.get(0), argv.subList(1, argv.size()))
            .env("SECONDS_ASLEEP", sleepers.seconds());
    assertThat(outer.leftovers(Leftovers.STOP).run().stdout().lines()).containsExactly("2 left");
    sleepers.assertGone();
  }

  @Test
  @Waits
  void aDaemonThatProcHidesIsEnded(Sleepers sleepers, @TempDir Path dir) throws Exception {
    // A program that its user cannot read cannot be traced, and so is hidden.
    Path hidden = Files.copy(Needs.program("sleep"), dir.resolve("sleep"));
    Jvm jvm =
        inMountNamespace(jvm(sleepers), "mount -t proc -o hidepid=2 proc /proc")
            .under("setpriv", "--reuid=65534", "--regid=65534", "--clear-groups");
    List<Path> entries = Stream.of(Application.class, Exec.class).map(Jvm::locationOf).toList();
    Command.of("cp", "-r").args(entries.stream().map(Path::toString).toList()).arg(dir).run();
    Command.of("chmod", "-R", "a+rwX").arg(dir).run();
    Command.of("chmod", "711").arg(hidden).run();
    jvm.classPath(entries.stream().map(entry -> dir.resolve(entry.getFileName())).toList())
        .with(builder -> builder.directory(dir.toFile()));
    try (var running = jvm.start("HIDDEN", hidden.toString())) {
      sleepers.awaitAsleep(1);
      assertThat(running.finish()).containsExactly("seen: 0");
      sleepers.assertGone();
    }
  }

  @Test
  @Waits
  void runningOutOfTerminalsIsAClearErrorThatPasses(Sleepers sleepers) throws Exception {
    String twoTerminals = "mount -t devpts -o newinstance,max=2,ptmxmode=666 devpts /dev/pts";
    assertThat(inMountNamespace(jvm(sleepers), twoTerminals).run("NO_TERMINALS"))
        .satisfiesExactly(
            line -> assertThat(line).contains("OUT_OF_RESOURCES", "no pseudo-terminal is free"),
            line -> assertThat(line).isEqualTo("again"));
  }

  @Test
  @Waits
  void aJvmInsideAProgramThatHasItsOwnEnvironPassesVariablesOn(@TempDir Path dir) throws Exception {
    Path home = Path.of(System.getProperty("java.home"));
    Path source = dir.resolve("embedder.c");
    try (InputStream in = getClass().getResourceAsStream("embedder.c")) {
      Files.copy(in, source);
    }
    Path embedder = dir.resolve("embedder");
    String server = home.resolve("lib/server").toString();
    Command.of(Needs.program("gcc").toString(), "-no-pie", "-fno-pie", "-o")
        .arg(embedder)
        .arg(source)
        .args("-I" + home + "/include", "-I" + home + "/include/linux")
        .args("-L" + server, "-Wl,-rpath," + server, "-ljvm")
        .run();
    Command embedded =
        Command.of(embedder.toString(), "-Djava.class.path=" + Jvm.join(Jvm.testClassPath()))
            .args(Application.class.getName().replace('.', '/'), "PLAIN")
            .env("SECONDS_ASLEEP", "inherited");
    assertThat(embedded.run().stdout().lines()).containsExactly("linux inherited");
  }

  static final class Application {
    private static final String SECONDS = System.getenv("SECONDS_ASLEEP");

    public static void main(String[] args) throws Exception {
      switch (Scene.valueOf(args[0])) {
        case FIRST_USE -> firstUse();
        case NO_DESCRIPTORS -> stopWithoutDescriptors();
        case NESTED -> nest(Integer.parseInt(args[1]));
        case HIDDEN -> {
          Child child =
              Command.shell("read go; setsid -f \"$1\" $2; exec cat", args[1], SECONDS)
                  .stdin(Source.pipe())
                  .spawn();
          child.sendLine("go");
          System.in.transferTo(OutputStream.nullOutputStream());
          System.out.println(
              "seen: "
                  + Processes.mentioning(args[1] + " " + SECONDS).stream()
                      .filter(pid -> Processes.commandLine(pid).startsWith(args[1]))
                      .count());
          child.stop();
        }
        case NO_TERMINALS -> exhaustTerminals();
        case PLAIN ->
            System.out.println(
                Exec.engine().name()
                    + " "
                    + Exec.file("printenv", "SECONDS_ASLEEP").stdout().trimmed());
      }
    }

    private static List<InputStream> takeAllDescriptors() {
      var taken = new ArrayList<InputStream>();
      try {
        while (true) {
          taken.add(new FileInputStream("/dev/null"));
        }
      } catch (IOException full) {
        return taken;
      }
    }

    private static void giveBack(List<InputStream> taken) throws IOException {
      for (InputStream each : taken) {
        each.close();
      }
    }

    private static void firstUse() throws IOException {
      Command command = Command.of("true");
      // The JDK forgets a jar that it once failed to open.
      var _ = Application.class.getResource("/none");
      List<InputStream> taken = takeAllDescriptors();
      try {
        command.run();
      } catch (StartException e) {
        System.out.println(e.reason());
      }
      giveBack(taken);
      command.run();
      System.out.println(Exec.engine().name());
    }

    private static long asleep() {
      return Processes.mentioning("sleep " + SECONDS).size();
    }

    private static void stopWithoutDescriptors() throws IOException {
      Child child = Command.shell(DAEMONIZE, SECONDS).spawn();
      Await.until("the daemon", () -> asleep() == 2);
      List<InputStream> taken = takeAllDescriptors();
      child.stop();
      giveBack(taken);
      System.out.println(asleep() + " left");
    }

    /** Each level leaves a daemon, and stops another by itself. */
    private static void nest(int depth) {
      Command.of("setsid", "-f", "sleep", SECONDS)
          .stdout(Sink.discard())
          .stderr(Sink.discard())
          .run();
      Command.of("setsid", "-f", "sleep", SECONDS).leftovers(Leftovers.STOP).run();
      if (depth > 1) {
        List<String> argv = Jvm.of(Application.class).argv("NESTED", Integer.toString(depth - 1));
        Command.of(argv.get(0), argv.subList(1, argv.size())).run();
        System.out.println(asleep() + " left");
      }
      Runtime.getRuntime().halt(0);
    }

    private static void exhaustTerminals() {
      Command sleep = Command.of("sleep", SECONDS).terminal();
      List<Child> children = List.of(sleep.spawn(), sleep.spawn());
      try {
        sleep.spawn();
      } catch (StartException e) {
        System.out.println(e.reason() + " " + e.getMessage());
      }
      children.forEach(Child::stop);
      System.out.print(Command.of("echo", "again").terminal().run().stdout().plain());
    }
  }
}
