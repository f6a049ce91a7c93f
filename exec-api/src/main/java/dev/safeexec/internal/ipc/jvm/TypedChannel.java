package dev.safeexec.internal.ipc.jvm;

import dev.safeexec.fork.Channel;
import dev.safeexec.fork.ChannelClosedException;
import dev.safeexec.fork.ForkException;
import dev.safeexec.fork.ForkTimeoutException;
import dev.safeexec.internal.ipc.codec.Wire;
import dev.safeexec.internal.ipc.link.Delivery;
import dev.safeexec.internal.ipc.link.Frame;
import dev.safeexec.internal.ipc.link.Link;
import java.time.Duration;
import java.util.List;
import java.util.Spliterator;
import java.util.Spliterators;
import java.util.function.Consumer;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;

/**
 * A {@link Channel} over either end of a connection.
 *
 * @param <R> what this side receives
 * @param <S> what this side sends
 */
public class TypedChannel<R extends @Nullable Object, S extends @Nullable Object>
    implements Channel<R, S> {
  private final Endpoint endpoint;
  private final Wire<R> in;
  private final Wire<S> out;
  private final String peer;

  /** Creates a channel whose errors call the other side {@code peer}. */
  public TypedChannel(Endpoint endpoint, Wire<R> in, Wire<S> out, String peer) {
    this.endpoint = endpoint;
    this.in = in;
    this.out = out;
    this.peer = peer;
  }

  /** Called when the channel has ended, to throw if a failure ended it. */
  protected void checkEnd() {
    String fault = endpoint.link().fault();
    if (fault != null) {
      throw new ForkException(peer + " broke the channel: " + fault + ".");
    }
  }

  @Override
  public final void send(S message) {
    Delivery delivery;
    try {
      delivery = endpoint.send(0, out, message, Link.FOREVER);
    } catch (InterruptedException e) {
      throw Failures.interrupted("room in the queue of " + peer, e);
    }
    if (delivery == Delivery.DEADLOCKED) {
      throw new ForkException(
          peer
              + " and this thread are each waiting to send to a full queue that nobody reads."
              + " Receive while sending, or on another thread, or raise queueCapacity and"
              + " maxQueuedBytes.");
    }
    if (delivery != Delivery.SENT) {
      checkEnd();
      throw new ChannelClosedException(peer + " takes no more messages: the channel is closed.");
    }
  }

  @Override
  public final R receive() {
    return receive(Link.FOREVER);
  }

  @Override
  public final R receive(Duration timeout) {
    return receive(Link.nanos(timeout));
  }

  private R receive(long nanos) {
    endpoint.beginReceive();
    try {
      Frame frame = next(nanos);
      if (frame == Frame.END) {
        throw new ChannelClosedException(peer + " has ended, and all its messages are taken.");
      }
      return endpoint.read(in, frame);
    } finally {
      endpoint.endReceive();
    }
  }

  private Frame next(long nanos) {
    Frame frame;
    try {
      frame = endpoint.link().receive(nanos);
    } catch (InterruptedException e) {
      throw Failures.interrupted("a message from " + peer, e);
    }
    if (frame == null) {
      throw new ForkTimeoutException(peer + " sent nothing within " + Failures.time(nanos) + ".");
    }
    if (frame == Frame.END) {
      checkEnd();
    }
    return frame;
  }

  @Override
  public final Stream<R> messages() {
    return StreamSupport.stream(new Arrivals(), false);
  }

  @Override
  public final List<String> args() {
    return endpoint.args();
  }

  /** It never splits: a parallel stream would hold messages back until a batch was full. */
  private final class Arrivals extends Spliterators.AbstractSpliterator<R> {
    Arrivals() {
      super(Long.MAX_VALUE, ORDERED);
    }

    @Override
    public boolean tryAdvance(Consumer<? super R> action) {
      R message;
      endpoint.beginReceive();
      try {
        Frame frame = next(Link.FOREVER);
        if (frame == Frame.END) {
          return false;
        }
        message = endpoint.read(in, frame);
      } finally {
        endpoint.endReceive();
      }
      action.accept(message);
      return true;
    }

    @Override
    public @Nullable Spliterator<R> trySplit() {
      return null;
    }
  }
}
