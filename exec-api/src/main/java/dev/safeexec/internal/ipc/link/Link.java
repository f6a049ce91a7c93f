package dev.safeexec.internal.ipc.link;

import dev.safeexec.internal.base.Shortages;
import dev.safeexec.internal.base.Threads;
import dev.safeexec.internal.base.Times;
import java.io.IOException;
import java.nio.channels.SocketChannel;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * One process's end of the connection. It is thread-safe, and a call that runs out of heap can be
 * repeated without losing a frame.
 */
public final class Link {
  private static final long POLL_NANOS = 5 * Times.MILLISECOND;

  private final LinkMemory memory;
  private final Ring in;
  private final Ring out;
  private final QueueLimits limits;
  private final WakeupSocket data;
  private final WakeupSocket control;
  private final RingReader reader;
  private final RingWriter writer;
  private final ReceiverWatch receivers;

  private int raisedHere; // Guarded by this.
  private volatile boolean gone;
  private volatile boolean polling;

  /** What the link's thread tells. Both calls are repeated if they run out of heap or threads. */
  public interface Listener {
    /** A flag may have been raised, a {@link #fault} found, or {@link #wakeOtherSide} called. */
    default void woken() {}

    /** The other process has gone, or the link was closed. The thread ends after this. */
    default void ended() {}
  }

  /** Takes over the two sockets, which may be one and the same. */
  Link(
      LinkMemory memory,
      SocketChannel data,
      SocketChannel control,
      QueueLimits limits,
      boolean parent)
      throws IOException {
    this.memory = memory;
    this.in = memory.ring(!parent);
    this.out = memory.ring(parent);
    this.limits = limits;
    this.data = new WakeupSocket(data, 'd');
    try {
      this.control = new WakeupSocket(control, 'c');
    } catch (IOException | Error e) {
      this.data.close();
      throw e;
    }
    if (data.equals(control)) {
      this.data.shareWith(this.control);
    }
    this.reader = new RingReader(in, limits, this.data, this.control, parent);
    this.receivers = new ReceiverWatch(reader);
    this.writer = new RingWriter(out, in, receivers, limits, this.data, this.control, parent);
  }

  /** Starts the link's thread. */
  public void start(String threadName, Listener listener) {
    Runnable watch =
        new Runnable() {
          @Override
          public void run() {
            watch(listener);
          }
        };
    Runnable outlastingShortages =
        new Runnable() {
          @Override
          public void run() {
            Shortages.outlast(watch);
          }
        };
    Threads.create(threadName, outlastingShortages).start();
  }

  private void watch(Listener listener) {
    do {
      // An interrupt from a sweep over all threads would make every wait return at once.
      Thread.interrupted();
      writer.wake();
      synchronized (this) {
        notifyAll();
      }
      try {
        if (in.get(Ring.WRITER_ASLEEP) != 0) {
          reader.spill();
        }
      } catch (OutOfMemoryError shortage) {
        // The writer asks again. Meanwhile this thread must go on watching for a death.
      }
      listener.woken();
      if (polling) {
        LockSupport.parkNanos(POLL_NANOS);
      }
    } while (control.listen(polling ? 0 : Times.NEVER));
    close();
    listener.ended();
  }

  /** Keeps the link's thread out of native code, where it would delay the JVM's exit by 300 ms. */
  public void prepareForExit() {
    polling = true;
    control.wakeListener();
  }

  /** The limits of each direction. */
  public QueueLimits limits() {
    return limits;
  }

  /** Queues the first {@code length} bytes as one frame, waiting up to {@code nanos} for room. */
  public SendOutcome send(int kind, byte[] bytes, int length, long nanos)
      throws InterruptedException {
    return writer.send(kind, bytes, length, nanos);
  }

  /**
   * Takes the next frame.
   *
   * @return the frame; {@link Frame#END} once the other side has finished or gone and every frame
   *     is taken, or at a {@link #fault}; null on a timeout or after {@link #wakeReceiver}
   */
  public @Nullable Frame receive(long nanos) throws InterruptedException {
    Frame frame = reader.receive(nanos);
    if (frame == Frame.END && fault() == null && !reader.finished()) {
      close(); // This thread saw the death before the link's own did.
    }
    return frame;
  }

  /** Makes the current or the next wait in {@link #receive} return null. */
  public void wakeReceiver() {
    reader.wake();
  }

  /** Makes the other side's thread call {@link Listener#woken}. */
  public void wakeOtherSide() {
    control.wakeOtherSide();
  }

  /** Raises a flag for the other side. After {@link Flag#FINISHED} every send is refused. */
  public void raise(Flag flag) {
    if (flag == Flag.FINISHED) {
      writer.close();
    }
    synchronized (this) {
      raisedHere |= flag.bit();
      out.set(Ring.FLAGS, raisedHere);
    }
    control.wakeOtherSide();
    if (flag == Flag.FINISHED) {
      data.wakeOtherSide();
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

  /** Whether the other process has gone, or at least has closed its sockets. */
  public boolean gone() {
    return gone;
  }

  /** How the other side broke the protocol, after which nothing more is received; or null. */
  public @Nullable String fault() {
    return reader.fault();
  }

  /** Reports the exception that ends this process. It needs no room in the queue. */
  public void sendFatalException(ExceptionReport report, long nanos) throws InterruptedException {
    byte[] bytes = report.toBytes();
    writer.send(Frame.FATAL_EXCEPTION, bytes, bytes.length, nanos);
  }

  /** The exception that ended the other process, if it could tell. */
  public @Nullable ExceptionReport fatalException() {
    Frame frame = reader.fatalException();
    return frame == null ? null : ExceptionReport.fromBytes(frame.bytes());
  }

  /** How many frames the other side has yet to take. Call it once this side has finished. */
  public int unreceived() {
    return writer.unreceived();
  }

  /**
   * Lets the other side go on sending while nobody receives, by keeping its frames outside the
   * queue, up to as many bytes again as the queue holds. No frame is lost or changes its place.
   *
   * @return whether that made any room
   */
  public boolean setAside() {
    return reader.setAside();
  }

  /** Whether the other side says that it is waiting for room in this side's queue. */
  public boolean otherSideWaitsForRoom() {
    return in.get(Ring.WRITER_QUEUED) != Ring.NOT_WAITING;
  }

  /** A number that changes whenever a frame is received. */
  public int receiveCount() {
    return reader.progress();
  }

  /** Whether no frame is waiting to be received. */
  public boolean drained() {
    return reader.drained();
  }

  /** Whether a live thread other than the caller was the last to receive. */
  public boolean readByAnother() {
    return reader.otherReceiver() != null;
  }

  /** Whether no other thread can be expected to receive, given that none has for this long. */
  public boolean nobodyWillReceive(long stillNanos) {
    return receivers.nobodyWillReceive(stillNanos);
  }

  /** Notes that the caller has entered, or left, a loop that receives until the end. */
  public void setReceivingInLoop(boolean entered) {
    receivers.setLooping(entered);
  }

  /** The bytes that both processes see, for the protocol that runs over this link. */
  public SharedArea sharedArea() {
    return new SharedArea(memory);
  }

  /**
   * Releases the sockets and memory, and ends the link's thread. Frames already sent can still be
   * received. The other process must be dead, or about to be killed.
   */
  public void close() {
    gone = true; // First, so that whoever is refused below can tell why.
    try {
      writer.close();
      reader.close();
      memory.discardRings();
    } catch (OutOfMemoryError shortage) {
      // The frames stay in the ring, where receivers find them. The last one closes again.
    } finally {
      data.close();
      control.close();
      synchronized (this) {
        notifyAll();
      }
    }
  }
}
