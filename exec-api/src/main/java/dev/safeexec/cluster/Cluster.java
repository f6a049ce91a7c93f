package dev.safeexec.cluster;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.safeexec.command.ExecException;
import dev.safeexec.fork.ForkException;
import dev.safeexec.fork.ForkSettings;
import dev.safeexec.internal.fork.ForkInternals;
import dev.safeexec.internal.ipc.jvm.JvmSettings;
import dev.safeexec.internal.ipc.jvm.UserClass;
import dev.safeexec.internal.supervise.RestartPolicy;
import dev.safeexec.sandbox.Sandbox;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Several JVMs that serve one port, kept alive by this one, the primary. Thread-safe.
 *
 * <pre>{@code
 * try (Cluster web = Cluster.of(Site.class).workers(4).listen(address).start()) {
 *   web.await();
 * }
 * }</pre>
 *
 * <p>The primary holds the listening socket, so connections wait for a worker and are not refused
 * while one is replaced. Workers are drained when the primary's JVM shuts down, and end within two
 * seconds if it is killed. A cluster does not keep the JVM alive: {@link #await} does that.
 *
 * <p>A worker's stdout and stderr go to {@link System#out} and {@link System#err}, each line after
 * the worker's number in brackets.
 */
public interface Cluster extends AutoCloseable {
  /**
   * Begins a cluster whose workers run {@code main}.
   *
   * @throws IllegalArgumentException if another JVM cannot create the class, or a message cannot
   *     hold its types
   */
  static <I extends @Nullable Object, O extends @Nullable Object> Builder<I, O> of(
      Class<? extends ClusterMain<I, O>> main) {
    return new Builder<>(ForkInternals.userClass(main, ClusterMain.class));
  }

  /** Returns where the cluster listens, with the actual port if port 0 was asked for. */
  InetSocketAddress address();

  /** Returns the JVMs that are starting, ready or draining, by number and then by age. */
  List<WorkerStatus> status();

  /**
   * Replaces the workers one at a time, with the code that is now on the class path: a new JVM
   * starts, and once it is ready the old one drains. Returns when the last old one has exited. It
   * also restarts workers that had spent their budget. Reloads and scalings take turns.
   *
   * @throws ExecException if a new JVM never gets ready; the worker that it was to replace and all
   *     later ones stay as they are
   */
  void reload();

  /**
   * Does the same for one worker, such as one that a health check of yours has found unfit.
   *
   * @throws IllegalArgumentException if there is no worker with this number
   */
  void reload(int worker);

  /**
   * Changes the number of workers, and returns once the new ones are ready or the highest-numbered
   * ones have drained.
   *
   * @throws ExecException if a new JVM never gets ready; the number then stays as it was
   */
  void scale(int workers);

  /**
   * Waits until the cluster has been closed, by another thread or by the JVM's shutdown.
   *
   * @throws ForkException once every worker has spent its restart budget, so that nothing serves
   */
  void await() throws InterruptedException;

  /**
   * Stops listening, drains all workers side by side, and returns once they are dead. Those still
   * running at the {@linkplain Builder#drainTimeout drain timeout} are stopped like any other
   * child, and their {@link ClusterEvent.Exited} says so. An interrupt turns it into {@link #stop},
   * and the flag is kept. Closing again does no harm.
   */
  @Override
  void close();

  /** Does what {@link #close()} does, with this limit in place of the drain timeout. */
  void close(Duration limit);

  /** Stops listening, stops the workers with no drain, and returns once they are dead. */
  void stop();

  /**
   * The settings of a cluster. Unless {@link #heap} says otherwise, the first workers' heaps are
   * limited so that together they fit in three quarters of the memory. A worker that runs out of
   * memory exits, and is replaced.
   *
   * @param <I> what the workers receive
   * @param <O> what the workers send
   */
  final class Builder<I extends @Nullable Object, O extends @Nullable Object>
      extends ForkSettings<Builder<I, O>> {
    private final UserClass main;
    private final List<Consumer<? super ClusterEvent>> onEvent = new ArrayList<>();
    private @Nullable BiConsumer<? super Sender<I>, ? super O> onMessage;
    private @Nullable InetSocketAddress address;
    private int workers = Runtime.getRuntime().availableProcessors();
    private boolean relay;
    private boolean reloadOnSighup;
    private Duration drainTimeout = Duration.ofSeconds(30);
    private Duration keepAliveGrace = Duration.ofSeconds(1);
    private RestartPolicy policy =
        RestartPolicy.backingOff(Duration.ofMillis(100), Duration.ofSeconds(5));

    private Builder(UserClass main) {
      this.main = main;
    }

    /** Sets the number of workers. The default is one for each core of the container's quota. */
    @CanIgnoreReturnValue
    public Builder<I, O> workers(int count) {
      workers = checkedCount(count);
      return this;
    }

    static int checkedCount(int workers) {
      return (int) within("workers", workers, 1, Integer.MAX_VALUE);
    }

    /**
     * Sets where to listen, which is required. Port 0 takes any free port.
     *
     * @throws IllegalStateException if another address is set already, since a cluster has one
     */
    @CanIgnoreReturnValue
    public Builder<I, O> listen(InetSocketAddress address) {
      if (address.isUnresolved()) {
        throw new IllegalArgumentException(
            "Cannot listen on " + address.getHostString() + ": the name is not resolved.");
      }
      if (this.address != null && !this.address.equals(address)) {
        throw new IllegalStateException(
            "A cluster listens on one address, and this one has "
                + this.address
                + " already. Start a second cluster for "
                + address
                + ".");
      }
      this.address = address;
      return this;
    }

    /**
     * Relays connections through the primary even where workers could inherit the listener. They
     * are then spread evenly, at a cost in speed, and servers see the primary as their client.
     */
    @CanIgnoreReturnValue
    public Builder<I, O> relay() {
      relay = true;
      return this;
    }

    /**
     * Makes SIGHUP {@linkplain Cluster#reload reload} the cluster, and no longer end this JVM,
     * until the cluster is closed. A reload that fails goes to the default uncaught exception
     * handler. Where the signal cannot be had, as on Windows, {@link #start} throws.
     */
    @CanIgnoreReturnValue
    public Builder<I, O> reloadOnSighup() {
      reloadOnSighup = true;
      return this;
    }

    /**
     * Sets how long a worker has, from being asked to leave, before it is stopped like any other
     * child. The default is 30 seconds.
     */
    @CanIgnoreReturnValue
    public Builder<I, O> drainTimeout(Duration timeout) {
      drainTimeout = positive("drainTimeout", timeout);
      return this;
    }

    /**
     * Sets how long {@link Worker#awaitDrain} waits for connected clients to leave. The default is
     * 1 second; no more than half of the drain timeout is used.
     */
    @CanIgnoreReturnValue
    public Builder<I, O> keepAliveGrace(Duration grace) {
      keepAliveGrace = positive("keepAliveGrace", grace);
      return this;
    }

    /**
     * Sets how often within a sliding window each worker is restarted. The default is 10 times a
     * minute. The first restart is immediate; if deaths go on, the wait doubles from 0.1 to 5
     * seconds. A spent budget is a {@link ClusterEvent.GaveUp}.
     */
    @CanIgnoreReturnValue
    public Builder<I, O> restartBudget(int restarts, Duration window) {
      policy = policy.withBudget(restarts, window);
      return this;
    }

    /**
     * Adds a listener. Events come in order on one thread, which nothing but {@link Cluster#close}
     * waits for. With no listener, crashes, cut drains and spent budgets are told on {@link
     * System#err}.
     */
    @CanIgnoreReturnValue
    public Builder<I, O> onEvent(Consumer<? super ClusterEvent> listener) {
      onEvent.add(Objects.requireNonNull(listener));
      return this;
    }

    /**
     * Sets the handler of the workers' messages, including those sent before a worker is ready.
     * Each JVM's messages come in order on a thread of their own, so calls may overlap. An
     * exception goes to that thread's uncaught exception handler, and the next message follows.
     */
    @CanIgnoreReturnValue
    public Builder<I, O> onMessage(BiConsumer<? super Sender<I>, ? super O> handler) {
      onMessage = Objects.requireNonNull(handler);
      return this;
    }

    /**
     * Listens, starts the workers, and returns once all are ready.
     *
     * @throws ForkException before any worker starts, if the address is in use or not allowed
     * @throws ExecException if a worker never gets ready; nothing is then left running
     */
    public TypedCluster<I> start() {
      if (address == null) {
        throw new IllegalStateException("A cluster needs an address. Call listen(address).");
      }
      JvmSettings jvm = ForkInternals.settings(this);
      if (!jvm.sandboxes().stream().allMatch(Sandbox::allowsNetwork)) {
        throw new IllegalStateException(
            "A cluster's workers accept connections, so their sandbox needs network().");
      }
      Duration half = drainTimeout.dividedBy(2);
      Duration grace = keepAliveGrace.compareTo(half) < 0 ? keepAliveGrace : half;
      return Primary.start(
          new ClusterSettings<>(
              main,
              jvm,
              workers,
              reloadOnSighup,
              policy,
              drainTimeout,
              grace,
              List.copyOf(onEvent),
              onMessage),
          // A sandboxed JVM's stdin carries its channel, so it cannot be the listener.
          SharedListener.open(address, relay || !jvm.sandboxes().isEmpty()));
    }
  }
}
