package dev.safeexec.fork;

import static org.assertj.core.api.Assertions.assertThat;

import dev.safeexec.command.Command;
import dev.safeexec.testing.Jvm;
import dev.safeexec.testing.LeakChecked;
import dev.safeexec.testing.Needs;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Parents for which the usual directory cannot hold a channel. */
@LeakChecked
@Tag("one-engine")
class MeetingPlaceTest {
  static final class Parent {
    public static void main(String[] args) {
      try (var fork = Puppet.builder().start()) {
        System.out.println(Puppet.ask(fork, Puppet.Act.ECHO.of("connected")));
      }
      System.out.println(List.of(Path.of("/dev/shm").toFile().list()));
    }
  }

  @Test
  void fullDevShmIsPassedOverAndOnlyStaleLeftoversAreSwept(@TempDir Path tmp) throws Exception {
    Needs.program("unshare");
    var probe = Command.of("unshare", "--map-root-user", "--mount", "true").anyExitCode().run();
    Needs.that(probe.exitCode() == 0, "mount namespaces");
    Path stale = Files.createDirectory(tmp.resolve("safe-exec-fork-1"));
    Path recent = Files.createDirectory(tmp.resolve("safe-exec-fork-2"));
    Path foreign = Files.createDirectory(tmp.resolve("other"));
    Path link = Files.createSymbolicLink(tmp.resolve("safe-exec-fork-3"), foreign);
    for (Path old : List.of(stale, foreign)) {
      Files.createFile(old.resolve("memory"));
      Files.setLastModifiedTime(old, FileTime.from(Instant.EPOCH));
    }
    String script = "mount -t tmpfs -o size=64k none /dev/shm && exec \"$@\"";
    Jvm parent =
        Jvm.of(Parent.class)
            .options("-Djava.io.tmpdir=" + tmp)
            .under("unshare", "--map-root-user", "--mount", "sh", "-c", script, "sh");

    assertThat(parent.run()).containsExactly("connected", "[]");
    try (var left = Files.list(tmp)) {
      assertThat(left).containsExactlyInAnyOrder(recent, foreign, link);
    }
    assertThat(foreign.resolve("memory")).exists();
  }

  static final class OnAMac {
    public static void main(String[] args) {
      Puppet.builder().start().close(); // The JDK reads the name too, once.
      System.setProperty("os.name", "Mac OS X");
      var builder =
          Puppet.builder()
              .command(java -> {
                System.out.println(java.argv().get(1));
                return java;
              });
      try (var fork = builder.start()) {
        System.out.println(Puppet.ask(fork, Puppet.Act.ECHO.of("connected")));
      }
    }
  }

  @Test
  void withoutDevShmATemporaryDirectoryTooLongForASocketIsPassedOver(@TempDir Path tmp)
      throws Exception {
    Path deep = Files.createDirectory(tmp.resolve("long name ".repeat(10)));
    List<String> lines = Jvm.of(OnAMac.class).options("-Djava.io.tmpdir=" + deep).run();
    assertThat(lines.get(0)).startsWith("@/tmp/safe-exec-fork-");
    assertThat(lines.get(1)).isEqualTo("connected");
    assertThat(deep).isEmptyDirectory();
  }
}
