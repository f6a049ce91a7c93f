package dev.safeexec.cluster;

import dev.safeexec.command.ExecException;
import dev.safeexec.fork.ChannelClosedException;
import dev.safeexec.fork.ForkException;
import dev.safeexec.internal.base.Threads;
import dev.safeexec.internal.base.Times;
import dev.safeexec.internal.supervise.Member;
import dev.safeexec.internal.supervise.Supervisor;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** A running cluster. */
final class Primary<I extends @Nullable Object, O extends @Nullable Object>
    implements TypedCluster<I> {
  /** A callback may be the very thread that called {@code System.exit}, and so never return. */
  private static final long CALLBACKS_AT_EXIT_NANOS = 500_000_000;

  private final Blueprint<I, O> blueprint;
  private final Gate gate;
  private final Roster<I, O> roster;
  private final Supervisor supervisor;
  private final Thread hook = Threads.create("cluster-shutdown", this::close);
  private final Hangups hangups = new Hangups(this::reload);

  // Both guarded by this.
  private boolean closed;
  private @Nullable ExecException lastSurrender;

  private Primary(Blueprint<I, O> blueprint, Gate gate) {
    this.blueprint = blueprint;
    this.gate = gate;
    Launches launches = new Launches(blueprint, gate);
    this.roster = new Roster<>(blueprint, gate, launches, this::gaveUp);
    this.supervisor = new Supervisor(launches::plan, blueprint.policy(), roster);
  }

  static <I extends @Nullable Object, O extends @Nullable Object> TypedCluster<I> start(
      Blueprint<I, O> blueprint, Gate gate) {
    Primary<I, O> cluster = new Primary<>(blueprint, gate);
    boolean started = false;
    try {
      Runtime.getRuntime().addShutdownHook(cluster.hook);
      if (blueprint.reloadOnSighup()) {
        cluster.hangups.subscribe();
      }
      cluster.scale(blueprint.workers());
      started = true;
      return cluster;
    } finally {
      if (!started) {
        cluster.close();
      }
    }
  }

  @Override
  public InetSocketAddress address() {
    return gate.address();
  }

  @Override
  public List<WorkerStatus> status() {
    return living().stream().map(member -> roster.attend(member).status()).toList();
  }

  private List<Member> living() {
    return supervisor.members().stream().filter(member -> !member.jvm().link().gone()).toList();
  }

  @Override
  public void reload() {
    change(() -> supervisor.replaceAll(blueprint.drainTimeout()));
  }

  @Override
  public void scale(int workers) {
    int count = Builder.checkedCount(workers);
    change(() -> supervisor.scale(count, blueprint.drainTimeout()));
  }

  private void change(Runnable change) {
    try {
      change.run();
    } finally {
      synchronized (this) {
        notifyAll();
      }
    }
  }

  @Override
  public void send(int worker, I message) {
    Member newest =
        living().stream()
            .filter(member -> member.number() == worker)
            .reduce((older, newer) -> newer)
            .orElseThrow(() -> new ChannelClosedException("No worker " + worker + " is running."));
    roster.attend(newest).reply(message);
  }

  @Override
  public int broadcast(I message) {
    int takers = 0;
    for (Member member : living()) {
      if (!member.leaving() && roster.attend(member).offer(message)) {
        takers++;
      }
    }
    return takers;
  }

  private synchronized void gaveUp(ExecException failure) {
    lastSurrender = failure;
    notifyAll();
  }

  @Override
  public synchronized void await() throws InterruptedException {
    while (!closed) {
      if (lastSurrender != null && supervisor.allGaveUp()) {
        throw new ForkException("No worker is left. " + lastSurrender.getMessage(), lastSurrender);
      }
      wait();
    }
  }

  @Override
  public void close() {
    long start = System.nanoTime();
    long drainNanos = Times.nanos(blueprint.drainTimeout());
    boolean exiting = false;
    try {
      gate.stopListening();
      supervisor.close(blueprint.drainTimeout());
      awaitQuietly(roster.responsesSent(), Times.left(drainNanos, start));
    } finally {
      gate.close();
      hangups.unsubscribe();
      try {
        Runtime.getRuntime().removeShutdownHook(hook);
      } catch (IllegalStateException shuttingDown) {
        exiting = true;
      }
      if (!Callbacks.inside()) {
        awaitQuietly(roster.callbacksDone(), exiting ? CALLBACKS_AT_EXIT_NANOS : drainNanos);
      }
      synchronized (this) {
        closed = true;
        notifyAll();
      }
    }
  }

  /** Waits for work that is wanted and not needed. An interrupt ends the wait, and is kept. */
  static void awaitQuietly(CompletableFuture<?> work, long nanos) {
    try {
      work.get(nanos, TimeUnit.NANOSECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } catch (ExecutionException | TimeoutException expected) {
      // The caller goes on without it.
    }
  }
}
