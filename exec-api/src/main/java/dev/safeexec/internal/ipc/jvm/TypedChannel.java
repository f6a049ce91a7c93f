package dev.safeexec.internal.ipc.jvm;

import dev.safeexec.internal.base.MessageText;
import dev.safeexec.internal.base.Times;
import dev.safeexec.internal.ipc.codec.WireFormat;
import dev.safeexec.internal.ipc.link.Frame;
import dev.safeexec.internal.ipc.link.SendOutcome;
import java.time.Duration;
import java.util.List;
import java.util.Spliterator;
import java.util.Spliterators;
import java.util.function.Consumer;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;

/**
 * Typed messages over either end of a connection. Its methods are those of the public interface for
 * channels, which has their contracts.
 *
 * @param <R> what this side receives
 * @param <S> what this side sends
 */
public class TypedChannel<R extends @Nullable Object, S extends @Nullable Object> {
  private final Endpoint endpoint;
  private final WireFormat<R> in;
  private final WireFormat<S> out;
  private final String peer;

  /** Creates a channel whose errors call the other side {@code peer}. */
  public TypedChannel(Endpoint endpoint, WireFormat<R> in, WireFormat<S> out, String peer) {
    this.endpoint = endpoint;
    this.in = in;
    this.out = out;
    this.peer = peer;
  }

  /** Called when the channel has ended, to throw if a failure ended it. */
  protected void checkEnd() {
    String fault = endpoint.link().fault();
    if (fault != null) {
      throw endpoint.api.failed(peer + " broke the channel: " + fault + ".", null);
    }
  }

  public final void send(S message) {
    SendOutcome outcome;
    try {
      outcome = endpoint.send(0, out, message, Times.NEVER);
    } catch (InterruptedException e) {
      throw endpoint.api.interrupted("room in the queue of " + peer, e);
    }
    if (outcome == SendOutcome.DEADLOCKED) {
      throw endpoint.api.failed(
          peer
              + " and this thread are each waiting to send to a full queue that nobody reads."
              + " Receive while sending, or on another thread, or raise queueCapacity and"
              + " maxQueuedBytes.",
          null);
    }
    if (outcome != SendOutcome.SENT) {
      checkEnd();
      throw endpoint.api.closed(peer + " takes no more messages: the channel is closed.");
    }
  }

  public final R receive() {
    return receive(Times.NEVER);
  }

  public final R receive(Duration timeout) {
    return receive(Times.nanos(timeout));
  }

  private R receive(long nanos) {
    endpoint.beginReceive();
    try {
      Frame frame = next(nanos);
      if (frame == Frame.END) {
        throw endpoint.api.closed(peer + " has ended, and all its messages are taken.");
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
      throw endpoint.api.interrupted("a message from " + peer, e);
    }
    if (frame == null) {
      throw endpoint.api.timedOut(peer + " sent nothing within " + MessageText.time(nanos) + ".");
    }
    if (frame == Frame.END) {
      checkEnd();
    }
    return frame;
  }

  public final Stream<R> messages() {
    return StreamSupport.stream(new Arrivals(), false);
  }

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
        Frame frame = next(Times.NEVER);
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
    public void forEachRemaining(Consumer<? super R> action) {
      endpoint.link().setReceivingInLoop(true);
      try {
        while (tryAdvance(action)) {}
      } finally {
        endpoint.link().setReceivingInLoop(false);
      }
    }

    @Override
    public @Nullable Spliterator<R> trySplit() {
      return null;
    }
  }
}
