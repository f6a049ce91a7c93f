package dev.safeexec.internal.os.linux;

import static dev.safeexec.command.Command.shell;
import static org.assertj.core.api.Assertions.assertThat;

import dev.safeexec.command.Child;
import dev.safeexec.command.Command;
import dev.safeexec.command.Leftovers;
import dev.safeexec.command.Signal;
import dev.safeexec.command.Sink;
import dev.safeexec.command.Source;
import dev.safeexec.testing.Await;
import dev.safeexec.testing.LeakChecked;
import dev.safeexec.testing.Needs;
import dev.safeexec.testing.Processes;
import dev.safeexec.testing.Sandboxes;
import dev.safeexec.testing.Sleepers;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A stop reaches a descendant however it left, and nobody else. */
@LeakChecked
@Tag("one-engine")
class DaemonsTest {
  private static final int STOPS = Integer.getInteger("safeexec.soak.stops", 100);
  private static final int STRANGERS = STOPS / 10;
  private static final Duration LONG = Duration.ofSeconds(100);

  /** A new session, a double fork, no environment and no descriptor of ours. */
  private static final String DAEMONIZE = "setsid -f env -i sleep $1 <&- >&- 2>&-";

  private static Command daemonizing(Sleepers sleepers) {
    return shell(DAEMONIZE + "; exec sleep $1", sleepers.seconds()).killGrace(LONG);
  }

  /** With no pipe to wait for, the stop follows the exit at once. */
  private static void runAndStopLeftovers(Command command) {
    command.stdout(Sink.discard()).stderr(Sink.discard()).leftovers(Leftovers.STOP).run();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aDaemonIsEnded(boolean interactive, Sleepers sleepers) {
    Command command = daemonizing(sleepers).stdout(Sink.discard()).stderr(Sink.discard());
    Child child = (interactive ? command.interactive().stdin(Source.text("")) : command).spawn();
    sleepers.awaitAsleep(2);
    child.stop();
    sleepers.assertGone();
  }

  @Test
  void aDaemonIsFoundAfterTheChildHasExited(Sleepers sleepers) {
    runAndStopLeftovers(Command.of("setsid", "-f", "sleep", sleepers.seconds()));
    sleepers.assertGone();
  }

  @Test
  void aDaemonThatChangedItsUserIsEnded(Sleepers sleepers) {
    Needs.that(Sandboxes.isRoot(), "root");
    String asNobody = "setpriv --reuid=65534 --regid=65534 --clear-groups ";
    Child child = shell(asNobody + DAEMONIZE + "; exec sleep $1", sleepers.seconds()).spawn();
    sleepers.awaitAsleep(2);
    child.stop();
    sleepers.assertGone();
  }

  @Test
  void aDeafDescendantThatLostTheMarkIsFollowedAfterItsParentHasGone(Sleepers sleepers) {
    String unmarked = "prlimit --locks=9 --rttime=9000000 --rss=9000000 setsid sleep $1";
    Child child =
        shell("(trap '' TERM; exec " + unmarked + ") & wait", sleepers.seconds())
            .killGrace(Duration.ofMillis(100))
            .spawn();
    sleepers.awaitAsleep(1);
    child.stop();
    sleepers.assertGone();
  }

  @Test
  void aProcessThatKeepsHandingOverToANewSessionIsEnded(Sleepers sleepers) {
    String hop = "[ $2 -lt 3000 ] && exec setsid -f sh -c \"$0\" \"$0\" $1 $(($2 + 1)); sleep $1";
    for (int i = 0; i < 3; i++) {
      runAndStopLeftovers(Command.of("sh", "-c", hop, hop, sleepers.seconds(), "0"));
    }
    Await.elapse(Duration.ofMillis(50));
    sleepers.assertGone();
  }

  @Test
  void whatAHandlerStartsToCleanUpGetsTheGrace(Sleepers sleepers, @TempDir Path dir) {
    String cleanUp = "setsid -f sh -c 'sleep 0.1; echo >saved'; exit";
    Child child =
        shell("trap \"$2\" TERM; sleep $1 & wait", sleepers.seconds(), cleanUp)
            .directory(dir)
            .killGrace(LONG)
            .spawn();
    sleepers.awaitAsleep(1);
    child.stop();
    assertThat(dir.resolve("saved")).exists();
  }

  @Test
  void tstpPausesAChildThatHasNoShellToContinueIt(Sleepers sleepers) {
    Child child = Command.of("sleep", sleepers.seconds()).spawn();
    child.signal(Signal.TSTP);
    Await.until("the pause", () -> Processes.state(child.pid()) == 'T');
    child.signal(Signal.CONT);
    Await.until("its end", () -> Processes.state(child.pid()) != 'T');
    child.stop();
  }

  /** The strangers are daemons too, and are started while the launches go on. */
  @Test
  @Timeout(900)
  void childrenThatDaemonizeAtOnceLeaveNothingAndStrangersAreSpared() throws Exception {
    var ours = new Sleepers();
    var strangers = new Sleepers();
    var threads = Executors.newFixedThreadPool(3);
    String longLived = "9" + strangers.seconds();
    try (Child neighbour = shell(DAEMONIZE + "; exec sleep $1", longLived).spawn()) {
      List<Future<?>> work = new ArrayList<>();
      work.add(threads.submit(() -> startStrangers(longLived)));
      work.add(threads.submit(() -> startAndStop(ours, 1)));
      work.add(threads.submit(() -> startAndStop(ours, 2)));
      for (Future<?> each : work) {
        each.get();
      }
      ours.assertGone();
      strangers.awaitAsleep(STRANGERS + 2);
      assertThat(strangers.alive()).allMatch(pid -> Processes.state(pid) != 'T');
      neighbour.stop();
      assertThat(strangers.asleep()).isEqualTo(STRANGERS);
    } finally {
      threads.shutdown();
      ours.kill();
      strangers.kill();
    }
  }

  private static int startStrangers(String seconds) throws Exception {
    int failures = 0;
    for (int i = 0; i < STRANGERS; i++) {
      failures += new ProcessBuilder("sh", "-c", DAEMONIZE, "sh", seconds).start().waitFor();
    }
    return failures;
  }

  private static void startAndStop(Sleepers sleepers, long seed) {
    var random = new Random(seed);
    Command atOnce = Command.of("setsid", "-f", "sleep", "9" + sleepers.seconds());
    for (int i = 0; i < STOPS / 2; i++) {
      if (random.nextBoolean()) {
        runAndStopLeftovers(atOnce);
      } else {
        Child child = shell(DAEMONIZE + "; exec sleep $1", "9" + sleepers.seconds()).spawn();
        LockSupport.parkNanos(random.nextInt(4_000_000));
        child.stop();
      }
    }
  }
}
