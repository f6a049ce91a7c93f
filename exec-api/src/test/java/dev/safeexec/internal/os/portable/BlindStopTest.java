package dev.safeexec.internal.os.portable;

import static dev.safeexec.internal.os.Redirect.Simple.NULL_DEVICE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.safeexec.internal.os.OsProcess;
import dev.safeexec.internal.os.OsString;
import dev.safeexec.internal.os.ProcessSpec;
import dev.safeexec.internal.os.ProcessTree;
import dev.safeexec.testing.Await;
import dev.safeexec.testing.Jvm;
import dev.safeexec.testing.LeakChecked;
import dev.safeexec.testing.Needs;
import dev.safeexec.testing.Sleepers;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A tree that cannot be looked at is never taken for dead. */
@LeakChecked
@Tag("one-engine")
class BlindStopTest {
  private static OsProcess start(String... argv) throws Exception {
    List<OsString> words = Stream.of(argv).map(OsString::of).toList();
    var spec =
        ProcessSpec.plain(Path.of(argv[0]), words, List.of(NULL_DEVICE, NULL_DEVICE, NULL_DEVICE));
    return new PortableEngine("under test").start(List.of(spec)).get(0);
  }

  private static void end(OsProcess process, ProcessTree tree) {
    Await.until(
        "the end of the tree",
        () -> {
          boolean empty = tree.scan(System.nanoTime()).isEmpty();
          tree.kill();
          return empty && process.exit() != null;
        });
  }

  @Test
  void theReserveOfDescriptorsEndsATreeAndWithoutItTheTreeSaysThatItIsBlind(Sleepers sleepers)
      throws Exception {
    List<String> output =
        Jvm.of(Starved.class)
            .under("sh", "-c", "ulimit -n 256; exec \"$@\"", "sh")
            .run(sleepers.seconds());
    assertThat(output).hasSize(3).startsWith("null").endsWith("null");
    assertThat(output.get(1)).startsWith("1 its processes could not be looked up");
    sleepers.assertGone();
  }

  static final class Starved {
    private static final List<InputStream> hoard = new ArrayList<>();

    public static void main(String[] args) throws Exception {
      String script = "sleep $0 & sleep $0";
      // These classes may lie in a directory, where loading one takes a descriptor.
      OsProcess rehearsal = start("/bin/sh", "-c", script, args[0]);
      end(rehearsal, rehearsal.tree(false));
      OsProcess first = start("/bin/sh", "-c", script, args[0]);
      OsProcess second = start("/bin/sh", "-c", script, args[0]);
      Await.until("both trees", () -> ProcessHandle.current().descendants().count() >= 4);

      takeEveryDescriptor();
      ProcessTree tree = first.tree(false);
      end(first, tree);
      System.out.println(tree.blindSpot());

      takeEveryDescriptor();
      tree = second.tree(false);
      System.out.println(tree.scan(System.nanoTime()).size() + " " + tree.blindSpot());
      for (InputStream held : hoard) {
        held.close();
      }
      end(second, tree);
      System.out.println(tree.blindSpot());
    }

    private static void takeEveryDescriptor() {
      try {
        while (true) {
          hoard.add(new FileInputStream("/dev/zero"));
        }
      } catch (IOException exhausted) {
        // As intended.
      }
    }
  }

  @Test
  void aChildThatProcHidesIsStillKilledAndTheTreeSaysWhatItCannotSee(@TempDir Path dir)
      throws Exception {
    String hide = "mount -t proc -o hidepid=2,gid=1 proc /proc";
    List<String> namespace = List.of("unshare", "--mount", "--pid", "--fork", "sh", "-c");
    Needs.program("setpriv");
    Needs.program("unshare");
    var probe = new ProcessBuilder(Stream.concat(namespace.stream(), Stream.of(hide)).toList());
    assumeTrue(probe.start().waitFor() == 0, "This test needs the right to mount /proc");

    // Without these capabilities root cannot see into a program that runs as another group.
    Path ready = dir.resolve("ready");
    Jvm jvm =
        Jvm.of(Hidden.class)
            .under(namespace.toArray(String[]::new))
            .under(hide + " && setpriv --bounding-set=-sys_ptrace \"$@\"; exit $?", "sh");
    assertThat(jvm.run(ready.toString()))
        .satisfiesExactly(
            seen -> assertThat(seen).isEqualTo("true"),
            blindSpot -> assertThat(blindSpot).contains("hidepid"),
            exit -> assertThat(exit).isEqualTo("137"));
  }

  static final class Hidden {
    public static void main(String[] args) throws Exception {
      String script = "exec setpriv --regid=2 --clear-groups sh -c ': >\"$0\"; exec sleep 100' $0";
      OsProcess process = start("/bin/sh", "-c", script, args[0]);
      Await.until("the child", () -> Files.exists(Path.of(args[0])));
      ProcessTree tree = process.tree(false);
      System.out.println(tree.scan(System.nanoTime()).equals(List.of(process.pid())));
      end(process, tree);
      System.out.println(tree.blindSpot());
      System.out.println(process.exit().code());
    }
  }
}
