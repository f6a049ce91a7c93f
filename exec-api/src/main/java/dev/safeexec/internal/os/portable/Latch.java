package dev.safeexec.internal.os.portable;

import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** Lets one thread wait for one event. Unlike the JDK's latch, it allocates nothing to wait. */
final class Latch {
  private volatile boolean open;
  private volatile @Nullable Thread waiter;

  void open() {
    open = true;
    LockSupport.unpark(waiter);
  }

  /** Waits through any interrupt, and keeps the flag. */
  void await() {
    waiter = Thread.currentThread();
    boolean interrupted = false;
    while (!open) {
      interrupted |= Thread.interrupted();
      LockSupport.park(this);
    }
    waiter = null;
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }
}
