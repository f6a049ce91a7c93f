package dev.safeexec.internal.ipc.jvm;

import dev.safeexec.command.Child;
import dev.safeexec.command.ExecException;
import dev.safeexec.command.ExitException;
import dev.safeexec.command.Result;
import dev.safeexec.command.RunException;
import dev.safeexec.internal.base.MessageText;
import dev.safeexec.internal.base.Times;
import dev.safeexec.internal.command.CommandInternals;
import dev.safeexec.internal.ipc.link.ExceptionReport;
import dev.safeexec.internal.ipc.link.Flag;
import dev.safeexec.internal.ipc.link.Link;
import dev.safeexec.internal.ipc.link.Rendezvous;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** The parent's handle on a connected JVM. It is thread-safe. */
public final class ForkedJvm {
  private static final long TICK_NANOS = 20_000_000;

  private final String name;
  private final Child child;
  private final Endpoint endpoint;
  private final Link link;
  private final long startNanos;
  private final long launchedAt;

  /**
   * How a JVM ended.
   *
   * @param result its exit code or signal, and the end of its stderr
   * @param failed false if it exited with an accepted code, or was stopped by its parent's caller
   * @param cause the exception that it threw, or else what its command reported
   */
  public record Exit(Result result, boolean failed, @Nullable ExecException cause) {
    static Exit of(Child child) {
      try {
        return new Exit(child.waitFor(), false, null);
      } catch (RunException e) {
        return new Exit(e.result(), true, e);
      }
    }

    private ExecException toException(ForkApi api, boolean threw, String name, String when) {
      String how =
          threw
              ? " threw an exception"
              : result
                  .signal()
                  .map(signal -> " was killed by SIG" + signal)
                  .orElse(" ended with exit code " + result.exitCode());
      String detail = cause == null ? "." : ": " + cause.getMessage();
      if (cause instanceof ExitException) {
        // Its first line says the same again; the rest is the end of stderr.
        detail = detail.replaceFirst(".*", ".");
      }
      return api.exited(name + how + when + detail, result, cause);
    }
  }

  private ForkedJvm(String name, Child child, Endpoint endpoint, long startNanos, long launchedAt) {
    this.name = name;
    this.child = child;
    this.endpoint = endpoint;
    this.link = endpoint.link();
    this.startNanos = startNanos;
    this.launchedAt = launchedAt;
  }

  /**
   * Starts a JVM and waits for it to connect, which it does before it loads the user's code. The
   * class path is worked out, and its files are read, anew each time.
   *
   * @throws ExecException if it did not connect, or the thread was interrupted; nothing is left
   */
  public static ForkedJvm launch(JvmSpec plan) {
    try (Rendezvous rendezvous = Rendezvous.open()) {
      return launch(plan, rendezvous);
    } catch (IOException e) {
      throw plan.api().failed(plan.name() + " cannot be started: " + e.getMessage() + ".", e);
    } catch (InterruptedException e) {
      throw plan.api().interrupted(plan.name() + " to start", e);
    }
  }

  private static ForkedJvm launch(JvmSpec plan, Rendezvous rendezvous)
      throws IOException, InterruptedException {
    long launchedAt = System.nanoTime();
    long startNanos = Times.nanos(plan.settings().startTimeout());
    Handshake setup = Handshake.of(plan);
    setup.write(rendezvous.directory());
    Child child = JavaCommand.of(plan, rendezvous.directory()).spawn();
    String name = plan.name() + " (pid " + child.pid() + ")";
    CompletableFuture<Result> exit = child.onExit();
    boolean connected = false;
    try {
      var unused = exit.whenComplete((result, failure) -> rendezvous.abandon());
      Link link = rendezvous.accept(setup.limits(), setup.carriesMemory(), startNanos);
      if (link == null) {
        throw exit.isDone()
            ? Exit.of(child).toException(plan.api(), false, name, " before it was ready")
            : notReady(plan.api(), name, startNanos);
      }
      // The sockets outlive a JVM whose native code has forked without closing them.
      unused = exit.whenComplete((result, failure) -> link.close());
      link.start("safe-exec-fork-" + child.pid(), () -> {});
      Endpoint endpoint = new Endpoint(link, setup, plan.api());
      connected = true;
      return new ForkedJvm(name, child, endpoint, startNanos, launchedAt);
    } finally {
      if (!connected) {
        child.stop();
      }
    }
  }

  private static ExecException notReady(ForkApi api, String name, long nanos) {
    return api.timedOut(
        name
            + " was not ready within "
            + MessageText.time(nanos)
            + " and was stopped. Raise startTimeout if it needs longer.");
  }

  /**
   * Waits, until the start timeout, for the JVM to raise {@link Flag#READY}.
   *
   * @throws ExecException if it did not, or the thread was interrupted; the JVM is then dead
   */
  public void awaitReady() {
    boolean ready = false;
    try {
      ready = link.awaitRaised(Flag.READY, Times.left(startNanos, launchedAt));
      if (!ready) {
        throw link.gone()
            ? failure(" before it was ready")
            : notReady(endpoint.api, name, startNanos);
      }
    } catch (InterruptedException e) {
      throw endpoint.api.interrupted(name + " to start", e);
    } finally {
      if (!ready) {
        stop();
        endpoint.release();
      }
    }
  }

  /** Its name in messages, with the pid. */
  public String name() {
    return name;
  }

  /** The process. */
  public Child child() {
    return child;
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
    try {
      child.stop();
    } finally {
      link.close();
    }
  }

  /** Begins to kill the whole tree, and does not wait. A suspended JVM gets no time to run. */
  public void kill() {
    CommandInternals.beginKill(child);
  }

  /**
   * Ends the JVM's messages and waits for it to exit, dropping its own messages only if they hold
   * it up and no other thread reads them. An interrupt stops it, and the flag is kept.
   *
   * @param nanos how long to wait before stopping it
   * @param extend whether that time starts afresh whenever it takes a message
   * @return false if it had to be stopped
   */
  public boolean finish(long nanos, boolean extend) {
    link.raise(Flag.FINISHED);
    try {
      long start = System.nanoTime();
      int unreceived = link.unreceived();
      while (!link.awaitGone(Math.min(Times.left(nanos, start), TICK_NANOS))) {
        if (extend && unreceived != link.unreceived()) {
          unreceived = link.unreceived();
          start = System.nanoTime();
        }
        if (Times.left(nanos, start) <= 0) {
          stop();
          return false;
        }
        if (!link.readByAnother()) {
          link.makeRoom(TICK_NANOS);
        }
      }
      return true;
    } catch (InterruptedException e) {
      stop();
      Thread.currentThread().interrupt();
      return false;
    }
  }

  /** Waits for the process to end. */
  public Exit awaitExit() {
    if (link.fault() != null) {
      stop();
    }
    Exit exit = Exit.of(child);
    link.close();
    ExceptionReport thrown = link.lastWords();
    if (thrown != null) {
      return new Exit(exit.result(), true, endpoint.api.remote(thrown));
    }
    String fault = link.fault();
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
    return exit.toException(endpoint.api, link.lastWords() != null, name, when);
  }
}
