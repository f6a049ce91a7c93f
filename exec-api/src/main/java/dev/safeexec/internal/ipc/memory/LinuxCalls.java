package dev.safeexec.internal.ipc.memory;

import dev.safeexec.internal.os.linux.libc.Libc;
import dev.safeexec.internal.os.linux.libc.Syscall;
import dev.safeexec.internal.os.unix.Errno;
import java.io.IOException;
import java.lang.ref.Reference;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** The system calls that make shared memory faster on the linux engine. */
final class LinuxCalls {
  private static final int ENOSPC = 28;
  private static final int AT_FDCWD = -100;
  private static final int O_RDWR = 2;
  private static final int O_CLOEXEC = 0x80000;
  private static final int O_DIRECTORY =
      "amd64".equals(System.getProperty("os.arch")) ? 0x10000 : 0x4000;
  private static final int O_TMPFILE = 0x400000 | O_DIRECTORY;
  private static final int OWNER_ONLY = 0b110_000_000;
  private static final int FUTEX_WAIT = 0;
  private static final int FUTEX_WAKE = 1;

  /** A signal undoes a whole call's work, so no call does much. */
  private static final long RESERVE_STEP = 16 << 20;

  private static final ThreadLocal<ByteBuffer> TIMESPEC =
      ThreadLocal.withInitial(() -> ByteBuffer.allocateDirect(16).order(ByteOrder.nativeOrder()));

  private LinuxCalls() {}

  /**
   * Makes a file that never has a name, and reserves its pages without writing them.
   *
   * @return null if the file system cannot do that
   */
  static @Nullable MemoryFile reserve(Path directory, long size) throws IOException {
    long fd = openNameless(directory);
    if (fd < 0) {
      return null;
    }
    try {
      return reservePages(fd, size) ? MemoryFile.open(SealedFile.pathOf((int) fd)) : null;
    } finally {
      Syscall.CLOSE.call(fd);
    }
  }

  /** Gives a file its length and its pages. False if the file system cannot do that. */
  static boolean reservePages(long fd, long size) throws IOException {
    for (long done = 0; done < size; ) {
      long step = Math.min(RESERVE_STEP, size - done);
      long result = Syscall.FALLOCATE.call(fd, 0, done, step);
      if (result == 0) {
        done += step;
      } else if (result == -ENOSPC || result == -Errno.ENOMEM) {
        throw new IOException("no space left");
      } else if (result != -Errno.EINTR) {
        return false;
      }
    }
    return true;
  }

  private static long openNameless(Path directory) {
    byte[] name = directory.toString().getBytes(StandardCharsets.UTF_8);
    ByteBuffer cString = ByteBuffer.allocateDirect(name.length + 1).put(0, name);
    try {
      return Syscall.OPENAT.call(
          AT_FDCWD, Libc.get().address(cString), O_TMPFILE | O_RDWR | O_CLOEXEC, OWNER_ONLY);
    } finally {
      Reference.reachabilityFence(cString);
    }
  }

  /** Sleeps for under a second, unless the int differs from {@code expected} or is woken. */
  static void futexWait(ByteBuffer memory, int index, int expected, long nanos) {
    long timeout = Libc.get().address(TIMESPEC.get().putLong(Long.BYTES, nanos));
    Syscall.FUTEX.call(Libc.get().address(memory) + index, FUTEX_WAIT, expected, timeout);
  }

  static void futexWake(ByteBuffer memory, int index) {
    Syscall.FUTEX.call(Libc.get().address(memory) + index, FUTEX_WAKE, Integer.MAX_VALUE);
  }
}
