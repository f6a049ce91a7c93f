package dev.safeexec.internal.ipc.codec;

import dev.safeexec.internal.base.Times;
import dev.safeexec.internal.ipc.memory.DescriptorSocket;
import dev.safeexec.internal.ipc.memory.Region;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;

/**
 * Shares memory with a JVM that is sandboxed, or with its parent, by passing open descriptors.
 * Neither side names a file, so neither can make the other open one.
 *
 * <p>The kernel holds a descriptor in transit, so the sender waits for no answer. The receiver
 * takes descriptors out of the socket when it reads their message, or when the socket is full.
 */
public final class DescriptorExchange extends MemoryLink {
  /** Bounds the descriptors that the other side can make this JVM hold for unread messages. */
  private static final int MAX_WAITING = 1024;

  /** A packet's tag is the number of the attachments, and in these low bits the region's place. */
  private static final int PLACE_BITS = 16;

  private static final long STALL_NANOS = 10 * Times.SECOND;

  private final DescriptorSocket socket;
  private final Runnable askForRoom;
  private final ReentrantLock sending = new ReentrantLock();

  // Both guarded by this.
  private final Map<Long, Integer> waiting = new HashMap<>();
  private boolean closed;

  /**
   * Takes over a socket.
   *
   * @param askForRoom makes the other side call {@link #collect}
   */
  public DescriptorExchange(DescriptorSocket socket, Runnable askForRoom) {
    this.socket = socket;
    this.askForRoom = askForRoom;
  }

  @Override
  public void deliver(Attachments attachments) throws IOException {
    List<Region> regions = attachments.retainRegions();
    try {
      if (regions.size() > MAX_WAITING) {
        throw new IOException(
            "a message to or from a sandbox holds at most " + MAX_WAITING + " blocks");
      }
      int[] descriptors = new int[regions.size()];
      for (int place = 0; place < descriptors.length; place++) {
        descriptors[place] = regions.get(place).sealedDescriptor();
      }
      // Together, or the packets of several senders could fill the other side with halves.
      sending.lock();
      try {
        for (int place = 0; place < descriptors.length; place++) {
          send(attachments.number << PLACE_BITS | place, descriptors[place]);
        }
      } finally {
        sending.unlock();
      }
    } finally {
      regions.forEach(Region::release);
    }
    attachments.drop();
  }

  private void send(long tag, int descriptor) throws IOException {
    long start = System.nanoTime();
    while (!socket.send(tag, descriptor)) {
      if (Thread.currentThread().isInterrupted()) {
        throw new InterruptedIOException("Interrupted while handing over shared memory.");
      }
      if (Times.left(STALL_NANOS, start) <= 0) {
        throw new IOException("the other JVM has too many blocks that it has not received yet");
      }
      askForRoom.run();
      LockSupport.parkNanos(Times.MILLISECOND);
    }
  }

  @Override
  public synchronized void collect() {
    // Counted in packets as well, since a sender could otherwise keep this loop going.
    for (int i = 0; i < MAX_WAITING && waiting.size() < MAX_WAITING; i++) {
      DescriptorSocket.Packet packet = socket.receive();
      if (packet == null) {
        return;
      }
      Integer earlier = waiting.put(packet.tag(), packet.descriptor());
      if (earlier != null) {
        DescriptorSocket.closeDescriptor(earlier); // Its delivery was interrupted and repeated.
      }
    }
  }

  @Override
  List<Region> claim(long number) {
    Queue<Integer> descriptors = remove(number);
    List<Region> regions = new ArrayList<>();
    try {
      while (!descriptors.isEmpty()) {
        regions.add(Region.adopt(descriptors.remove()));
      }
    } catch (IOException e) {
      regions.forEach(Region::release);
      throw new CodecException(
          "The message's shared memory was refused: " + e.getMessage() + ".", e);
    } finally {
      descriptors.forEach(DescriptorSocket::closeDescriptor);
    }
    synchronized (this) {
      if (regions.isEmpty()) {
        throw missing(closed);
      }
    }
    return regions;
  }

  @Override
  void free(long number) {
    remove(number).forEach(DescriptorSocket::closeDescriptor);
  }

  /** Takes out the descriptors at places 0, 1 and so on, also those still in the socket. */
  private synchronized Queue<Integer> remove(long number) {
    Queue<Integer> descriptors = new ArrayDeque<>();
    while (descriptors.size() < MAX_WAITING) {
      long tag = number << PLACE_BITS | descriptors.size();
      if (!waiting.containsKey(tag)) {
        collect();
      }
      Integer descriptor = waiting.remove(tag);
      if (descriptor == null) {
        break;
      }
      descriptors.add(descriptor);
    }
    return descriptors;
  }

  @Override
  public synchronized void close() {
    closed = true;
    socket.close();
    waiting.values().forEach(DescriptorSocket::closeDescriptor);
    waiting.clear();
  }
}
