package dev.safeexec.service;

import static dev.safeexec.internal.base.Times.MILLISECOND;
import static java.util.Objects.requireNonNull;

import dev.safeexec.command.Child;
import dev.safeexec.command.Command;
import dev.safeexec.command.ExecException;
import dev.safeexec.command.ExecIoException;
import dev.safeexec.command.ExitException;
import dev.safeexec.command.Result;
import dev.safeexec.command.RunException;
import dev.safeexec.command.Sink;
import dev.safeexec.internal.base.MessageText;
import dev.safeexec.internal.base.Times;
import dev.safeexec.internal.command.CommandInternals;
import dev.safeexec.internal.command.ExitText;
import dev.safeexec.internal.supervise.Member;
import dev.safeexec.internal.supervise.MemberOutput;
import dev.safeexec.internal.supervise.ResourceProbe;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One launch of a service's program, as the supervisor sees it.
 *
 * <p>The slot's thread does all its waiting on the child. That shows it an exit at once, and at the
 * JVM's shutdown it keeps the program running for the application's own hooks.
 */
final class ServiceProcess extends Member {
  static final int FAILED_CHECKS = 3;

  private static final long POLL_NANOS = 5 * MILLISECOND;
  private static final long SLOWEST_POLL_NANOS = 100 * MILLISECOND;
  private static final int TAIL_BYTES = 16 << 10;
  private static final int KILLED = 128 + 9;

  private final ServiceSettings settings;
  private final Readiness readiness;
  private final @Nullable BackgroundCheck liveness;
  private final long launchedAt;
  private final Child child;

  // All used by the slot's thread alone.
  private @Nullable Result result;
  private @Nullable RunException runFailure;
  private boolean wasReady;
  private boolean endedByShutdown;

  /** Why it is being stopped although nobody asked, as the rest of a sentence. */
  private @Nullable String unfit;

  private @Nullable Throwable unfitCause;

  ServiceProcess(int restarts, ServiceSettings settings, MemberOutput output) {
    super(1, restarts);
    this.settings = settings;
    this.readiness = new Readiness(settings);
    var check = settings.livenessCheck();
    this.liveness = check == null ? null : new BackgroundCheck(check);
    this.launchedAt = settings.clock().nanoTime();
    Command command = CommandInternals.asWorker(output.redirect(settings.command()));
    command = command.stdout(watched(command.stdout()));
    if (!command.mergesStderr() && !command.hasTerminal()) {
      command = command.stderr(watched(command.stderr()));
    }
    this.child = command.spawn();
  }

  private Sink watched(Optional<Sink> sink) {
    Sink callers = sink.orElse(Sink.discard());
    return Sink.tee(
        callers,
        Sink.excerpt(0, TAIL_BYTES),
        readiness.watcherAfter(callers, settings.command().charset()));
  }

  @Override
  public long pid() {
    return child.pid();
  }

  @Override
  public boolean alive() {
    return child.isAlive();
  }

  @Override
  protected void awaitReady() {
    try {
      while (!readiness.met() && unfit == null) {
        long waited = settings.clock().nanoTime() - launchedAt;
        if (waited >= settings.startNanos()) {
          unfitCause = readiness.thrown();
          unfit =
              "was not ready within %s and was stopped: %s. Raise startTimeout if it needs longer."
                  .formatted(MessageText.time(settings.startNanos()), readiness.problem());
        } else if (endsWithin(Math.min(POLL_NANOS + waited / 20, SLOWEST_POLL_NANOS))) {
          break;
        }
      }
      wasReady = unfit == null && !endsWithin(0);
    } catch (InterruptedException e) {
      throw new ServiceException(name() + " was stopped before it was ready.", e);
    }
    if (!wasReady) {
      stop();
      throw causeOfDeath();
    }
  }

  @Override
  protected void awaitEnd() throws InterruptedException {
    if (liveness == null) {
      var _ = endsWithin(Times.NEVER);
    } else {
      watch(liveness);
    }
    if (jvmIsShuttingDown()) {
      endedByShutdown = true;
      vacateSlot();
    }
  }

  boolean endedByShutdown() {
    return endedByShutdown;
  }

  /** Returns once it has ended, or has failed its check too often. */
  private void watch(BackgroundCheck check) throws InterruptedException {
    for (int failures = 0; failures < FAILED_CHECKS; ) {
      if (endsWithin(settings.livenessNanos())) {
        return;
      }
      long start = System.nanoTime();
      long limit = Math.max(settings.livenessNanos(), Times.SECOND);
      BackgroundCheck.Verdict verdict = check.poll();
      while (verdict == BackgroundCheck.Verdict.PENDING && Times.left(limit, start) > 0) {
        if (endsWithin(POLL_NANOS)) {
          return;
        }
        verdict = check.poll();
      }
      check.abandon();
      if (verdict == BackgroundCheck.Verdict.PASSED) {
        failures = 0;
      } else if (!ResourceProbe.lacksResources()) {
        failures++;
      }
    }
    unfitCause = check.lastThrown();
    unfit = "failed its liveness check " + FAILED_CHECKS + " times in a row, and was stopped.";
  }

  /** Waits for its end. An interrupt stops it, as it does any child. */
  private boolean endsWithin(long nanos) throws InterruptedException {
    try {
      result = child.waitFor(Duration.ofNanos(nanos)).orElse(null);
    } catch (RunException e) {
      if (Thread.interrupted()) {
        expectExit();
        throw new InterruptedException();
      }
      runFailure = e;
      result = e.result();
    }
    return result != null;
  }

  private static boolean jvmIsShuttingDown() {
    try {
      // The JDK tells of a shutdown only by refusing to change the hooks.
      Runtime.getRuntime().removeShutdownHook(Thread.currentThread());
      return false;
    } catch (IllegalStateException refused) {
      return true;
    }
  }

  /** There is no work of ours to finish. The command's own way of stopping is the drain. */
  @Override
  protected void drain(long nanos) {}

  @Override
  protected void stop() {
    readiness.abandon();
    if (liveness != null) {
      liveness.abandon();
    }
    try {
      result = result == null ? child.stop() : result;
    } catch (RunException survivors) {
      runFailure = survivors;
      result = survivors.result();
    }
  }

  /** How it ended. Call it once it has been stopped. */
  Result result() {
    return requireNonNull(result);
  }

  /** What went wrong with it, or null if it left as it was asked to. */
  @Nullable ExecException failure() {
    boolean killed = result().exitCode() == KILLED;
    if (leaving() && killed && runFailure == null) {
      String grace = MessageText.time(Times.nanos(settings.command().killGrace()));
      return worded(
          "was killed, since it had not ended within "
              + grace
              + ". If it needs longer, raise killGrace.",
          null);
    }
    return leaving() ? null : causeOfDeath();
  }

  @Override
  protected ExecException causeOfDeath() {
    if (unfit != null) {
      return worded(unfit, unfitCause);
    }
    String when = wasReady ? "" : " before it was ready";
    // That a leftover held its output until it was stopped says nothing of why it ended.
    boolean leftover = runFailure instanceof ExecIoException && runFailure.getCause() == null;
    if (runFailure != null && !(runFailure instanceof ExitException) && !leftover) {
      String why = String.valueOf(runFailure.getMessage()).lines().findFirst().orElse("");
      return worded("ended" + when + ": " + why, runFailure);
    }
    String how = ExitText.of(result().exitCode(), result().signal());
    String remedy =
        result().exitCode() == 0 && !wasReady
            ? " A service must stay in the foreground, so turn off any option that makes a daemon."
            : "";
    return worded(how + when + "." + remedy, runFailure);
  }

  private ServiceException worded(String what, @Nullable Throwable cause) {
    String output = CommandInternals.lastOutput(settings.command(), child);
    return new ServiceException(name() + " " + what + output, cause);
  }

  private String name() {
    return settings.name() + " (pid " + pid() + ")";
  }
}
