package dev.safeexec.internal.ipc.codec;

import dev.safeexec.internal.ipc.memory.Locator;
import dev.safeexec.internal.ipc.memory.Region;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutionException;
import org.jspecify.annotations.Nullable;

/**
 * Shares memory between JVMs that trust each other, by telling where its file can be opened.
 *
 * <p>That works only while the sender holds the memory. The receiver's code may not be receiving
 * for a long time, or until the sender has exited. A thread therefore opens the file at once and
 * answers with a receipt, for which the sender waits.
 */
public final class LocatorExchange extends MemoryLink {
  private sealed interface Note {}

  private record Offer(long number, List<Locator> regions) implements Note {}

  /** Answers the oldest unanswered offer. */
  private record Receipt(@Nullable String refusal) implements Note {}

  private final WireFormat<Note> notes;

  private final PacketSocket line;

  // All guarded by this.
  private final Map<Long, List<Region>> unclaimed = new HashMap<>();
  private final Queue<CompletableFuture<Receipt>> unanswered = new ConcurrentLinkedQueue<>();
  private boolean ended;
  private boolean closed;

  /** Takes over a connected socket, and starts a thread that ends with the connection. */
  public LocatorExchange(SocketChannel socket, MessageApi api) throws IOException {
    notes = WireFormat.of(Note.class, LocatorExchange.class, api);
    line = new PacketSocket(socket);
    line.start("memory", this::onFrame, this::onEnd);
  }

  @Override
  public void deliver(Attachments attachments) throws IOException {
    Offer offer = new Offer(attachments.number, attachments.locators());
    CompletableFuture<Receipt> answer = new CompletableFuture<>();
    synchronized (this) {
      if (ended) {
        throw gone();
      }
      ByteBuffer packet = PacketSocket.pack(encode(offer));
      unanswered.add(answer);
      line.send(packet);
    }
    String refusal;
    try {
      refusal = answer.get().refusal();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("Interrupted while handing over shared memory.");
    } catch (ExecutionException e) {
      throw gone();
    }
    if (refusal != null) {
      throw new IOException(
          "The other JVM cannot open the shared memory: "
              + refusal
              + ". Both must run as the same user and see the same /proc, and the sender must be"
              + " dumpable, which a JVM is not if its java has file capabilities or is setuid.");
    }
    attachments.drop();
  }

  private static IOException gone() {
    return new IOException("The other JVM closed the channel before it took the shared memory.");
  }

  private ByteBuffer encode(Note note) {
    Encoder out = new Encoder(PacketSocket.MAX_FRAME_BYTES);
    notes.write(note, out);
    return out.view();
  }

  private void onFrame(ByteBuffer frame) {
    Note note = notes.read(frame, null);
    if (note instanceof Offer offer) {
      line.send(PacketSocket.pack(encode(new Receipt(accept(offer)))));
    } else {
      synchronized (this) {
        unanswered.remove().complete((Receipt) note);
      }
    }
  }

  /** Takes all of an offer, or none of it and says why. */
  private @Nullable String accept(Offer offer) {
    List<Region> attached = new ArrayList<>();
    try {
      for (Locator region : offer.regions()) {
        attached.add(Region.attach(region));
      }
      synchronized (this) {
        // Attachments whose delivery was interrupted may come again.
        if (!closed && unclaimed.putIfAbsent(offer.number(), List.copyOf(attached)) == null) {
          attached.clear();
        }
      }
      return null;
    } catch (IOException e) {
      return e.toString();
    } finally {
      attached.forEach(Region::release);
    }
  }

  private synchronized void onEnd() {
    ended = true;
    unanswered.forEach(answer -> answer.completeExceptionally(gone()));
    unanswered.clear();
  }

  @Override
  synchronized List<Region> claim(long number) {
    List<Region> regions = unclaimed.remove(number);
    if (regions == null) {
      throw missing(closed);
    }
    return regions;
  }

  @Override
  synchronized void free(long number) {
    if (unclaimed.containsKey(number)) {
      claim(number).forEach(Region::release);
    }
  }

  @Override
  public synchronized void close() {
    closed = true;
    line.close();
    onEnd();
    List.copyOf(unclaimed.keySet()).forEach(this::free);
  }
}
