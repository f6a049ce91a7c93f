package dev.safeexec.soak;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.safeexec.command.Command;
import dev.safeexec.command.StartException;
import dev.safeexec.testing.Await;
import dev.safeexec.testing.Jvm;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The JDK starts a child before the thread that waits for it, and throws if it gets none. */
@Tag("one-engine")
class LostChildTest {
  @Test
  void aStartThatFailsForWantOfAThreadLeavesNoProgramRunning() throws Exception {
    Jvm jvm = Jvm.of(Starter.class).options("-Xlog:disable", "-Dsafeexec.engine=portable");
    assumeTrue(Shortage.limit(jvm), "only root can limit the threads of a fresh user");
    assertThat(jvm.run()).containsExactly("a child was lost, and none runs");
  }

  static final class Starter {
    /** Frees one thread after another, so that each step of a start fails in turn. */
    public static void main(String[] args) throws Exception {
      Command sleep = Command.of("sleep", "600");
      List<CountDownLatch> hogs = new ArrayList<>();
      try {
        while (true) {
          CountDownLatch freed = new CountDownLatch(1);
          Thread.ofPlatform().daemon().start(() -> Shortage.awaitQuietly(freed));
          hogs.add(freed);
        }
      } catch (OutOfMemoryError limitReached) {
        // That is the aim.
      }
      while (ProcessHandle.current().children().findAny().isEmpty()) {
        hogs.removeLast().countDown();
        LockSupport.parkNanos(50_000_000);
        try {
          sleep.spawn().close();
          throw new AssertionError("it started before any child was lost");
        } catch (StartException expected) {
          // Not enough threads yet.
        }
      }
      hogs.forEach(CountDownLatch::countDown);
      try {
        // A zombie has no command.
        Await.until(
            "the lost child's death",
            () -> ProcessHandle.current().children().allMatch(c -> c.info().command().isEmpty()));
        System.out.println("a child was lost, and none runs");
      } finally {
        ProcessHandle.current().children().forEach(ProcessHandle::destroyForcibly);
      }
    }
  }
}
