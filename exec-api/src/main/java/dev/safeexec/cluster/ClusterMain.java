package dev.safeexec.cluster;

import org.jspecify.annotations.Nullable;

/**
 * The code of each worker in a {@link Cluster}. It needs a constructor without arguments. The
 * message types are read from the declaration; use {@code Void} where there are none.
 *
 * @param <I> what a worker receives from the primary
 * @param <O> what a worker sends to the primary
 */
public interface ClusterMain<I extends @Nullable Object, O extends @Nullable Object> {
  /**
   * Starts a server, calls {@link Worker#ready()} and {@link Worker#awaitDrain()}, and then stops
   * the server gracefully. The JVM exits when this method ends, and is replaced unless it was
   * draining.
   */
  void run(Worker<I, O> worker) throws Exception;
}
