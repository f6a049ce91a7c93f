package dev.safeexec.internal.ipc.jvm;

import dev.safeexec.internal.ipc.codec.Attachments;
import dev.safeexec.internal.ipc.codec.Encoder;
import dev.safeexec.internal.ipc.codec.MemoryLink;
import dev.safeexec.internal.ipc.codec.WireFormat;
import dev.safeexec.internal.ipc.link.Frame;
import dev.safeexec.internal.ipc.link.Link;
import dev.safeexec.internal.ipc.link.SendOutcome;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** Either end of a connection, where values become frames and frames values. It is thread-safe. */
public final class Endpoint {
  /** How long to wait for the news that the other side is dead, when a delivery has failed. */
  private static final long DYING_NANOS = 200_000_000;

  final ForkApi api;

  private final Link link;
  private final Handshake setup;
  private final @Nullable MemoryLink memory;

  /** Borrowed by one sender at a time, so that a user's codec never runs under a lock. */
  private final AtomicReference<@Nullable Encoder> idleEncoder = new AtomicReference<>();

  private final AtomicInteger receivers = new AtomicInteger();
  private volatile boolean exhausted;

  Endpoint(Link link, Handshake setup, ForkApi api) throws IOException {
    this.api = api;
    this.link = link;
    this.setup = setup;
    SocketChannel spare = link.spare();
    this.memory = spare == null ? null : new MemoryLink(spare, api);
  }

  /** The frames and flags underneath. */
  public Link link() {
    return link;
  }

  /** The user's arguments. */
  public List<String> args() {
    return setup.args();
  }

  /** The arguments for the {@link EntryPoint}. */
  public List<String> entryArgs() {
    return setup.entryArgs();
  }

  /**
   * Encodes and sends a value, with its shared memory.
   *
   * @throws dev.safeexec.command.ExecException if the value cannot be encoded, or its memory cannot
   *     be handed over
   */
  public <T extends @Nullable Object> SendOutcome send(
      int kind, WireFormat<T> wire, T value, long nanos) throws InterruptedException {
    Encoder encoder = idleEncoder.getAndSet(null);
    if (encoder == null) {
      encoder = new Encoder(link.limits().messageBytes());
    }
    Attachments undelivered = null;
    try {
      undelivered = wire.write(value, encoder);
      if (undelivered != null && !deliver(undelivered)) {
        return SendOutcome.CLOSED;
      }
      undelivered = null;
      return link.send(kind, encoder.array(), encoder.size(), nanos);
    } finally {
      if (undelivered != null) {
        undelivered.drop();
      }
      encoder.clear();
      idleEncoder.lazySet(encoder);
    }
  }

  /**
   * Hands over a message's shared memory, ahead of its frame. Unless this returns true, the parcel
   * is still the caller's.
   *
   * @return false if the other side has gone
   */
  public boolean deliver(Attachments parcel) throws InterruptedException {
    try {
      if (memory == null) {
        throw new IOException("its types were not declared to carry any");
      }
      memory.deliver(parcel);
      return true;
    } catch (IOException e) {
      if (link.awaitGone(DYING_NANOS)) {
        return false;
      }
      throw api.failed("A message's shared memory could not be handed over: " + e, e);
    }
  }

  /** Decodes a frame. */
  public <T extends @Nullable Object> T read(WireFormat<T> wire, Frame frame) {
    if (frame.skipped()) {
      throw api.badMessage(
          "A message of "
              + frame.length()
              + " bytes does not fit in the receiver's heap. Raise the heap, send it in parts, or"
              + " put the data in SharedMemory.",
          null);
    }
    return wire.read(ByteBuffer.wrap(frame.bytes()), memory);
  }

  /** Frees the shared memory of a message that nobody wants. */
  public void discard(WireFormat<?> wire, Frame frame) {
    wire.discard(ByteBuffer.wrap(frame.bytes()), memory);
  }

  /** Keeps shared memory claimable while one of several threads takes and decodes a frame. */
  void beginReceive() {
    if (memory != null) {
      receivers.incrementAndGet();
    }
  }

  /** Releases everything once the last frame from a dead JVM has been decoded. */
  void endReceive() {
    if (memory != null) {
      if (link.gone() && link.drained()) {
        exhausted = true;
      }
      if (receivers.decrementAndGet() == 0 && exhausted) {
        release();
      }
    }
  }

  /** Frees shared memory that was never received. Call it when no more frames will be decoded. */
  public void release() {
    if (memory != null) {
      memory.close();
    }
  }

  /** Leaves {@link #release} to another thread that is still working through the queue. */
  public void releaseUnlessRead() {
    beginReceive();
    if (!link.readByAnother()) {
      exhausted = true;
    }
    endReceive();
  }
}
