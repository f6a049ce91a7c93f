package dev.safeexec.internal.ipc.jvm;

import dev.safeexec.internal.ipc.codec.Attachments;
import dev.safeexec.internal.ipc.codec.DescriptorExchange;
import dev.safeexec.internal.ipc.codec.Encoder;
import dev.safeexec.internal.ipc.codec.LocatorExchange;
import dev.safeexec.internal.ipc.codec.MemoryLink;
import dev.safeexec.internal.ipc.codec.WireFormat;
import dev.safeexec.internal.ipc.link.Connection;
import dev.safeexec.internal.ipc.link.Frame;
import dev.safeexec.internal.ipc.link.Link;
import dev.safeexec.internal.ipc.link.Route;
import dev.safeexec.internal.ipc.link.SendOutcome;
import dev.safeexec.internal.ipc.memory.Region;
import java.io.IOException;
import java.nio.ByteBuffer;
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
  private final Handshake handshake;
  private final boolean untrusted;
  private final @Nullable MemoryLink memory;

  /** Borrowed by one sender at a time, so that a user's codec never runs under a lock. */
  private final AtomicReference<@Nullable Encoder> idleEncoder = new AtomicReference<>();

  private final AtomicInteger receivers = new AtomicInteger();
  private volatile boolean exhausted;

  Endpoint(Connection connection, Handshake handshake, ForkApi api, boolean parent)
      throws IOException {
    this.api = api;
    this.link = connection.link();
    this.handshake = handshake;
    this.untrusted = parent && handshake.invitation().route() == Route.STDIN;
    if (connection.descriptorSocket() != null) {
      memory = new DescriptorExchange(connection.descriptorSocket(), link::wakeOtherSide);
    } else if (connection.memorySocket() != null) {
      memory = new LocatorExchange(connection.memorySocket(), api);
    } else {
      memory = null;
    }
  }

  /** The frames and flags underneath. */
  public Link link() {
    return link;
  }

  /** The user's arguments. */
  public List<String> args() {
    return handshake.args();
  }

  /** The arguments for the {@link EntryPoint}. */
  public List<String> entryArgs() {
    return handshake.entryArgs();
  }

  /**
   * Encodes and sends a value, with its shared memory.
   *
   * @throws dev.safeexec.command.ExecException if the value cannot be encoded, or its memory cannot
   *     be handed over
   */
  public <T extends @Nullable Object> SendOutcome send(
      int kind, WireFormat<T> format, T value, long nanos) throws InterruptedException {
    Encoder encoder = idleEncoder.getAndSet(null);
    if (encoder == null) {
      encoder = new Encoder(link.limits().messageBytes());
    }
    Attachments undelivered = null;
    try {
      undelivered = format.write(value, encoder);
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
   * Hands over a message's shared memory, ahead of its frame. Unless this returns true, the
   * attachments are still the caller's.
   *
   * @return false if the other side has gone
   */
  public boolean deliver(Attachments attachments) throws InterruptedException {
    try {
      if (memory == null) {
        throw new IOException("its types were not declared to carry any");
      }
      memory.deliver(attachments);
      return true;
    } catch (IOException e) {
      if (link.awaitGone(DYING_NANOS)) {
        return false;
      }
      throw api.failed("A message's shared memory could not be handed over: " + e.getMessage(), e);
    }
  }

  /** Decodes a frame. */
  public <T extends @Nullable Object> T read(WireFormat<T> format, Frame frame) {
    if (frame.skipped()) {
      throw api.badMessage(
          "A message of "
              + frame.length()
              + " bytes does not fit in the receiver's heap. Raise the heap, send it in parts, or"
              + " put the data in SharedMemory.",
          null);
    }
    ByteBuffer bytes = ByteBuffer.wrap(frame.bytes());
    return untrusted
        ? format.readUntrusted(bytes, memory, link.limits().messageBytes())
        : format.read(bytes, memory);
  }

  /** Frees the shared memory of a message that nobody wants. */
  public void discard(WireFormat<?> format, Frame frame) {
    format.discard(ByteBuffer.wrap(frame.bytes()), memory);
  }

  /** Takes in shared memory for which the other side has no more room. */
  void collectMemory() {
    if (memory != null) {
      memory.collect();
    }
  }

  /** Deletes the files of its shared memory, on a system where a killed JVM leaves them. */
  void otherSideDied() {
    if (memory != null) {
      Region.deleteFilesOfTheDead();
    }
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
