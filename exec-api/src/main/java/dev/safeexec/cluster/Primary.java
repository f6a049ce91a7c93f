package dev.safeexec.cluster;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.safeexec.command.ExecException;
import dev.safeexec.fork.ChannelClosedException;
import dev.safeexec.fork.ForkException;
import dev.safeexec.internal.base.Clock;
import dev.safeexec.internal.base.Threads;
import dev.safeexec.internal.base.Times;
import dev.safeexec.internal.supervise.Member;
import dev.safeexec.internal.supervise.Supervisor;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A running cluster, in the JVM that started it. */
final class Primary<I extends @Nullable Object, O extends @Nullable Object>
    implements TypedCluster<I> {
  /** A callback may be the very thread that called {@code System.exit}, and so never return. */
  private static final long CALLBACKS_AT_EXIT_NANOS = 500 * Times.MILLISECOND;

  private final long drainNanos;
  private final SharedListener listener;
  private final WorkerTracker<I, O> tracker;
  private final Supervisor<WorkerConnection<I, O>> supervisor;
  private final Thread hook = Threads.create("cluster-shutdown", this::close);
  private final ReloadSignal sighup = new ReloadSignal(this::reload);

  @GuardedBy("this")
  private boolean closed;

  /** Set while every worker has spent its restart budget. */
  @GuardedBy("this")
  private @Nullable ExecException outage;

  private Primary(ClusterSettings<I, O> settings, SharedListener listener) {
    this.drainNanos = Times.nanos(settings.drainTimeout());
    this.listener = listener;
    this.tracker = new WorkerTracker<>(settings, this::setOutage);
    this.supervisor =
        new Supervisor<>(
            new WorkerLauncher<>(settings, listener), tracker, settings.policy(), Clock.system());
  }

  static <I extends @Nullable Object, O extends @Nullable Object> TypedCluster<I> start(
      ClusterSettings<I, O> settings, SharedListener listener) {
    Primary<I, O> cluster = new Primary<>(settings, listener);
    boolean started = false;
    try {
      Runtime.getRuntime().addShutdownHook(cluster.hook);
      if (settings.reloadOnSighup()) {
        cluster.sighup.subscribe();
      }
      cluster.scale(settings.workers());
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
    return listener.address();
  }

  @Override
  public List<WorkerStatus> status() {
    return living().stream().map(WorkerConnection::status).toList();
  }

  private List<WorkerConnection<I, O>> living() {
    return supervisor.members().stream().filter(Member::alive).toList();
  }

  @Override
  public void reload() {
    supervisor.replaceAll(drainNanos);
  }

  @Override
  public void reload(int worker) {
    if (!supervisor.replace(worker, drainNanos)) {
      throw new IllegalArgumentException(
          "There is no worker " + worker + ". The numbers are " + supervisor.numbers() + ".");
    }
  }

  @Override
  public void scale(int workers) {
    supervisor.scale(Builder.checkedCount(workers), drainNanos);
  }

  @Override
  public void send(int worker, I message) {
    living().stream()
        .filter(member -> member.number() == worker)
        .reduce((older, newer) -> newer)
        .orElseThrow(() -> new ChannelClosedException("No worker " + worker + " is running."))
        .send(message);
  }

  @Override
  public int broadcast(I message) {
    int takers = 0;
    for (WorkerConnection<I, O> worker : living()) {
      if (!worker.leaving() && worker.offer(message)) {
        takers++;
      }
    }
    return takers;
  }

  private synchronized void setOutage(@Nullable ExecException reason) {
    outage = reason;
    notifyAll();
  }

  @Override
  public synchronized void await() throws InterruptedException {
    while (!closed) {
      if (outage != null) {
        throw new ForkException("No worker is left. " + outage.getMessage(), outage);
      }
      wait();
    }
  }

  @Override
  public void close() {
    end(drainNanos);
  }

  @Override
  public void close(Duration limit) {
    end(Times.nanos(limit));
  }

  @Override
  public void stop() {
    end(0);
  }

  private void end(long nanos) {
    long start = System.nanoTime();
    try {
      listener.stopListening();
      supervisor.close(nanos);
      tracker.awaitResponsesSent(Times.left(nanos, start));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } finally {
      listener.close();
      sighup.unsubscribe();
      awaitCallbacks();
      synchronized (this) {
        closed = true;
        notifyAll();
      }
    }
  }

  private void awaitCallbacks() {
    long nanos = drainNanos;
    try {
      Runtime.getRuntime().removeShutdownHook(hook);
    } catch (IllegalStateException shuttingDown) {
      nanos = CALLBACKS_AT_EXIT_NANOS;
    }
    try {
      tracker.awaitCallbacks(nanos);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
