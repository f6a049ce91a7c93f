package dev.safeexec.soak;

import dev.safeexec.testing.Jvm;
import dev.safeexec.testing.Needs;
import java.io.FileInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;

/** Takes all of one resource, as unrelated code in a JVM might, and gives it back. */
enum Shortage {
  HEAP {
    @Override
    void takeAll() {
      for (int size = 1 << 16; size > 0; size /= 8) {
        try {
          while (true) {
            Object[] link = new Object[size];
            link[0] = heap;
            heap = link;
          }
        } catch (OutOfMemoryError full) {
          // Smaller pieces may still fit.
        }
      }
    }
  },

  THREADS {
    @Override
    void takeAll() {
      CountDownLatch latch = released;
      try {
        while (true) {
          new Thread(null, () -> awaitQuietly(latch), "hog", 1 << 16).start();
        }
      } catch (OutOfMemoryError limitReached) {
        // That is the aim.
      }
    }
  },

  DESCRIPTORS {
    @Override
    void takeAll() {
      try {
        while (true) {
          FILES.add(new FileInputStream("/dev/null"));
        }
      } catch (IOException limitReached) {
        // That is the aim.
      }
    }
  };

  private static final List<FileInputStream> FILES = new ArrayList<>();
  private static final AtomicInteger USERS = new AtomicInteger();
  private static volatile Object[] heap;
  private static volatile CountDownLatch released;

  abstract void takeAll();

  /** Gives a JVM little enough to run out of. Returns whether that includes threads. */
  static boolean limit(Jvm jvm) {
    // A limit on threads counts all of a user's, and does not bind root. So it needs a fresh user.
    boolean root = System.getProperty("user.name").equals("root");
    if (root) {
      String user =
          Long.toString(
              60_000 + 10 * (ProcessHandle.current().pid() % 500) + USERS.getAndIncrement());
      jvm.under(Needs.program("setpriv").toString(), "--reuid", user, "--regid", user)
          .under(
              "--clear-groups", "--inh-caps=+dac_read_search", "--ambient-caps=+dac_read_search");
    }
    jvm.under(Needs.program("prlimit").toString(), "--nofile=400");
    if (root) {
      jvm.under("--nproc=250");
    }
    return root;
  }

  /** Keeps taking whatever comes free for this long, and runs the mischief once all is gone. */
  void impose(long nanos, Runnable mischief) throws IOException {
    released = new CountDownLatch(1);
    long start = System.nanoTime();
    LockSupport.parkNanos(1); // Linked now, while there is heap.
    try {
      takeAll();
      mischief.run();
      while (System.nanoTime() - start < nanos) {
        LockSupport.parkNanos(20_000_000);
        takeAll();
      }
    } finally {
      heap = null;
      released.countDown();
      while (!FILES.isEmpty()) {
        FILES.remove(FILES.size() - 1).close();
      }
    }
  }

  static void awaitQuietly(CountDownLatch latch) {
    try {
      latch.await();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
