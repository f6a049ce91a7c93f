package dev.safeexec.internal.ipc.codec;

import dev.safeexec.internal.ipc.memory.Lease;
import dev.safeexec.internal.ipc.memory.Locator;
import dev.safeexec.internal.ipc.memory.Region;
import java.io.IOException;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;

/**
 * The shared memory of one message that has been written and not yet sent. It keeps the memory
 * alive whatever the sender does with its handles.
 */
public final class Attachments {
  private static final AtomicLong LAST_NUMBER = new AtomicLong();

  /** The message's bytes begin with this, and name each handle by its place among the regions. */
  final long number = LAST_NUMBER.incrementAndGet();

  // Both guarded by this.
  private final IdentityHashMap<Lease, Integer> places = new IdentityHashMap<>();
  private final List<Region> regions = new ArrayList<>();

  Attachments() {}

  /** Returns the handle's place, the same each time that it occurs in the message. */
  synchronized int add(Lease lease) {
    if (!places.containsKey(lease)) {
      try {
        regions.add(lease.share());
      } catch (IllegalStateException ended) {
        throw new CodecException("The message cannot be sent. " + ended.getMessage(), ended);
      }
    }
    return places.computeIfAbsent(lease, added -> regions.size() - 1);
  }

  /** Carries out the transfers if the message was written whole, and otherwise lets go. */
  synchronized void seal(boolean whole) {
    if (whole) {
      places.keySet().forEach(Lease::sent);
    } else {
      drop();
    }
  }

  /** Returns the regions in order, each with a new hold that the caller must release. */
  synchronized List<Region> retainRegions() {
    List<Region> held = List.copyOf(regions);
    held.forEach(Region::retain);
    return held;
  }

  synchronized List<Locator> locators() throws IOException {
    List<Locator> locators = new ArrayList<>();
    for (Region region : regions) {
      locators.add(region.locator());
    }
    return locators;
  }

  /** Lets go of the memory, for a message that will never be sent. Harmless after delivery. */
  public synchronized void drop() {
    regions.forEach(Region::release);
    regions.clear();
  }
}
