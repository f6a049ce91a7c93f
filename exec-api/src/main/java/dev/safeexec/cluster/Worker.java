package dev.safeexec.cluster;

import dev.safeexec.fork.Channel;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.channels.ServerSocketChannel;
import org.jspecify.annotations.Nullable;

/**
 * A worker's view of its cluster, and its channel to the primary. Thread-safe.
 *
 * <p>The primary's messages end when the worker is drained. Sending throws {@link
 * IllegalStateException} unless the primary has set {@link Cluster.Builder#onMessage}.
 *
 * @param <I> what this worker receives
 * @param <O> what this worker sends
 */
public interface Worker<I extends @Nullable Object, O extends @Nullable Object>
    extends Channel<I, O> {
  /** Returns this worker's number, from 1. Its replacement has the same. */
  int number();

  /**
   * Returns the bound channel to accept connections from, the same at every call: the cluster's own
   * if it is inherited, or else a private one on loopback that the primary relays to. It is closed
   * for you during the drain.
   *
   * <p>An inherited channel brings connections as soon as a server accepts from it, so finish
   * preparing before you start the server.
   */
  ServerSocketChannel listener() throws IOException;

  /**
   * Says that this worker serves its {@link #listener}.
   *
   * @throws IllegalStateException if it has not asked for the listener, or is ready already
   */
  void ready();

  /**
   * Says that this worker serves an address of its own, for a server that cannot take a channel.
   * The primary relays connections to it. Bind it to port 0 of the loopback address.
   *
   * @throws IllegalStateException if it has asked for the {@link #listener}, or is ready already
   */
  void ready(InetSocketAddress server);

  /**
   * Returns whether this worker has been asked to leave. From then on it gets no new connections,
   * and an HTTP server should answer with {@code Connection: close}.
   */
  boolean draining();

  /**
   * Runs an action when the drain begins, or now if it has, for instance to end long-lived
   * connections. An exception goes to the thread's uncaught exception handler.
   */
  void onDrain(Runnable action);

  /**
   * Waits until it is time to stop the server: this worker is {@linkplain #draining draining}, and
   * its clients have left or {@link Cluster.Builder#keepAliveGrace} has passed. Requests may still
   * be running.
   */
  void awaitDrain() throws InterruptedException;
}
