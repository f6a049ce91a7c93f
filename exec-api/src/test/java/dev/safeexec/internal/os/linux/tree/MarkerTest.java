package dev.safeexec.internal.os.linux.tree;

import static org.assertj.core.api.Assertions.assertThat;

import dev.safeexec.Exec;
import dev.safeexec.testing.Background;
import dev.safeexec.testing.LeakChecked;
import dev.safeexec.testing.Processes;
import dev.safeexec.testing.Sleepers;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.concurrent.Executors;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The moments of a launch that a test cannot hit through the public API. */
@LeakChecked
@Tag("one-engine")
class MarkerTest {
  private final ProcessTable table = new ProcessTable();
  private final Marker marker = table.marker();
  private final TreeRoot root = new TreeRoot(true);

  private static Process start(String... argv) {
    try {
      return new ProcessBuilder(argv).start();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @AfterEach
  void forgetTheRoot() {
    table.remove(root);
  }

  @Test
  void aDaemonFromBeforeTheMarkWasFixedIsFoundAndAnotherThreadsIsNot(Sleepers sleepers)
      throws Exception {
    var stranger = new Sleepers();
    table.add(root);
    var otherThread = Executors.newSingleThreadExecutor();
    otherThread.submit(() -> {}).get();
    long mark = marker.next();
    marker.open(mark);
    Process child;
    try {
      otherThread.submit(() -> start("setsid", "-f", "sleep", stranger.seconds())).get().waitFor();
      child = start("setsid", "-f", "sleep", sleepers.seconds());
    } finally {
      marker.finish(mark, 0);
      otherThread.shutdown();
    }
    child.waitFor();
    root.started((int) child.pid(), mark);
    root.reaped();
    try {
      sleepers.awaitAsleep(1);
      stranger.awaitAsleep(1);
      assertThat(Processes.read(stranger.alive().get(0), "limits")).contains(" " + mark + " ");

      MarkedTree tree = table.tree(root, false);
      assertThat(tree.scan(System.nanoTime())).isEqualTo(sleepers.alive());
      tree.killAll();
    } finally {
      stranger.kill();
    }
  }

  @Test
  void aLaunchThatIsStuckAfterItsForkHoldsUpNoOther(Sleepers sleepers) throws Exception {
    String before = Processes.read(ProcessHandle.current().pid(), "limits");
    long mark = marker.next();
    marker.open(mark);
    Process stuck = start("sleep", sleepers.seconds());
    try {
      String limits =
          Background.supply(() -> Exec.file("cat", "/proc/self/limits").stdout().text()).get();
      assertThat(limits).isNotEqualTo(before).doesNotContain(" " + mark + " ");
    } finally {
      marker.finish(mark, 0);
      stuck.destroyForcibly().waitFor();
    }
    assertThat(Processes.read(ProcessHandle.current().pid(), "limits")).isEqualTo(before);
  }
}
