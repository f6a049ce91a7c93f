package dev.safeexec.pool;

import dev.safeexec.command.ExecException;
import dev.safeexec.fork.ForkException;
import dev.safeexec.internal.base.Times;
import dev.safeexec.internal.ipc.jvm.JvmSpec;
import dev.safeexec.internal.ipc.link.Flag;
import dev.safeexec.internal.ipc.link.Link;
import dev.safeexec.internal.supervise.MemberOutput;
import dev.safeexec.internal.supervise.jvm.JvmMember;
import org.jspecify.annotations.Nullable;

/** One of a pool's JVMs as the supervisor sees it, which includes closing its task objects. */
final class PoolWorker extends JvmMember {
  private final PoolSettings settings;

  /** Used by the slot's thread alone. */
  boolean hasDriver;

  /** Whether it has been asked to close its task objects. */
  private volatile boolean closing;

  PoolWorker(int number, int restarts, JvmSpec spec, MemberOutput output, PoolSettings settings) {
    super(number, restarts, spec, output);
    this.settings = settings;
  }

  /** Ends a worker that will get no more tasks, on its driver's thread. */
  void dismiss() {
    try {
      finish(Times.NEVER);
    } catch (InterruptedException stray) {
      // It is stopped below, which is reported.
    }
    if (alive()) {
      stopNow();
    }
    jvm().endpoint().release();
  }

  @Override
  protected void drain(long nanos) throws InterruptedException {
    if (nanos > 0) {
      finish(nanos);
    }
  }

  /** Waits for it to close its task objects, which may take as long as a task, and to exit. */
  private void finish(long nanos) throws InterruptedException {
    Link link = jvm().link();
    if (leaving() && alive()) {
      closing = true;
    }
    link.raise(Flag.FINISHED);
    long limit = Math.min(nanos, Math.max(settings.timeoutNanos(), EXIT_NANOS));
    if (link.awaitRaised(Flag.FINISHED, leaving() ? limit : EXIT_NANOS)) {
      var _ = link.awaitGone(EXIT_NANOS);
    }
  }

  /** Returns why a dead worker did not close its task objects when asked to, or null. */
  @Nullable ExecException failureToClose() {
    boolean closeable =
        settings.taskClasses().stream()
            .anyMatch(task -> AutoCloseable.class.isAssignableFrom(task.type()));
    if (!closing || !closeable || jvm().link().raised(Flag.FINISHED)) {
      return null;
    }
    return exit().failed()
        ? jvm().failure(" while closing its tasks")
        : new ForkException(
            jvm().name()
                + " ended before it had closed its tasks. If they need longer, raise taskTimeout"
                + " or the limit of close.");
  }
}
