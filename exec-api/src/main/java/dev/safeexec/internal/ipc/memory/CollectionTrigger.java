package dev.safeexec.internal.ipc.memory;

/**
 * Asks for a garbage collection when regions pile up. A forgotten handle is a few bytes of heap, so
 * a worker could otherwise hold gigabytes and never collect.
 *
 * <p>It asks only once the regions have grown by more than the heap's size and have doubled, so the
 * collections cost little beside making that much memory, and stop if the regions are all in use.
 */
final class CollectionTrigger {
  /** A small region still takes a descriptor and a mapping. */
  private static final long MIN_WEIGHT = 1 << 20;

  private static final Object LOCK = new Object();

  // Both guarded by LOCK.
  private static long held;
  private static long leastSinceCollection;

  private CollectionTrigger() {}

  static void add(long size) {
    synchronized (LOCK) {
      held += Math.max(size, MIN_WEIGHT);
    }
  }

  static void remove(long size) {
    synchronized (LOCK) {
      held -= Math.max(size, MIN_WEIGHT);
      leastSinceCollection = Math.min(leastSinceCollection, held);
    }
  }

  static void relieve() {
    synchronized (LOCK) {
      long growth = held - leastSinceCollection;
      if (growth < Math.max(Runtime.getRuntime().totalMemory(), leastSinceCollection)) {
        return;
      }
      leastSinceCollection = held;
    }
    System.gc();
  }
}
