package dev.safeexec.internal.os.linux.libc;

import static dev.safeexec.internal.base.Times.SECOND;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.safeexec.internal.os.unix.Errno;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Small operations on file descriptors. All that they open is close-on-exec. */
public final class Descriptors {
  public static final int AT_FDCWD = -100;
  public static final int O_RDONLY = 0;
  public static final int O_WRONLY = 1;
  public static final int O_RDWR = 2;
  public static final int O_NONBLOCK = 04000;
  public static final int O_CLOEXEC = 02000000;

  public static final short POLLIN = 1;
  public static final short POLLOUT = 4;
  public static final short POLLHUP = 0x10;

  private static final int O_NOCTTY = 0400;
  private static final int F_SETFL = 4;
  private static final int F_DUPFD_CLOEXEC = 1030;

  // Offsets in struct linux_dirent64.
  private static final int D_RECLEN = 16;
  private static final int D_NAME = 19;

  private Descriptors() {}

  /**
   * Opens a path, relative to a directory's descriptor. Returns a descriptor or a negated errno.
   */
  public static int open(int directory, byte[] path, int flags) {
    try (Scratch scratch = Scratch.take(path.length + 1)) {
      return (int)
          Syscall.OPENAT.call(directory, scratch.string(path), flags | O_NOCTTY | O_CLOEXEC, 0666);
    }
  }

  /** The same, for a name in ASCII. */
  public static int open(int directory, String path, int flags) {
    return open(directory, path.getBytes(ISO_8859_1), flags);
  }

  /** Returns a copy, or a negated errno. */
  public static int copy(int fd) {
    return (int) Syscall.FCNTL.call(fd, F_DUPFD_CLOEXEC, 0);
  }

  /** Closes it unless it is negative, and returns -1 for the caller to store in its place. */
  @CanIgnoreReturnValue
  public static int close(int fd) {
    if (fd >= 0) {
      Syscall.CLOSE.call(fd);
    }
    return -1;
  }

  /** Replaces the status flags, such as {@link #O_NONBLOCK}. */
  public static void setFlags(int fd, int flags) {
    Syscall.FCNTL.call(fd, F_SETFL, flags);
  }

  /**
   * Waits at most that long for the events, and returns those that came. A negative fd has none.
   */
  @CanIgnoreReturnValue
  public static int poll(int fd, short events, long nanos) {
    try (Scratch scratch = Scratch.take(3 * Long.BYTES)) {
      scratch.bytes.putInt(fd).putShort(events).putShort((short) 0);
      scratch.bytes.putLong(nanos / SECOND).putLong(nanos % SECOND);
      long result;
      do {
        result = Syscall.PPOLL.call(scratch.address, 1, scratch.address + Long.BYTES, 0);
      } while (result == -Errno.EINTR);
      return scratch.bytes.getShort(Integer.BYTES + Short.BYTES);
    }
  }

  /** Sleeps without leaving the kernel's thread, whatever the interrupt flag says. */
  public static void sleep(long nanos) {
    poll(-1, POLLIN, nanos);
  }

  /** Reads a file of {@code /proc}, or returns null. */
  public static @Nullable String read(String path) {
    int fd = open(AT_FDCWD, path, O_RDONLY);
    try {
      return fd < 0 ? null : read(fd);
    } finally {
      close(fd);
    }
  }

  /** Reads to the end, or returns null. */
  public static @Nullable String read(int fd) {
    StringBuilder text = new StringBuilder();
    try (Scratch scratch = Scratch.take(Scratch.SMALL)) {
      long count;
      while ((count = Syscall.READ.call(fd, scratch.address, Scratch.SMALL)) > 0) {
        text.append(text(scratch, 0, (int) count));
      }
      return count < 0 ? null : text.toString();
    }
  }

  /** Returns where a symbolic link leads, or null. */
  public static @Nullable String readLink(int directory, String path) {
    try (Scratch scratch = Scratch.take(Scratch.SMALL)) {
      long name = scratch.string(path.getBytes(ISO_8859_1));
      int start = scratch.bytes.position();
      long length =
          Syscall.READLINKAT.call(directory, name, scratch.address + start, Scratch.SMALL - start);
      return length < 0 ? null : text(scratch, start, (int) length);
    }
  }

  /** Returns the names that are numbers, from a directory's present position on, or null. */
  public static @Nullable List<Integer> listNumbers(int directory) {
    List<Integer> numbers = new ArrayList<>();
    try (Scratch scratch = Scratch.take(Scratch.SMALL)) {
      ByteBuffer entries = scratch.bytes;
      long size;
      while ((size = Syscall.GETDENTS64.call(directory, scratch.address, Scratch.SMALL)) > 0) {
        for (int entry = 0; entry < size; entry += entries.getShort(entry + D_RECLEN)) {
          int number = 0;
          int at = entry + D_NAME;
          for (byte digit; (digit = entries.get(at)) >= '0' && digit <= '9'; at++) {
            number = 10 * number + digit - '0';
          }
          if (entries.get(at) == 0) {
            numbers.add(number);
          }
        }
      }
      return size < 0 ? null : numbers;
    }
  }

  private static String text(Scratch scratch, int start, int length) {
    byte[] bytes = new byte[length];
    scratch.bytes.get(start, bytes);
    return new String(bytes, ISO_8859_1);
  }
}
