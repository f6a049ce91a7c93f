package dev.safeexec.internal.ipc.jvm;

import static dev.safeexec.internal.base.Times.MILLISECOND;
import static dev.safeexec.internal.base.Times.SECOND;

import dev.safeexec.command.Child;
import dev.safeexec.command.ExecException;
import dev.safeexec.command.Result;
import dev.safeexec.internal.base.Times;
import dev.safeexec.internal.command.CommandInternals;
import dev.safeexec.internal.ipc.link.ExceptionReport;
import dev.safeexec.internal.ipc.link.Flag;
import dev.safeexec.internal.ipc.link.Link;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** The parent's handle on a connected JVM. It is thread-safe. */
public final class ForkedJvm {
  /** How long a JVM may outlive its sockets. One that is exiting closes them last of all. */
  private static final long EXITING_NANOS = 2 * SECOND;

  private final JvmProcess process;
  private final Endpoint endpoint;
  private final Link link;

  /** Whether it was killed for a failure, after which a replacement is to be expected. */
  private volatile boolean killed;

  private volatile boolean outlivedSockets;

  /**
   * How a JVM ended.
   *
   * @param result its exit code or signal, and the end of its stderr
   * @param failed false if it exited with an accepted code, or was stopped by its parent's caller
   * @param cause the exception that it threw, or else what its command reported
   */
  public record Exit(Result result, boolean failed, @Nullable ExecException cause) {}

  ForkedJvm(JvmProcess process, Endpoint endpoint) {
    this.process = process;
    this.endpoint = endpoint;
    this.link = endpoint.link();
  }

  /**
   * Starts a JVM and waits for it to connect, which it does before it loads the user's code. The
   * class path is worked out, and its files are read, anew each time. Whatever this throws, nothing
   * is left.
   *
   * @throws ExecException if it did not connect, or the thread was interrupted
   */
  public static ForkedJvm launch(JvmSpec spec) {
    return LaunchSequence.launch(spec);
  }

  void watch() {
    // The sockets outlive a JVM whose native code has forked without closing them.
    var _ = child().onExit().whenComplete((result, failure) -> link.close());
    link.start("fork-" + child().pid(), new Watcher());
  }

  /**
   * Waits, until the start timeout, for the JVM to raise {@link Flag#READY}.
   *
   * @throws ExecException if it did not, or the thread was interrupted; the JVM is then dead
   */
  public void awaitReady() {
    boolean ready = false;
    try {
      ready = link.awaitRaised(Flag.READY, process.timeLeftToStart());
      if (!ready) {
        throw link.gone() ? failure(" before it was ready") : process.notReady();
      }
    } catch (InterruptedException e) {
      throw endpoint.api.interrupted(name() + " to start", e);
    } finally {
      if (!ready) {
        stop();
        endpoint.release();
      }
    }
  }

  /** Its name in messages, with the pid. */
  public String name() {
    return process.name;
  }

  /** The process. */
  public Child child() {
    return process.child;
  }

  /** The parent's end of the connection. */
  public Endpoint endpoint() {
    return endpoint;
  }

  /** The same, as frames and flags. */
  public Link link() {
    return link;
  }

  /** Stops the whole tree, and returns once it is dead. What it had sent can still be received. */
  public void stop() {
    boolean wasWorking = !killed && !link.gone();
    link.raise(Flag.OBEY_SIGNALS);
    try {
      child().stop();
    } finally {
      link.close();
    }
    if (wasWorking) {
      process.archive.jvmDismissed();
    }
  }

  /** Says of a dead JVM that none will follow it, so that nothing more is prepared for one. */
  public void expectNoSuccessor() {
    process.archive.jvmDismissed();
  }

  /** Begins to kill the whole tree, and does not wait. A suspended JVM gets no time to run. */
  public void kill() {
    killed = true;
    CommandInternals.beginKill(child());
  }

  /**
   * Ends the JVM's messages and waits for it to exit, as {@link ExitWait} describes. If its own
   * messages hold it up, they are dropped. An interrupt stops it, and the flag is kept.
   *
   * @param nanos how long to wait before stopping it
   * @param extend whether that time starts afresh whenever it takes a message
   * @return false if it had to be stopped
   */
  public boolean finish(long nanos, boolean extend) {
    return finish(new ExitWait(nanos, extend, true)) == ExitWait.Outcome.EXITED;
  }

  /** Ends the JVM's messages and waits. It is stopped on a timeout or an interrupt. */
  public ExitWait.Outcome finish(ExitWait wait) {
    boolean wasWorking = !killed && !link.gone();
    ExitWait.Outcome outcome = wait.await(link);
    if (outcome == ExitWait.Outcome.TIMED_OUT || outcome == ExitWait.Outcome.INTERRUPTED) {
      stop();
    } else if (outcome == ExitWait.Outcome.EXITED && wasWorking) {
      process.archive.jvmDismissed();
    }
    if (outcome == ExitWait.Outcome.INTERRUPTED) {
      Thread.currentThread().interrupt();
    }
    return outcome;
  }

  /** Waits for the process to end. */
  public Exit awaitExit() {
    if (link.fault() != null) {
      kill();
    }
    Exit exit = process.awaitExit();
    link.close();
    ExceptionReport thrown = link.fatalException();
    if (thrown != null) {
      return new Exit(exit.result(), true, endpoint.api.remote(thrown));
    }
    String fault = link.fault();
    if (fault == null && outlivedSockets && exit.result().exitCode() != 0) {
      fault = "it closed its socket and kept running";
    }
    return fault == null
        ? exit
        : new Exit(
            exit.result(), true, endpoint.api.failed("It broke the channel: " + fault + ".", null));
  }

  /**
   * Waits for the process to end, and returns the exception that says how it did.
   *
   * @param when the circumstance, such as " before it was ready", or nothing
   */
  public ExecException failure(String when) {
    Exit exit = awaitExit();
    return process.describe(exit, link.fatalException() != null, when);
  }

  /** Runs on the link's thread. */
  private final class Watcher implements Link.Listener {
    private boolean ready;
    private boolean answered;

    @Override
    public void woken() {
      if (link.fault() != null && !killed) {
        kill();
      }
      if (!ready && link.raised(Flag.READY)) {
        ready = true;
        process.archive.ready();
      }
      if (!answered && link.raised(Flag.SIGNALLED)) {
        link.raise(SharedSignals.answer());
        answered = true;
      }
      endpoint.collectMemory();
    }

    @Override
    public void ended() {
      process.archive.jvmEnded();
      long start = System.nanoTime();
      while (child().isAlive()) {
        if (Times.left(EXITING_NANOS, start) <= 0) {
          outlivedSockets = true;
          kill();
          break;
        }
        LockSupport.parkNanos(5 * MILLISECOND);
      }
      endpoint.otherSideDied();
    }
  }
}
