package dev.safeexec.internal.run;

import static dev.safeexec.internal.base.Times.NEVER;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.safeexec.internal.base.Alarm;
import dev.safeexec.internal.base.Shortages;
import dev.safeexec.internal.os.Engine;
import dev.safeexec.internal.os.LaunchException;
import dev.safeexec.internal.os.OsProcess;
import dev.safeexec.internal.os.ProcessSpec;
import dev.safeexec.internal.os.TerminalSize;
import dev.safeexec.internal.run.io.InputPipe;
import dev.safeexec.internal.run.outcome.Failure;
import dev.safeexec.internal.run.outcome.Outcome;
import dev.safeexec.internal.run.outcome.RunFailure;
import dev.safeexec.internal.run.settings.Mode;
import dev.safeexec.internal.run.settings.StageSettings;
import dev.safeexec.internal.run.stop.ShutdownHook;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * A started command or pipeline. It is thread-safe. An interrupt of a thread that waits here stops
 * the run and keeps the flag, unless a method says otherwise.
 */
public final class Run implements ShutdownHook.Stoppable {
  private final RunPlan plan;
  private final long[] pids;
  private final RunDriver driver;
  private final RunStreams streams;

  /** How many threads are waiting for the end. */
  private final AtomicInteger waiters = new AtomicInteger();

  /** Lets an alarm be made before the processes are, so that they never exist without one. */
  private static final class AlarmTask implements Runnable {
    volatile @Nullable Runnable target;

    @Override
    public void run() {
      Runnable task = target;
      if (task != null) {
        task.run();
      }
    }
  }

  private Run(RunPlan plan, List<OsProcess> processes, long launchedAt, Alarm alarm) {
    this.plan = plan;
    pids = new long[processes.size()];
    for (int i = 0; i < pids.length; i++) {
      pids[i] = processes.get(i).pid();
    }
    driver = new RunDriver(plan, processes, launchedAt, alarm, this);
    streams = new RunStreams(this, driver);
  }

  /** Starts the processes. Once they exist it cannot fail, since somebody must own them. */
  public static Run start(RunPlan plan, List<ProcessSpec> specs) throws LaunchException {
    AlarmTask task = new AlarmTask();
    Alarm alarm = plan.clock().newAlarm(task);
    List<OsProcess> processes = null;
    long launchedAt = plan.clock().nanoTime();
    try {
      Engine engine = plan.engine();
      processes = plan.mode() == Mode.RUN ? engine.start(specs) : engine.startUnattended(specs);
    } finally {
      if (processes == null) {
        alarm.close();
      }
    }
    Run run = null;
    while (run == null) {
      try {
        run = new Run(plan, processes, launchedAt, alarm);
      } catch (OutOfMemoryError shortage) {
        Shortages.pause();
      }
    }
    task.target = run.driver;
    run.begin();
    return run;
  }

  private void begin() {
    driver.lock.lock();
    try {
      InputPipe stdin = driver.state.pipeline.stdin;
      ByteBuffer preset = plan.preset();
      try {
        if (stdin != null && preset != null) {
          stdin.send(preset, true);
        }
        driver.state.copiers.start(streams, driver.state.pipeline);
      } catch (OutOfMemoryError shortage) {
        driver.stopSoon(Failure.CALLER_FAILED);
        driver.state.fail(Failure.io(Failure.WHOLE, "starting a thread", shortage));
      }
      driver.advance();
    } finally {
      driver.lock.unlock();
    }
  }

  /** Returns its three streams. */
  public RunStreams streams() {
    return streams;
  }

  /** Returns the settings of a stage. */
  public StageSettings settings(int stage) {
    return plan.stages().get(stage).settings();
  }

  public int stageCount() {
    return pids.length;
  }

  public long pid(int stage) {
    return pids[stage];
  }

  @Override
  public @Nullable Outcome outcome() {
    return driver.outcome();
  }

  /** Returns the nanoseconds since it began. */
  @SuppressWarnings("GuardedBy") // The time depends on final fields only.
  public long now() {
    return driver.state.now();
  }

  /** Runs a task once the run has ended, on a thread that may run the caller's code. */
  public void whenEnded(Runnable task) {
    driver.lock.lock();
    try {
      if (driver.follow(task)) {
        return;
      }
    } finally {
      driver.lock.unlock();
    }
    task.run();
  }

  /** Returns the outcome so far, having looked for exits that nobody has reported yet. */
  public Outcome snapshot() {
    driver.lock.lock();
    try {
      isAlive();
      Outcome outcome = driver.state.outcome();
      return outcome != null ? outcome : driver.state.snapshot();
    } finally {
      driver.lock.unlock();
    }
  }

  /** Tells whether any stage is still running. */
  @CanIgnoreReturnValue
  public boolean isAlive() {
    driver.lock.lock();
    try {
      boolean alive = !driver.state.pipeline.collectExits();
      driver.advance();
      return alive;
    } finally {
      driver.lock.unlock();
    }
  }

  /** Signals each stage that is still running. */
  public void signal(String name) throws IOException {
    driver.lock.lock();
    try {
      driver.state.pipeline.signal(name);
    } finally {
      driver.lock.unlock();
    }
  }

  /** Changes the size of its terminal, unless it has ended. */
  public void resize(TerminalSize size) throws IOException {
    driver.lock.lock();
    try {
      if (!driver.state.pipeline.allExited()) {
        driver.state.pipeline.last().process.resize(size);
      }
    } finally {
      driver.lock.unlock();
    }
  }

  @Override
  public void requestStop(Failure why) {
    request(why, false);
  }

  /** Has it stopped, for a caller who is about to throw and leave no handle. It needs no memory. */
  public void abandon() {
    driver.stopSoon(Failure.CALLER_FAILED);
  }

  /** Begins to kill the whole tree, with no grace, and does not wait. */
  public void requestKill() {
    request(Failure.ON_REQUEST, true);
  }

  private void request(Failure why, boolean force) {
    driver.lock.lock();
    try {
      driver.state.requestStop(why, force);
      driver.handOver();
    } catch (OutOfMemoryError shortage) {
      driver.stopSoon(why);
    } finally {
      driver.lock.unlock();
    }
  }

  /**
   * Stops waiting for pipes that leftovers hold after the exit, and leaves those processes alone.
   */
  public void giveUpOnPipes() {
    driver.lock.lock();
    try {
      isAlive();
      driver.state.giveUpOnPipes();
      driver.advance();
    } finally {
      driver.lock.unlock();
    }
  }

  /** Stops the run for that reason, and waits for its end even if interrupted. */
  @Override
  @CanIgnoreReturnValue
  public Outcome stop(Failure why) {
    driver.lock.lock();
    try {
      if (outcome() == null) {
        driver.state.closingOnThisThread();
        request(why, false);
        driver.yieldLeases();
      }
      Outcome outcome;
      while ((outcome = outcome()) == null) {
        driver.changed.awaitUninterruptibly();
      }
      return outcome;
    } finally {
      driver.lock.unlock();
    }
  }

  /** Stops the run, and returns the exception for a failure that counts even if it had ended. */
  public RunFailure fail(Failure why) {
    return new RunFailure(stop(why).failedBy(why));
  }

  /**
   * Waits for the end, whether good or bad.
   *
   * @throws RunFailure if waiting on would be a deadlock
   */
  public Outcome awaitEnd() throws RunFailure {
    return Objects.requireNonNull(awaitEnd(NEVER, false));
  }

  /**
   * Waits for the end, and returns null if a moment comes first.
   *
   * @param closing whether unread output is dropped rather than waited for
   */
  @CanIgnoreReturnValue
  public @Nullable Outcome awaitEnd(long until, boolean closing) throws RunFailure {
    waiters.incrementAndGet();
    driver.lock.lock();
    try {
      if (closing) {
        driver.state.closingOnThisThread();
        driver.advance();
      }
      driver.attend();
      long since = now();
      while (outcome() == null && now() < until) {
        if (Thread.currentThread().isInterrupted()) {
          return stop(Failure.INTERRUPTED);
        }
        driver.pause(since, until);
      }
      return outcome();
    } catch (RuntimeException | Error e) {
      // The caller of run() has no handle by which to stop it.
      if (plan.mode() == Mode.RUN) {
        abandon();
      }
      throw e;
    } finally {
      driver.lock.unlock();
      waiters.decrementAndGet();
    }
  }

  /** Waits for the stages to exit, and returns whether they have. An interrupt stops nothing. */
  @CanIgnoreReturnValue
  public boolean awaitExit(long until) throws InterruptedException {
    waiters.incrementAndGet();
    driver.lock.lock();
    try {
      driver.yieldLeases();
      while (isAlive() && now() < until) {
        var _ = driver.changed.awaitNanos(until - now());
      }
      return driver.state.pipeline.allExited();
    } finally {
      driver.lock.unlock();
      waiters.decrementAndGet();
    }
  }

  /** Counts a thread that begins or ends a wait for this run by some other means. */
  public void countOutsideWaiter(int change) {
    waiters.addAndGet(change);
  }

  @Override
  public boolean isAwaited() {
    return plan.mode() != Mode.SPAWN || waiters.get() > 0 || streams.areInUse();
  }

  /** Stops the run and throws if the current thread has been interrupted. */
  void failIfInterrupted() throws RunFailure {
    if (Thread.currentThread().isInterrupted() && outcome() == null) {
      throw fail(Failure.INTERRUPTED);
    }
  }
}
