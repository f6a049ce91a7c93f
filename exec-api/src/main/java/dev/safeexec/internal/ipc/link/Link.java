package dev.safeexec.internal.ipc.link;

import dev.safeexec.internal.base.Times;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * One process's end of the connection. It is thread-safe.
 *
 * <p>Senders and receivers do their own copying. The link's one thread sleeps on the control
 * socket, and is woken only by a full ring, a flag, or the death of the other process, which it
 * therefore sees however full the queues are.
 */
public final class Link {
  private static final long POLL_NANOS = 5_000_000;

  private final LinkFile file;
  private final Ring in;
  private final Ring out;
  private final ByteBuffer scratch;
  private final QueueLimits limits;
  private final WakeupSocket data;
  private final WakeupSocket control;
  private final @Nullable SocketChannel spare;
  private final RingReader inbound;
  private final RingWriter outbound;

  private volatile boolean gone;
  private volatile boolean polling;

  Link(LinkFile file, List<SocketChannel> sockets, QueueLimits limits, boolean parent)
      throws IOException {
    this.file = file;
    this.in = file.ring(!parent);
    this.out = file.ring(parent);
    this.scratch = file.scratch();
    this.limits = limits;
    this.spare = sockets.size() > 2 ? sockets.get(2) : null;
    this.data = new WakeupSocket(sockets.get(0));
    try {
      this.control = new WakeupSocket(sockets.get(1));
    } catch (IOException e) {
      this.data.close();
      throw e;
    }
    this.inbound = new RingReader(in, limits, this.data, this.control);
    this.outbound = new RingWriter(out, in, inbound, limits, this.data, this.control, parent);
  }

  /**
   * Starts the link's thread.
   *
   * @param last what it runs when the other process has gone
   */
  public void start(String threadName, Runnable last) {
    Runnable watch =
        new Runnable() {
          @Override
          public void run() {
            try {
              watch();
            } finally {
              last.run();
            }
          }
        };
    Thread thread = new Thread(null, watch, threadName, 0, false);
    thread.setDaemon(true);
    thread.start();
  }

  private void watch() {
    while (true) {
      try {
        // An interrupt from a sweep over all threads would make every wait return at once.
        Thread.interrupted();
        if (polling) {
          LockSupport.parkNanos(POLL_NANOS);
        }
        if (!control.listen(polling ? 0 : Times.NEVER)) {
          close();
          return;
        }
        outbound.wake();
        if (in.get(Ring.WRITER_ASLEEP) != 0) {
          inbound.spill();
        }
        synchronized (this) {
          notifyAll();
        }
      } catch (OutOfMemoryError e) {
        // Other code filled the heap. This thread must live on, to see the other process die.
        LockSupport.parkNanos(POLL_NANOS);
      }
    }
  }

  /** Keeps the link's thread out of native code, where it would delay the JVM's exit by 300 ms. */
  public void prepareForExit() {
    polling = true;
    control.wakeListener();
  }

  /** One more socket to the other process, if one was asked for. The caller closes it. */
  public @Nullable SocketChannel spare() {
    return spare;
  }

  /** The limits of each direction. */
  public QueueLimits limits() {
    return limits;
  }

  /** Queues the first {@code length} bytes as one frame, waiting up to {@code nanos} for room. */
  public SendOutcome send(int kind, byte[] bytes, int length, long nanos)
      throws InterruptedException {
    return outbound.send(kind, bytes, length, nanos);
  }

  /**
   * Takes the next frame.
   *
   * @return the frame; {@link Frame#END} once the other side has finished or gone and every frame
   *     is taken, or at a {@link #fault}; null on a timeout or a {@link #wakeReceiver}
   */
  public @Nullable Frame receive(long nanos) throws InterruptedException {
    Frame frame = inbound.receive(nanos);
    if (frame == Frame.END && fault() == null && !raised(Flag.FINISHED)) {
      close(); // This thread saw the death before the link's own did.
    }
    return frame;
  }

  /** Makes the current or the next wait in {@link #receive} return null. */
  public void wakeReceiver() {
    inbound.nudge();
  }

  /** Raises a flag for the other side. After {@link Flag#FINISHED} every send is refused. */
  public void raise(Flag flag) {
    if (flag == Flag.FINISHED) {
      outbound.close();
    }
    synchronized (this) {
      out.set(Ring.FLAGS, out.get(Ring.FLAGS) | flag.bit());
    }
    control.ring();
    if (flag == Flag.FINISHED) {
      data.ring();
    }
  }

  /** Whether the other side has raised this flag. */
  public boolean raised(Flag flag) {
    return (in.get(Ring.FLAGS) & flag.bit()) != 0;
  }

  /** Waits for the other side to raise a flag. False on a timeout, or if it went without. */
  public synchronized boolean awaitRaised(Flag flag, long nanos) throws InterruptedException {
    long start = System.nanoTime();
    for (long left = nanos; !gone && !raised(flag) && left > 0; left = Times.left(nanos, start)) {
      TimeUnit.NANOSECONDS.timedWait(this, left);
    }
    return raised(flag);
  }

  /** Waits for the other process to go. False on a timeout. */
  public synchronized boolean awaitGone(long nanos) throws InterruptedException {
    long start = System.nanoTime();
    for (long left = nanos; !gone && left > 0; left = Times.left(nanos, start)) {
      TimeUnit.NANOSECONDS.timedWait(this, left);
    }
    return gone;
  }

  /** Whether the other process has gone. */
  public boolean gone() {
    return gone;
  }

  /** Why nothing more can be received although the other side sent more, or null. */
  public @Nullable String fault() {
    return inbound.fault();
  }

  /** Reports the exception that ends this process. It needs no room in the queue. */
  public void sendLastWords(ExceptionReport thrown, long nanos) throws InterruptedException {
    byte[] bytes = thrown.toBytes();
    outbound.send(Frame.LAST_WORDS, bytes, bytes.length, nanos);
  }

  /** The exception that ended the other process, if it could tell. */
  public @Nullable ExceptionReport lastWords() {
    Frame frame = inbound.lastWords();
    return frame == null ? null : ExceptionReport.fromBytes(frame.bytes());
  }

  /** How many frames the other side has yet to take. Call it once this side has finished. */
  public int unreceived() {
    return outbound.unreceived();
  }

  /** If the other side is held up by a full queue, drops what it sends for this long. */
  public void makeRoom(long nanos) throws InterruptedException {
    if (in.get(Ring.WRITER_QUEUED) != Ring.NOT_WAITING) {
      long start = System.nanoTime();
      Frame dropped;
      do {
        dropped = receive(Times.left(nanos, start));
      } while (dropped != null && dropped != Frame.END && Times.left(nanos, start) > 0);
    }
  }

  /** Whether no frame is waiting to be received. */
  public boolean drained() {
    return inbound.drained();
  }

  /** Whether a live thread other than the caller was the last to receive. */
  public boolean readByAnother() {
    return inbound.readByAnother();
  }

  /** 8 KiB that both processes see, zero at first, for the protocol that runs over this link. */
  public ByteBuffer sharedArea() {
    return scratch;
  }

  /**
   * Releases the sockets and memory, and ends the link's thread. Frames already sent can still be
   * received. Call it only once the other process is dead.
   */
  public void close() {
    gone = true; // First, so that whoever is refused below can tell why.
    try {
      outbound.close();
      inbound.close();
      file.discardRings();
    } finally {
      data.close();
      control.close();
      synchronized (this) {
        notifyAll();
      }
    }
  }
}
