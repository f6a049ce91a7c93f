package dev.safeexec.pool;

import dev.safeexec.command.ExecException;
import dev.safeexec.internal.base.Times;
import dev.safeexec.internal.ipc.jvm.ForkedJvm;
import dev.safeexec.internal.ipc.jvm.JvmSettings;
import dev.safeexec.internal.ipc.jvm.JvmSpec;
import dev.safeexec.internal.ipc.jvm.UserClass;
import dev.safeexec.internal.ipc.link.QueueLimits;
import dev.safeexec.internal.supervise.Listener;
import dev.safeexec.internal.supervise.Member;
import dev.safeexec.internal.supervise.RestartPolicy;
import dev.safeexec.internal.supervise.Supervisor;
import java.time.Duration;
import java.util.List;

/** A pool's workers: has them supervised, and gives each a lane once it is ready. */
final class Crew implements Listener {
  /** How long a worker with no task has to close its task objects and exit. */
  static final Duration WIND_DOWN = Duration.ofSeconds(5);

  /** A timed-out task's future waits for its worker to die. */
  private static final Duration KILL_GRACE = Duration.ofSeconds(1);

  private final Backlog backlog;
  private final Tally tally;
  private final TaskRules rules;
  private final Supervisor supervisor;

  Crew(
      List<UserClass> programs,
      JvmSettings settings,
      RestartPolicy policy,
      TaskRules rules,
      Backlog backlog,
      Tally tally) {
    this.backlog = backlog;
    this.tally = tally;
    this.rules = rules;
    // The user's limits are the backlog's. Workers are spared by the library's shutdown hook, so
    // that the application's own hooks can drain the pool.
    JvmSettings forWorkers =
        settings
            .withLimits(
                new QueueLimits(settings.limits().messageBytes(), Tickets.COUNT, Integer.MAX_VALUE))
            .withDefaults(command -> command.killGrace(KILL_GRACE).keepDuringShutdown());
    supervisor =
        new Supervisor(
            number ->
                new JvmSpec("Worker " + number + " of", WorkerEntry.class, programs, forWorkers),
            policy,
            this);
  }

  void start(int workers) {
    supervisor.scale(workers, Duration.ZERO);
  }

  @Override
  public void ready(Member member) {
    new Lane(backlog, tally, member, rules).start();
  }

  @Override
  public void exited(Member member, ForkedJvm.Exit exit) {
    backlog.rouseDead();
  }

  @Override
  public void gaveUp(int number, ExecException failure) {
    refuse(backlog.slotEmptied(failure));
  }

  @Override
  public void revived(int number) {
    backlog.slotRefilled();
  }

  /** Tries again to fill the slots that gave up, if their budgets allow. */
  void revive() {
    if (backlog.hasEmptySlots()) {
      supervisor.revive();
    }
  }

  /** Waits this long for the jobs to end, cancels the rest, and ends the workers. */
  void close(long nanos) {
    boolean drained = false;
    boolean interrupted = false;
    try {
      drained = backlog.drain(nanos);
    } catch (InterruptedException e) {
      interrupted = true;
    }
    if (!drained) {
      refuse(backlog.stop());
    }
    supervisor.close(drained ? WIND_DOWN : Duration.ZERO);
    // The workers are dead, so their lanes have only futures left to complete.
    while (!drained) {
      try {
        drained = backlog.drain(Times.NEVER);
      } catch (InterruptedException e) {
        interrupted = true;
      }
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  private void refuse(List<Job<?>> jobs) {
    for (Job<?> job : jobs) {
      if (job.decide(null, backlog.refusal())) {
        job.publish();
      }
    }
  }

  PoolStats stats() {
    List<Long> pids =
        supervisor.members().stream()
            .filter(Member::serving)
            .map(member -> member.jvm().child().pid())
            .toList();
    return tally.snapshot(pids, backlog.busy(), backlog.waiting(), supervisor.restarts());
  }
}
