package dev.safeexec.internal.os.linux;

import dev.safeexec.internal.os.ReadEnd;
import dev.safeexec.internal.os.linux.libc.Syscall;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Enlarges one pipe, within a ration. Past a per-user budget, every new pipe of that user is tiny.
 */
final class PipeSize {
  static final int DEFAULT = 64 * 1024;

  private static final int F_SETPIPE_SZ = 1031;

  /** An eighth of the kernel's default budget. */
  private static final int MOST = 32;

  private static final AtomicInteger ALL_ENLARGED = new AtomicInteger();

  private long traffic;
  private boolean enlarged;

  /** Counts traffic, and enlarges a pipe that has shown itself to be busy. */
  void moved(int fd, int bytes) {
    traffic += bytes;
    if (!enlarged && traffic >= DEFAULT) {
      enlarge(fd, MOST);
    }
  }

  /** Enlarges a pipe whose traffic we never see. These leave half the ration to the busy ones. */
  void enlargeUnseen(int fd) {
    enlarge(fd, MOST / 2);
  }

  private void enlarge(int fd, int most) {
    enlarged = true;
    try {
      if (ALL_ENLARGED.incrementAndGet() <= most) {
        Syscall.FCNTL.call(fd, F_SETPIPE_SZ, ReadEnd.CHUNK);
        return;
      }
    } catch (OutOfMemoryError shortage) {
      // A small pipe is only slower, and the caller holds data that must not be lost.
    }
    giveBack();
  }

  /** Ends the pipe's share of the ration. It may be repeated. */
  void giveBack() {
    if (enlarged) {
      enlarged = false;
      ALL_ENLARGED.decrementAndGet();
    }
  }
}
