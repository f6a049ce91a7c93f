package dev.safeexec.commons;

import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.safeexec.command.Child;
import dev.safeexec.command.ExecCancelledException;
import dev.safeexec.command.ExitException;
import dev.safeexec.command.Result;
import dev.safeexec.command.RunException;
import dev.safeexec.internal.command.CommandInternals;
import dev.safeexec.internal.run.Run;
import dev.safeexec.internal.run.RunAsProcess;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.apache.commons.exec.ExecuteException;
import org.apache.commons.exec.Executor;
import org.jspecify.annotations.Nullable;

/** A {@link Child} in the shape that watchdogs, destroyers and stream handlers know. */
final class ChildProcess extends RunAsProcess {
  private static final long REVIEW_INTERVAL = SECONDS.toNanos(1);

  /** For so many reviews after the exit, a process that was left running may go on writing. */
  private static final int LINGERING_REVIEWS = 5;

  private final Child child;
  private final Run run;
  private final ProcessInput stdin;
  private final ProcessOutput stdout;
  private final ProcessOutput stderr;
  private final CompletableFuture<Process> exit = new CompletableFuture<>();
  private final CountDownLatch ended = new CountDownLatch(1);

  // Both are set before the latch opens.
  private volatile int exitValue = Executor.INVALID_EXITVALUE;
  private volatile @Nullable Throwable failure;

  private volatile boolean destroyed;
  private volatile @Nullable Thread interrupted;

  /**
   * Takes over a child that has a piped stdin.
   *
   * @param pumped whether the handler is known to read each stream at once and to its end, or never
   */
  ChildProcess(Child child, boolean pumped) {
    super(CommandInternals.run(child));
    this.child = child;
    run = CommandInternals.run(child);
    CompletableFuture<Result> end = child.onExit();

    stdin = new ProcessInput(child.stdin(), this::hasEnded);
    stdout = new ProcessOutput(child, run, false, pumped);
    stderr = new ProcessOutput(child, run, true, pumped);
    var _ = end.whenComplete(this::end);
  }

  private void end(@Nullable Result result, @Nullable Throwable thrown) {
    Result last = thrown instanceof RunException e ? e.result() : result;
    if (last != null) {
      exitValue = last.exitCode();
    }
    failure = thrown;
    ended.countDown();
    exit.complete(this);
  }

  private boolean hasEnded() {
    return ended.getCount() == 0;
  }

  @Override
  public OutputStream getOutputStream() {
    return stdin;
  }

  @Override
  public InputStream getInputStream() {
    return stdout;
  }

  @Override
  public InputStream getErrorStream() {
    return stderr;
  }

  @Override
  public int waitFor() throws InterruptedException {
    int lingered = 0;
    try {
      while (!ended.await(REVIEW_INTERVAL, NANOSECONDS)) {
        lingered += child.isAlive() ? 0 : 1;
        if (stdout.lostItsPump() || stderr.lostItsPump()) {
          CommandInternals.beginStop(child);
        } else if (lingered >= LINGERING_REVIEWS) {
          run.giveUpOnPipes();
        }
      }
    } catch (InterruptedException e) {
      interrupted = Thread.currentThread();
      throw e;
    }
    return exitValue;
  }

  @Override
  public boolean waitFor(long timeout, TimeUnit unit) throws InterruptedException {
    return ended.await(timeout, unit) || !child.isAlive();
  }

  /** Asking for it ends the wait for pipes that other processes hold. */
  @Override
  public int exitValue() {
    int value = super.exitValue();
    run.giveUpOnPipes();
    return value;
  }

  @Override
  public void destroy() {
    destroyed = true;
    super.destroy();
  }

  @Override
  public Process destroyForcibly() {
    destroyed = true;
    return super.destroyForcibly();
  }

  @Override
  public CompletableFuture<Process> onExit() {
    return exit.copy();
  }

  /** Returns the failure that accounts for that exit value, if there is one. */
  @Nullable Throwable exitFailure(int value) {
    return value == exitValue && failure instanceof ExitException ? failure : null;
  }

  /** Throws if the run failed, or output was lost, in a way that the exit value does not show. */
  void requireIntact() throws IOException {
    if (destroyed) {
      return;
    }
    Throwable thrown = failure;
    if (thrown != null && !(thrown instanceof ExitException)) {
      throw new ExecuteException(thrown.getMessage(), exitValue, thrown);
    }
    stdout.requireIntact(exitValue);
    stderr.requireIntact(exitValue);
  }

  /** Waits until nothing is left running, and restores an interrupt that commons-exec cleared. */
  void release() {
    try {
      if (!hasEnded()) {
        child.stop();
      }
    } catch (ExecCancelledException unkillable) {
      // The call is already failing, or the run would have ended. The first failure wins.
    } finally {
      if (interrupted == Thread.currentThread()) {
        Thread.currentThread().interrupt();
      }
    }
  }
}
