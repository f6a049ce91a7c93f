package dev.safeexec.internal.os.portable;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.safeexec.internal.base.Shortages;
import dev.safeexec.internal.base.Threads;
import dev.safeexec.internal.os.Readiness;
import dev.safeexec.internal.os.WriteEnd;
import java.io.OutputStream;
import java.util.Arrays;

/** Turns a process's blocking stdin into a non-blocking one. It holds a thread only to write. */
final class InputFeeder extends Readiness implements WriteEnd {
  private static final int MOST_PENDING = 128 * 1024;

  private final Runnable writer = new Writer();

  @GuardedBy("this")
  private OutputStream out = OutputStream.nullOutputStream();

  /** Callers fill this buffer while the thread writes the other. */
  @GuardedBy("this")
  private byte[] filling = new byte[0];

  @GuardedBy("this")
  private byte[] writing = new byte[0];

  @GuardedBy("this")
  private int pending;

  @GuardedBy("this")
  private boolean hasThread;

  @GuardedBy("this")
  private boolean broken;

  @GuardedBy("this")
  private boolean closed;

  /** Supplies the stream, once the child has started. */
  synchronized void connect(OutputStream stdin) {
    out = stdin;
  }

  @Override
  protected synchronized boolean isReady() {
    return pending < MOST_PENDING || broken;
  }

  @Override
  public synchronized int write(byte[] bytes, int offset, int length) {
    if (broken) {
      return -1;
    }
    int count = Math.min(length, MOST_PENDING - pending);
    if (pending + count > filling.length) {
      filling = Arrays.copyOf(filling, Math.min(MOST_PENDING, 2 * (pending + count)));
    }
    System.arraycopy(bytes, offset, filling, pending, count);
    pending += count;
    findThread();
    return count;
  }

  /** The bytes have been accepted, so a shortage of threads can only delay them. */
  private synchronized void findThread() {
    try {
      if (pending > 0 && !hasThread) {
        Threads.execute(writer);
        hasThread = true;
      }
    } catch (OutOfMemoryError shortage) {
      alarm.ringWithin(Shortages.RETRY_NANOS);
    }
  }

  @Override
  public void run() {
    findThread();
    super.run();
  }

  @Override
  public synchronized void close() {
    closed = true;
    closeIfDue();
  }

  /** Closing would block behind a write that is under way. */
  @GuardedBy("this")
  private void closeIfDue() {
    if (closed && pending == 0 && !hasThread) {
      stopWatching();
      Pipes.close(out);
    }
  }

  private void writePending() {
    while (true) {
      OutputStream pipe;
      byte[] bytes;
      int count;
      synchronized (this) {
        pipe = out;
        count = broken ? 0 : pending;
        pending = 0;
        if (count == 0) {
          hasThread = false;
          closeIfDue();
          return;
        }
        bytes = filling;
        filling = writing;
        writing = bytes;
      }
      announce();
      if (!Pipes.write(pipe, bytes, count)) {
        synchronized (this) {
          broken = true;
        }
        announce();
      }
    }
  }

  private final class Writer implements Runnable {
    @Override
    public void run() {
      writePending();
    }
  }
}
