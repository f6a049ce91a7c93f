package dev.safeexec.cluster;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.safeexec.fork.ChannelClosedException;
import org.jspecify.annotations.Nullable;

/**
 * A {@link Cluster} with the type of its workers' messages, for a primary that sends them any.
 *
 * <p>A message goes to a JVM, not to a number: a replacement does not get its predecessor's. A send
 * waits while that JVM's queue is full.
 *
 * @param <I> what the workers receive
 */
public interface TypedCluster<I extends @Nullable Object> extends Cluster {
  /**
   * Sends a message to the newest JVM that has this number.
   *
   * @throws ChannelClosedException if there is none, or it has ended
   */
  void send(int worker, I message);

  /**
   * Sends a message to every JVM that is starting or ready.
   *
   * @return how many took it
   */
  @CanIgnoreReturnValue
  int broadcast(I message);
}
