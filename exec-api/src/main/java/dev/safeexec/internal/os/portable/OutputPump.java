package dev.safeexec.internal.os.portable;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.safeexec.internal.os.ReadEnd;
import dev.safeexec.internal.os.Readiness;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Turns a blocking process stream into a non-blocking one. A thread reads ahead into a ring buffer
 * while the lifecycle takes from it.
 */
final class OutputPump extends Readiness implements ReadEnd, OutputReader {
  private static final int FIRST_SIZE = 8 * 1024;

  /** A read of this size shows that the child writes in bulk, and is worth a larger ring. */
  private static final int BUSY_READ = FIRST_SIZE / 2;

  /** What a pipe holds. The JDK allocates native memory for as much as a read asks for. */
  private static final int LARGEST_READ = 64 * 1024;

  /** Only the reading thread replaces it, and only while it is empty. */
  private volatile byte[] ring = new byte[FIRST_SIZE];

  /** How many bytes the reading thread has added, in all. */
  private volatile long added;

  /** How many the lifecycle has taken. */
  private volatile long taken;

  private volatile boolean ended;
  private volatile boolean closed;

  /** The reading thread, while it waits for room. */
  private volatile @Nullable Thread stalled;

  @GuardedBy("this")
  private @Nullable Throwable failure;

  @Override
  @SuppressWarnings("NonAtomicVolatileUpdate") // Each counter has one writer.
  public void readAll(InputStream in) {
    try {
      for (int room; (room = awaitRoom()) > 0; ) {
        int count = in.read(ring, (int) (added % ring.length), Math.min(room, LARGEST_READ));
        if (count < 0) {
          break;
        }
        added += count;
        announce();
        if (added >= FIRST_SIZE && ring.length < CHUNK && count >= BUSY_READ) {
          grow();
        }
      }
    } catch (IOException | OutOfMemoryError e) {
      synchronized (this) {
        failure = e;
      }
    }
    ended = true;
    announce();
  }

  /** Returns how many bytes fit in one piece, or 0 once closed. */
  private int awaitRoom() {
    awaitAtMost(ring.length - 1);
    int size = ring.length;
    long used = added - taken;

    return closed ? 0 : (int) Math.min(size - used, size - added % size);
  }

  private void awaitAtMost(int unread) {
    while (added - taken > unread && !closed) {
      stalled = Thread.currentThread();
      if (added - taken > unread && !closed) {
        // Only the child's own streams end a pump; giving up on an interrupt would lose output.
        Thread.interrupted();
        LockSupport.park(this);
      }
      stalled = null;
    }
  }

  /** Tells whether its thread is waiting for more, so that some process still holds the pipe. */
  boolean isHeldOpen() {
    return !ended && !closed && stalled == null;
  }

  private void grow() {
    awaitAtMost(0);
    try {
      ring = new byte[CHUNK];
    } catch (OutOfMemoryError shortage) {
      // The small one does the same job, more slowly.
    }
  }

  @Override
  protected boolean isReady() {
    return added != taken || ended || closed;
  }

  @Override
  @SuppressWarnings("NonAtomicVolatileUpdate") // Each counter has one writer.
  public int read(int wanted, Receiver receiver) throws IOException {
    boolean wasEnded = ended;
    long unread = added - taken;
    if (unread == 0) {
      return wasEnded ? end() : 0;
    }
    byte[] bytes = ring;
    int start = (int) (taken % bytes.length);
    int count =
        (int) Math.min(Math.min(unread, Math.max(wanted, FIRST_SIZE)), bytes.length - start);
    ByteBuffer piece = ByteBuffer.wrap(bytes, start, count);
    try {
      receiver.receive(piece);
    } finally {
      taken += count;
      LockSupport.unpark(stalled);
    }
    return count;
  }

  private synchronized int end() throws IOException {
    if (failure != null) {
      throw failure instanceof IOException e ? e : new IOException(failure);
    }
    return -1;
  }

  /** Nothing frees a thread inside {@code read}, so the stream is closed when it next wakes. */
  @Override
  public void close() {
    closed = true;
    stopWatching();
    LockSupport.unpark(stalled);
  }
}
