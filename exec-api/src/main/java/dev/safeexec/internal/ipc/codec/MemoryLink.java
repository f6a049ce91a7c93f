package dev.safeexec.internal.ipc.codec;

import dev.safeexec.internal.ipc.memory.Locator;
import dev.safeexec.internal.ipc.memory.Region;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import org.jspecify.annotations.Nullable;

/**
 * The side line over which two JVMs hand each other shared memory.
 *
 * <p>Memory has no name, so it can be opened only while its sender holds it. The receiver's code
 * may not be receiving for a long time, or until the sender has exited; this line's thread
 * therefore takes hold of the memory at once and keeps it until its message is read.
 */
public final class MemoryLink implements AutoCloseable {
  private sealed interface Note {}

  private record Offer(long parcel, List<Locator> regions) implements Note {}

  /** Answers the oldest unanswered offer. */
  private record Receipt(@Nullable String refusal) implements Note {}

  private final WireFormat<Note> notes;

  private final SideLine line;

  // All guarded by this.
  private final Map<Long, List<Region>> unclaimed = new HashMap<>();
  private final Queue<CompletableFuture<Receipt>> unanswered = new ArrayDeque<>();
  private boolean ended;
  private boolean closed;

  /** Takes over a connected socket, and starts a thread that ends with the connection. */
  public MemoryLink(SocketChannel socket, MessageApi api) throws IOException {
    notes = WireFormat.of(Note.class, MemoryLink.class, api);
    line = new SideLine(socket);
    line.start("memory", this::onFrame, this::onEnd);
  }

  /**
   * Returns once the other JVM holds the parcel's memory, and this one no longer does on its
   * account.
   *
   * @throws IOException if the other JVM is gone or cannot open the memory, or this thread is
   *     interrupted (it stays so); the parcel is then still whole
   */
  public void deliver(Attachments parcel) throws IOException {
    Offer offer = new Offer(parcel.number, parcel.locators());
    CompletableFuture<Receipt> answer = new CompletableFuture<>();
    synchronized (this) {
      if (ended) {
        throw gone();
      }
      send(offer);
      unanswered.add(answer);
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
              + ". Both must run as the same user and see the same /proc.");
    }
    parcel.drop();
  }

  private static IOException gone() {
    return new IOException("The other JVM closed the channel before it took the shared memory.");
  }

  private void send(Note note) {
    Encoder out = new Encoder(SideLine.MAX_FRAME_BYTES);
    notes.write(note, out);
    line.send(out.view());
  }

  private void onFrame(ByteBuffer frame) {
    Note note = notes.read(frame, null);
    if (note instanceof Offer offer) {
      send(new Receipt(accept(offer)));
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
        // A parcel whose delivery was interrupted may come again.
        if (!closed && unclaimed.putIfAbsent(offer.parcel(), List.copyOf(attached)) == null) {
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

  /** Passes the holds on a delivered parcel's regions to the caller. */
  synchronized List<Region> claim(long parcel) {
    List<Region> regions = unclaimed.remove(parcel);
    if (regions == null) {
      throw closed
          ? new CodecException("The message's shared memory was freed when its channel closed.")
          : Decoder.corrupt("it names shared memory that never arrived");
    }
    return regions;
  }

  synchronized void free(long parcel) {
    if (unclaimed.containsKey(parcel)) {
      claim(parcel).forEach(Region::release);
    }
  }

  /** Ends the connection, and frees the memory of messages that were never read. */
  @Override
  public synchronized void close() {
    closed = true;
    line.close();
    onEnd();
    List.copyOf(unclaimed.keySet()).forEach(this::free);
  }
}
