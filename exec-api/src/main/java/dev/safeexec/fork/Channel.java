package dev.safeexec.fork;

import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Typed messages to and from one other JVM. Any number of threads may send and receive.
 *
 * <p>Messages arrive whole, once and in order. One that {@link #send} has accepted arrives even if
 * the sender exits or is killed straight afterwards.
 *
 * <p>An interrupt ends a wait with a {@link ForkException} and leaves the thread's flag set. It
 * harms neither the channel nor the other JVM, and no message is lost or half sent. Memory that an
 * interrupted send was transferring is freed.
 *
 * @param <In> what this side receives
 * @param <Out> what this side sends
 */
@SuppressWarnings("TypeParameterNaming") // I and O always mean the fork's input and output.
public interface Channel<In extends @Nullable Object, Out extends @Nullable Object> {
  /**
   * Queues a copy of the message, and waits only while the other side's queue is full.
   *
   * @throws MessageException if the message is too large or too deep; the channel stays usable
   * @throws ChannelClosedException if this side is closed, or the other has ended without failing
   * @throws ForkExitException if the fork has failed
   * @throws ForkException if both sides are sending to full queues that no other thread reads
   */
  void send(Out message);

  /**
   * Waits for the next message, without a limit.
   *
   * @throws ChannelClosedException if the other side has ended, and all its messages are taken
   * @throws ForkExitException if the fork has failed, and all its messages are taken
   */
  In receive();

  /**
   * Waits for the next message, as {@link #receive()} does, for a limited time.
   *
   * @throws ForkTimeoutException if none came; the channel stays usable
   */
  In receive(Duration timeout);

  /**
   * Returns the messages as they arrive. The stream ends when the other side does, and throws
   * {@link ForkExitException} there if the fork failed. Messages that it does not take stay queued.
   */
  Stream<In> messages();

  /** Returns the arguments that the fork was started with. */
  List<String> args();
}
