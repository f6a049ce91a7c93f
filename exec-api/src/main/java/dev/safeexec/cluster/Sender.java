package dev.safeexec.cluster;

import dev.safeexec.fork.ChannelClosedException;
import org.jspecify.annotations.Nullable;

/**
 * The JVM that a message came from. Thread-safe.
 *
 * @param <I> what the workers receive
 */
public interface Sender<I extends @Nullable Object> {
  /** Returns the worker's number. */
  int number();

  /** Returns the JVM's process id. */
  long pid();

  /**
   * Sends a message to this very JVM, and waits only while its queue is full.
   *
   * @throws ChannelClosedException if it has been drained, or has ended
   */
  void reply(I message);
}
