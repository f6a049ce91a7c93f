package dev.safeexec.internal.os.unix;

import static org.assertj.core.api.Assertions.assertThat;

import dev.safeexec.command.Command;
import dev.safeexec.testing.Await;
import dev.safeexec.testing.LeakChecked;
import dev.safeexec.testing.Needs;
import dev.safeexec.testing.Processes;
import dev.safeexec.testing.Sleepers;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@LeakChecked
@Tag("one-engine")
class DescendantsTest {
  private static final String THREE_DEEP = "(sleep $1 & wait) & wait";

  /** Sends the signals, or none if it is unable, and notes what it was asked. */
  private static final class Recorder implements Suspender {
    final List<List<ProcessHandle>> suspended = new ArrayList<>();
    final List<ProcessHandle> resumed = new ArrayList<>();
    boolean able = true;

    @Override
    public boolean suspend(List<ProcessHandle> processes) {
      suspended.add(processes);
      send("-STOP", processes);
      return able;
    }

    @Override
    public void resume(List<ProcessHandle> processes) {
      resumed.addAll(processes);
      send("-CONT", processes);
    }

    @Override
    public boolean signal(String name, long pid) {
      throw new AssertionError("No process is hidden here.");
    }

    private void send(String signal, List<ProcessHandle> processes) {
      if (able) {
        processes.forEach(
            p -> Command.of("kill", signal, Long.toString(p.pid())).anyExitCode().run());
      }
    }
  }

  private final Recorder recorder = new Recorder();

  private Process process;

  private ProcessHandle start(String script, Sleepers sleepers) throws IOException {
    Needs.program("kill");
    process = new ProcessBuilder(List.of("sh", "-s", sleepers.seconds())).start();
    try (var stdin = process.outputWriter()) {
      stdin.write(script + "\n");
    }
    sleepers.awaitAsleep(1);
    return process.toHandle();
  }

  @Test
  void parentsAreSuspendedFirstAndResumedLast(Sleepers sleepers) throws IOException {
    ProcessHandle root = start(THREE_DEEP, sleepers);
    ProcessHandle child = root.children().findAny().orElseThrow();
    ProcessHandle grandchild = child.children().findAny().orElseThrow();
    Await.until("the wait", () -> Processes.state(child.pid()) == 'S');
    Await.until("the wait", () -> Processes.state(root.pid()) == 'S');

    assertThat(new Descendants(process, null, false, recorder).terminate()).isTrue();
    assertThat(recorder.suspended)
        .containsExactly(List.of(root), List.of(child), List.of(grandchild));
    assertThat(recorder.resumed).containsExactly(grandchild, child, root);
    sleepers.awaitGone();
  }

  @Test
  void aSystemWithNeitherSuspensionNorChildListsStillEndsTheTree(Sleepers sleepers)
      throws IOException {
    recorder.able = false;
    ProcessHandle root = start(THREE_DEEP, sleepers);
    var members = new TreeMembers(new HandleView(), false);
    members.addRoot(process, null);
    var tree = new Descendants(members, recorder);
    assertThat(tree.scan(System.nanoTime())).hasSize(3).startsWith(root.pid());
    tree.kill();
    assertThat(recorder.suspended).containsExactly(List.of(root));
    sleepers.awaitGone();
  }

  @Test
  void sigtermWaitsWhileItIsBlockedButNotForASleeper(Sleepers sleepers) throws IOException {
    ProcessHandle root = start("exec env --block-signal=TERM sleep $1", sleepers);
    var tree = new Descendants(process, null, false, recorder);
    assertThat(tree.terminate()).isFalse();
    assertThat(Processes.read(root.pid(), "status")).contains("ShdPnd:\t0000000000000000");

    Await.until("the sleep", () -> Processes.state(root.pid()) == 'S');
    assertThat(tree.terminate()).isTrue();
    assertThat(Processes.read(root.pid(), "status")).contains("ShdPnd:\t0000000000004000");
    tree.kill();
    sleepers.awaitGone();
  }
}
