package dev.safeexec.internal.base;

import static dev.safeexec.internal.base.Times.MILLISECOND;
import static dev.safeexec.internal.base.Times.NEVER;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import java.util.Arrays;
import java.util.Objects;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** The real clock, and the one thread that rings its alarms. */
final class SystemClock implements Clock, Runnable {
  static final SystemClock INSTANCE = new SystemClock();

  private static final long IDLE = Threads.IDLE_MILLIS * MILLISECOND;

  private final long origin = System.nanoTime();

  /**
   * Every open alarm, set or not, as a binary heap with the earliest first. A queue of the JDK
   * would allocate when an alarm is set.
   */
  @GuardedBy("this")
  private @Nullable Entry[] heap = new Entry[16];

  @GuardedBy("this")
  private int size;

  @GuardedBy("this")
  private @Nullable Thread thread;

  /** When the thread will next look, if it is asleep. */
  @GuardedBy("this")
  private long wakeAt;

  @GuardedBy("this")
  private boolean usedSinceLastLook;

  private SystemClock() {
    Shortages.prepare();
  }

  @Override
  public long nanoTime() {
    return System.nanoTime();
  }

  @Override
  public synchronized Alarm newAlarm(Runnable task) {
    Entry entry = new Entry(task);
    if (size == heap.length) {
      heap = Arrays.copyOf(heap, 2 * size);
    }
    if (thread == null) {
      Thread started = Threads.create("timer", this);
      started.start();
      thread = started;
    }
    usedSinceLastLook = true;
    place(entry, size++);
    return entry;
  }

  private synchronized void set(Entry entry, long nanos) {
    long dueAt = Times.after(System.nanoTime() - origin, Math.max(0, nanos));
    if (entry.index >= 0 && dueAt < entry.dueAt) {
      entry.dueAt = dueAt;
      reposition(entry);
      if (dueAt < wakeAt) {
        wakeAt = dueAt;
        LockSupport.unpark(thread);
      }
    }
  }

  private synchronized void remove(Entry entry) {
    if (entry.index >= 0) {
      Entry last = at(--size);
      heap[size] = null;
      if (last != entry) {
        place(last, entry.index);
        reposition(last);
      }
      entry.index = -1;
    }
  }

  @Override
  public void run() {
    while (true) {
      Entry due = null;
      long sleep = 0;
      synchronized (this) {
        long now = System.nanoTime() - origin;
        if (size > 0 && at(0).dueAt <= now) {
          due = at(0);
          due.dueAt = NEVER;
          reposition(due);
        } else if (size > 0 || usedSinceLastLook) {
          usedSinceLastLook = size > 0;
          wakeAt = Math.min(size > 0 ? at(0).dueAt : NEVER, now + IDLE);
          sleep = wakeAt - now;
        } else {
          thread = null;
          return;
        }
      }
      if (due != null) {
        ring(due);
      } else {
        Thread.interrupted();
        LockSupport.parkNanos(sleep);
      }
    }
  }

  private static void ring(Entry entry) {
    try {
      entry.task.run();
    } catch (OutOfMemoryError shortage) {
      entry.ringWithin(Shortages.RETRY_NANOS);
    } catch (RuntimeException | Error e) {
      Threads.report(e);
    }
  }

  @GuardedBy("this")
  private void reposition(Entry entry) {
    int index = entry.index;
    while (index > 0 && at((index - 1) / 2).dueAt > entry.dueAt) {
      place(at((index - 1) / 2), index);
      index = (index - 1) / 2;
    }
    for (int child; (child = 2 * index + 1) < size; index = child) {
      child += child + 1 < size && at(child + 1).dueAt < at(child).dueAt ? 1 : 0;
      if (at(child).dueAt >= entry.dueAt) {
        break;
      }
      place(at(child), index);
    }
    place(entry, index);
  }

  @GuardedBy("this")
  private Entry at(int index) {
    return Objects.requireNonNull(heap[index]);
  }

  @GuardedBy("this")
  private void place(Entry entry, int index) {
    heap[index] = entry;
    entry.index = index;
  }

  /** Its fields are guarded by the clock. */
  private final class Entry implements Alarm {
    final Runnable task;
    long dueAt = NEVER;

    /** Its place in the heap, or -1 once closed. */
    int index;

    Entry(Runnable task) {
      this.task = task;
    }

    @Override
    public void ringWithin(long nanos) {
      set(this, nanos);
    }

    @Override
    public void close() {
      remove(this);
    }
  }
}
