package dev.safeexec.internal.run.stop;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Finds the application's own shutdown hooks, which the JDK does not list. A hook is a thread that
 * is made early and started only at shutdown. So it has a lower id than a thread that we make as a
 * marker, and yet was not alive at that time.
 */
final class OtherHooks {
  private final long marker;

  /** Sorted. */
  private final long[] aliveAtMarker;

  private OtherHooks(long marker, long[] aliveAtMarker) {
    this.marker = marker;
    this.aliveAtMarker = aliveAtMarker;
  }

  /** Takes note of the threads as they are now. That is cheap if none was made since the last. */
  static OtherHooks note(@Nullable OtherHooks last) {
    long marker = new Thread(null, null, "", 0, false).threadId();
    if (last != null && marker == last.marker + 1) {
      return new OtherHooks(marker, last.aliveAtMarker);
    }
    List<Thread> threads = liveThreads();
    long[] alive = new long[threads.size()];
    for (int i = 0; i < alive.length; i++) {
      alive[i] = threads.get(i).threadId();
    }
    Arrays.sort(alive);
    return new OtherHooks(marker, alive);
  }

  /** Returns the hooks that are running now, other than the library's own. */
  List<Thread> running() {
    List<Thread> hooks = new ArrayList<>();
    for (Thread thread : liveThreads()) {
      if (thread.threadId() < marker
          && Arrays.binarySearch(aliveAtMarker, thread.threadId()) < 0
          && !thread.getName().startsWith("safe-exec-")) {
        hooks.add(thread);
      }
    }
    return hooks;
  }

  private static List<Thread> liveThreads() {
    ThreadGroup root = Thread.currentThread().getThreadGroup();
    while (root.getParent() != null) {
      root = root.getParent();
    }
    for (int room = 256; ; room *= 4) {
      Thread[] threads = new Thread[room];
      int count = root.enumerate(threads);
      if (count < room) {
        return Arrays.asList(threads).subList(0, count);
      }
    }
  }
}
