package dev.safeexec.internal.os;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.safeexec.internal.base.Alarm;
import dev.safeexec.internal.base.Clock;
import dev.safeexec.internal.base.Shortages;
import dev.safeexec.internal.base.Threads;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * A {@link Pollable} that Java code makes ready, and not the OS. It tells whoever waits, be that a
 * callback or a parked thread. The thread that made it ready runs the callback. If it is ready
 * before it is watched, the timer thread does. Neither needs memory or a new thread.
 */
public abstract class Readiness implements Pollable, Runnable {
  protected final Alarm alarm = Clock.system().newAlarm(this);

  private volatile @Nullable Thread parked;

  @GuardedBy("this")
  private @Nullable Runnable callback;

  /** The thread that is in {@link #announce}, and so will find a callback that it sets itself. */
  private volatile @Nullable Thread announcer;

  /** Tells whether it is ready. It may be called under this object's monitor. */
  protected abstract boolean isReady();

  @Override
  public void watch(Runnable ready) {
    synchronized (this) {
      callback = ready;
    }
    if (announcer != Thread.currentThread() && isReady()) {
      alarm.ringWithin(0);
    }
  }

  protected final synchronized boolean isWatched() {
    return callback != null;
  }

  /** Passes on that it may have become ready. The caller holds no lock that a callback needs. */
  protected final void announce() {
    LockSupport.unpark(parked);
    announcer = Thread.currentThread();
    while (callBack()) {
      // The callback may have left some of the work, and asked to be called again.
    }
    announcer = null;
  }

  /** As {@link #announce}, for a caller that may be the lifecycle itself, and so hold its lock. */
  public final void announceLater() {
    LockSupport.unpark(parked);
    if (isWatched()) {
      alarm.ringWithin(0);
    }
  }

  /** The alarm's task. It calls back once only, since the timer thread has others to serve. */
  @Override
  public void run() {
    callBack();
  }

  private boolean callBack() {
    Runnable ready;
    synchronized (this) {
      ready = callback;
      if (ready == null || !isReady()) {
        return false;
      }
      callback = null;
    }
    try {
      ready.run();
      return true;
    } catch (OutOfMemoryError shortage) {
      synchronized (this) {
        callback = callback == null ? ready : callback;
      }
      alarm.ringWithin(Shortages.RETRY_NANOS);
      return false;
    } catch (RuntimeException | Error e) {
      Threads.report(e);
      return true;
    }
  }

  /** Ends the callbacks for good. */
  protected final void stopWatching() {
    synchronized (this) {
      callback = null;
    }
    alarm.close();
    LockSupport.unpark(parked);
  }

  /** As {@link Engine#awaitAny}. */
  public static void awaitAny(@Nullable Pollable[] items, long nanos) {
    setParked(items, Thread.currentThread());
    long start = System.nanoTime();
    long left = nanos;
    while (left > 0 && !anyReady(items) && !Thread.currentThread().isInterrupted()) {
      LockSupport.parkNanos(left);
      left = nanos - (System.nanoTime() - start);
    }
    setParked(items, null);
    for (int i = 0; i < items.length; i++) {
      if (items[i] instanceof Readiness item && !item.isReady()) {
        items[i] = null;
      }
    }
  }

  private static void setParked(@Nullable Pollable[] items, @Nullable Thread thread) {
    for (Pollable item : items) {
      if (item instanceof Readiness readiness) {
        readiness.parked = thread;
      }
    }
  }

  private static boolean anyReady(@Nullable Pollable[] items) {
    for (Pollable item : items) {
      if (item instanceof Readiness readiness && readiness.isReady()) {
        return true;
      }
    }
    return false;
  }
}
