package dev.safeexec.internal.ipc.link;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;

/**
 * The Jazzer target for the link. The input is a script for a hostile fork, which mixes real frames
 * with writes anywhere in the shared memory, and for the calls that its parent makes in between.
 * Those must return, throw nothing, give only frames within the limits, and allocate no more than
 * the limits allow.
 */
public final class LinkFuzzer {
  static final QueueLimits LIMITS = new QueueLimits(2 << 20, 8, 1 << 20);

  private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();
  private static final int STEP_BYTES = 8;
  private static final byte[] PAYLOAD = new byte[3 << 20];
  private static final int[] CELLS = {
    Ring.WRITTEN, Ring.READ, Ring.TAKEN_MESSAGES, Ring.TAKEN_BYTES,
    Ring.READER_ASLEEP, Ring.FLAGS, Ring.WRITER_ASLEEP, Ring.WRITER_QUEUED
  };

  /** One pass over the ring can begin four large frames and end a fifth. */
  private static final long ALLOWANCE = 5L * LIMITS.frameBytes() + (1 << 20);

  private final LinkPair pair;
  private final Ring toParent;
  private int written;
  private int frames;

  private LinkFuzzer(LinkPair pair) {
    this.pair = pair;
    this.toParent = pair.thirdView().ring(false);
  }

  public static void fuzzerTestOneInput(byte[] script) throws Exception {
    try {
      play(script);
    } catch (ExcessAllocation once) {
      // Loading a class counts too, and under Jazzer takes megabytes, so an excess must repeat.
      play(script);
    }
  }

  private static final class ExcessAllocation extends AssertionError {
    private static final long serialVersionUID = 1L;

    ExcessAllocation(long bytes) {
      super("One call allocated " + bytes + " bytes");
    }
  }

  /** Returns how it went: the fault that the parent found, or else whether it received a frame. */
  @CanIgnoreReturnValue
  static String play(byte[] script) throws Exception {
    try (LinkPair pair = LinkPair.connect(Route.UNIX_SOCKET, LIMITS)) {
      LinkFuzzer fuzzer = new LinkFuzzer(pair);
      for (ByteBuffer steps = ByteBuffer.wrap(script); steps.remaining() >= STEP_BYTES; ) {
        fuzzer.step(steps.get() & 0xFF, steps.get() & 0xFF, steps.getChar(), steps.getInt());
      }
      pair.parent().close();
      for (int left = 100_000; fuzzer.receive() != Frame.END; left--) {
        if (left == 0) {
          throw new AssertionError("A closed link never ends");
        }
      }
      String fault = pair.parent().fault();
      return fault != null
          ? fault.replaceAll("-?\\d+", "N")
          : fuzzer.frames > 0 ? "frames" : "nothing";
    }
  }

  private void step(int action, int small, int medium, int large) throws InterruptedException {
    Link parent = pair.parent();
    long before = THREADS.getCurrentThreadAllocatedBytes();
    switch (action % 16) {
      case 0, 1, 2 -> chunk(small, medium % 5000, medium % 5000);
      case 3 -> chunk(small, Math.floorMod(large, PAYLOAD.length), Ring.MAX_CHUNK);
      case 4 -> chunk(Ring.CONTINUED, large, medium);
      case 5 -> chunk(small - 2, large >> small, medium);
      case 6 -> pair.thirdView().ring(small > 127).set(CELLS[small % CELLS.length], large);
      case 7 -> pair.thirdView().enter().put(Math.floorMod(large, LinkMemory.BYTES), (byte) small);
      case 8 -> pair.thirdView().enter().put(headerByte(medium), (byte) small);
      case 9, 10, 11 -> receive();
      case 12 -> parent.send(0, PAYLOAD, Math.floorMod(large, LIMITS.messageBytes()), 0);
      case 13 -> parent.setAside();
      case 14 -> parent.fatalException();
      default -> {
        parent.raise(small > 200 ? Flag.FINISHED : Flag.DRAIN);
        if (parent.unreceived() < 0) {
          throw new AssertionError("A negative count of messages");
        }
      }
    }
    long allocated = THREADS.getCurrentThreadAllocatedBytes() - before;
    if (allocated > ALLOWANCE) {
      throw new ExcessAllocation(allocated);
    }
  }

  /** Writes a chunk whose check is right, as a fork that knows the protocol can. */
  private void chunk(int kind, int length, int size) {
    int chunk = Math.min(size, Ring.MAX_CHUNK);
    toParent.putChunk(written, kind, PAYLOAD, length, 0, chunk);
    written += Ring.footprint(chunk);
    toParent.set(Ring.WRITTEN, written);
  }

  private int headerByte(int which) {
    int unread = Math.floorMod(toParent.get(Ring.READ) + which % Ring.HEADER, Ring.CAPACITY);
    return LinkMemory.RINGS + Ring.CAPACITY + unread;
  }

  @CanIgnoreReturnValue
  private Frame receive() throws InterruptedException {
    Frame frame = pair.parent().receive(0);
    if (frame == Frame.END && !pair.parent().gone() && pair.parent().fault() == null) {
      throw new AssertionError("The messages of a live fork ended without a fault");
    }
    if (frame != null && frame != Frame.END) {
      frames++;
      if (frame.length() > LIMITS.frameBytes() || frame.kind() < 0 || frame.kind() > 254) {
        throw new AssertionError(
            "A frame of kind " + frame.kind() + " has " + frame.length() + " bytes");
      }
    }
    return frame;
  }
}
