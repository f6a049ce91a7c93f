package dev.safeexec.pool;

import dev.safeexec.internal.base.Alarm;
import dev.safeexec.internal.base.Times;
import dev.safeexec.internal.supervise.Supervisor;

/**
 * Keeps an elastic pool between its two sizes: adds workers while tasks wait, and dismisses idle
 * ones. It works on the timer thread, so a submitter never waits for it. Thread-safe.
 */
final class PoolSizer implements AutoCloseable {
  /** A JVM takes so long to start that a shorter wait is no reason for one. */
  private static final long PATIENCE_NANOS = 10 * Times.MILLISECOND;

  private final PoolSettings settings;
  private final TaskQueue queue;
  private final Supervisor<PoolWorker> supervisor;
  private final Alarm alarm;

  PoolSizer(PoolSettings settings, TaskQueue queue, Supervisor<PoolWorker> supervisor) {
    this.settings = settings;
    this.queue = queue;
    this.supervisor = supervisor;
    this.alarm = settings.clock().newAlarm(this::review);
  }

  /** Hears that tasks have begun to wait, or that a worker has come or gone. */
  void reviewSoon() {
    alarm.ringWithin(PATIENCE_NANOS);
  }

  private void review() {
    int slots = supervisor.numbers().size();
    int wanted = queue.unassigned();
    // Workers that are on their way will each take a task. If one gave up, more would fail too.
    if (wanted > 0 && slots < settings.maxWorkers() && !supervisor.anyGaveUp()) {
      int coming = slots - queue.serving();
      for (int i = 0; i < Math.min(wanted - coming, settings.maxWorkers() - slots); i++) {
        supervisor.addSlot();
      }
      reviewSoon();
    }
    long next = queue.dismissIdle(settings.idleNanos(), settings.minWorkers());
    if (next != Times.NEVER) {
      alarm.ringWithin(next);
    }
  }

  @Override
  public void close() {
    alarm.close();
  }
}
