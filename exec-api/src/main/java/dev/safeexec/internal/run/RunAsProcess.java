package dev.safeexec.internal.run;

import static dev.safeexec.internal.base.Times.NEVER;

import dev.safeexec.internal.base.Times;
import dev.safeexec.internal.run.outcome.Failure;
import java.util.Objects;
import java.util.concurrent.TimeUnit;

/** A run in the shape of a {@link Process}, apart from its streams. */
public abstract class RunAsProcess extends Process {
  private final Run run;

  protected RunAsProcess(Run run) {
    this.run = run;
  }

  @Override
  public int waitFor() throws InterruptedException {
    run.awaitExit(NEVER);
    return exitValue();
  }

  @Override
  public boolean waitFor(long timeout, TimeUnit unit) throws InterruptedException {
    return run.awaitExit(Times.after(run.now(), Math.max(0, unit.toNanos(timeout))));
  }

  /** An exited child has its value even while another process holds its pipes. */
  @Override
  public int exitValue() {
    if (isAlive()) {
      throw new IllegalThreadStateException("The process has not exited.");
    }
    return Objects.requireNonNull(run.snapshot().decisiveStage().exit()).code();
  }

  @Override
  public boolean isAlive() {
    return run.isAlive();
  }

  @Override
  public void destroy() {
    run.requestStop(Failure.ON_REQUEST);
  }

  @Override
  public Process destroyForcibly() {
    run.requestKill();
    return this;
  }

  @Override
  public boolean supportsNormalTermination() {
    return ProcessHandle.current().supportsNormalTermination();
  }

  @Override
  public long pid() {
    return run.pid(run.stageCount() - 1);
  }

  @Override
  public ProcessHandle toHandle() {
    // In this order: the pid is the child's for as long as it is alive.
    return ProcessHandle.of(pid()).filter(handle -> isAlive()).orElse(new EndedHandle(pid()));
  }

  @Override
  public String toString() {
    return "Process[pid=" + pid() + "]";
  }
}
