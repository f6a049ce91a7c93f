package dev.safeexec.internal.os.unix;

import static org.assertj.core.api.Assertions.assertThat;

import dev.safeexec.testing.Await;
import dev.safeexec.testing.LeakChecked;
import dev.safeexec.testing.Needs;
import dev.safeexec.testing.Sleepers;
import java.util.HashMap;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The way in which macOS finds a tree, on whatever {@code ps} this machine has. */
@LeakChecked
@Tag("one-engine")
class PsViewTest {
  @Test
  void findsLinkedDescendantsOrphansAndDaemons(Sleepers sleepers) throws Exception {
    Needs.program("ps");
    String script = "(sleep $0 &); setsid -f sleep $0; sleep $0 & wait";
    var builder = new ProcessBuilder("sh", "-c", script, sleepers.seconds());
    String mark = RunMark.addTo(builder.environment());
    Process root = builder.start();
    try {
      sleepers.awaitAsleep(3);
      Await.until("the end of the subshell", () -> sleepers.alive().size() == 4);
      Needs.that(
          sleepers.alive().stream().filter(pid -> ProcStat.read(pid).parent() == 1).count() == 2,
          "process 1 to adopt orphans");
      assertThat(members(root, mark, false))
          .startsWith(root.pid())
          .containsExactlyInAnyOrderElementsOf(sleepers.alive());
      assertThat(members(root, mark, true))
          .hasSize(3)
          .allMatch(pid -> ProcStat.read(pid).session() != pid);
      assertThat(members(root, "another", false)).hasSize(2);
    } finally {
      sleepers.kill();
    }
  }

  private static List<Long> members(Process root, String mark, boolean sparingDaemons) {
    var members = new TreeMembers(new PsView(), sparingDaemons);
    members.addRoot(root, mark);
    members.look(System.nanoTime(), true);
    assertThat(members.blindSpot()).isNull();
    return members.visible().stream().map(ProcessHandle::pid).toList();
  }

  @Test
  void aRunInsideARunCarriesBothMarks() {
    var environment = new HashMap<String, String>();
    String outer = RunMark.addTo(environment);
    String inner = RunMark.addTo(environment);
    String variable = RunMark.VARIABLE + "=1-a-1," + environment.get(RunMark.VARIABLE);
    assertThat(RunMark.findIn("A=b\0" + variable + "\0C=d\0")).containsExactly(outer, inner);
    assertThat(RunMark.findIn("sleep 5 " + variable + " C=d")).containsExactly(outer, inner);
    assertThat(RunMark.findIn("A=b")).isEmpty();
  }
}
