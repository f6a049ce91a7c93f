package dev.safeexec.internal.ipc.memory;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * One handle's hold on a region. The JDK guards the mapping, so an access that races with the end
 * throws. Only those who are taking a new hold are counted, and the last of them releases the
 * region.
 */
public final class Lease {
  private static final int ENDED = Integer.MIN_VALUE;

  private final Region region;

  /** The number of threads inside, plus {@link #ENDED} once ended. */
  private final AtomicInteger state = new AtomicInteger();

  private final AtomicReference<@Nullable String> endReason = new AtomicReference<>();
  private final AtomicBoolean released = new AtomicBoolean();
  private volatile boolean transferWanted;

  /** Takes over the caller's hold. */
  public Lease(Region region) {
    this.region = region;
  }

  /** Returns the region's length in bytes. */
  public long size() {
    return region.size();
  }

  /**
   * Returns the memory.
   *
   * @throws IllegalStateException if the lease has ended
   */
  @CanIgnoreReturnValue
  public Mapping enter() {
    if (!isOpen()) {
      throw ended();
    }
    return region.mapping;
  }

  private void countIn() {
    if (state.getAndIncrement() < 0) {
      countOut();
      throw ended();
    }
  }

  private IllegalStateException ended() {
    return new IllegalStateException(endReason.get());
  }

  private void countOut() {
    if (state.decrementAndGet() == ENDED) {
      releaseOnce();
    }
  }

  /** Returns a new hold on the region, which does not end with this lease. */
  public Region share() {
    countIn();
    try {
      return region.retain();
    } finally {
      countOut();
    }
  }

  /** Returns whether {@link #enter} would succeed. */
  public boolean isOpen() {
    return state.get() >= 0;
  }

  /** Makes the next message that carries the region end this lease. */
  public void wantTransfer() {
    enter();
    transferWanted = true;
  }

  /** Reports that a message now carries the region. */
  public void sent() {
    if (transferWanted) {
      end(
          "This SharedMemory was transferred to another JVM. To keep using it, send it without"
              + " transfer().");
    }
  }

  /** Ends the lease, without waiting for the threads inside. */
  public void close() {
    end("This SharedMemory is closed.");
  }

  private void end(String reason) {
    if (endReason.compareAndSet(null, reason) && state.addAndGet(ENDED) == ENDED) {
      releaseOnce();
    }
  }

  private void releaseOnce() {
    if (released.compareAndSet(false, true)) {
      region.release();
    }
  }
}
