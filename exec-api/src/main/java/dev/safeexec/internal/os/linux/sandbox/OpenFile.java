package dev.safeexec.internal.os.linux.sandbox;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.safeexec.internal.base.Times;
import dev.safeexec.internal.os.OsString;
import dev.safeexec.internal.os.linux.libc.Scratch;
import dev.safeexec.internal.os.linux.libc.Syscall;
import dev.safeexec.internal.os.unix.Errno;
import java.nio.file.Path;

/** An owned descriptor. Its owner closes it once. */
record OpenFile(int fd) implements AutoCloseable {
  static final int AT_FDCWD = -100;
  static final int AT_EMPTY_PATH = 0x1000;

  static final int O_RDONLY = 0;
  static final int O_WRONLY = 1;
  static final int O_RDWR = 2;
  static final int O_NOFOLLOW = Syscall.X86_64 ? 0400000 : 0100000;
  static final int O_DIRECTORY = Syscall.X86_64 ? 0200000 : 040000;
  static final int O_CLOEXEC = 02000000;

  /** Only pins the file. It needs no right to it, and has no effect on a device or FIFO. */
  static final int O_PATH = 010000000;

  static final int PATH_MAX = 4096;
  static final int POLLIN = 1;
  static final int POLLHUP = 0x10;

  static final int S_IFMT = 0170000;
  static final int S_IFIFO = 0010000;
  static final int S_IFDIR = 0040000;
  static final int S_IFREG = 0100000;
  static final int S_IFLNK = 0120000;

  private static final int STATX_TYPE_AND_MODE = 3;
  private static final int STATX_MODE_OFFSET = 28;

  static OpenFile open(int directory, byte[] name, int flags) throws ErrnoException {
    try (Scratch scratch = Scratch.take(name.length + 1)) {
      return new OpenFile(
          ErrnoException.check(
              Syscall.OPENAT.call(directory, scratch.string(name), flags | O_CLOEXEC, 0)));
    }
  }

  /** Pins the file that a path leads to. */
  static OpenFile pin(byte[] path) throws ErrnoException {
    return open(AT_FDCWD, path, O_PATH);
  }

  static byte[] ascii(String text) {
    return text.getBytes(US_ASCII);
  }

  /** Returns a path in that directory whose name nobody can guess. */
  static byte[] randomPath(Path directory) throws ErrnoException {
    try (Scratch random = Scratch.take(Long.BYTES)) {
      ErrnoException.check(SandboxSyscall.GETRANDOM.call(random.address, Long.BYTES));
      String name = "safe-exec-" + Long.toHexString(random.bytes.getLong(0));
      return OsString.of(directory.resolve(name)).bytes();
    }
  }

  /** Returns a path that leads to this very file, whatever has been renamed. */
  byte[] link() {
    return ascii("/proc/self/fd/" + fd);
  }

  /** Returns where the file is now, with no link in the path. */
  byte[] location() throws ErrnoException {
    try (Scratch path = Scratch.take(PATH_MAX)) {
      int length =
          ErrnoException.check(
              SandboxSyscall.READLINKAT.at(AT_FDCWD, link(), path.address, PATH_MAX));
      byte[] bytes = new byte[length];
      path.bytes.get(bytes);
      return bytes;
    }
  }

  /** Returns its type and permissions. */
  int mode() throws ErrnoException {
    try (Scratch status = Scratch.take(Scratch.SMALL)) {
      ErrnoException.check(
          SandboxSyscall.STATX.at(
              fd, new byte[0], AT_EMPTY_PATH, STATX_TYPE_AND_MODE, status.address));
      return Short.toUnsignedInt(status.bytes.getShort(STATX_MODE_OFFSET));
    }
  }

  /** Waits until it is readable or hung up, and returns those events, or 0 if the time is up. */
  int poll(long nanos) {
    try (Scratch scratch = Scratch.take(Scratch.SMALL)) {
      scratch.bytes.putInt(fd).putShort((short) POLLIN).putShort((short) 0);
      long timeout = scratch.reserve(0);
      scratch.bytes.putLong(nanos / Times.SECOND).putLong(nanos % Times.SECOND);
      long ready;
      do {
        // The kernel leaves the time that remains in the timeout.
        ready = Syscall.PPOLL.call(scratch.address, 1, timeout, 0);
      } while (ready == -Errno.EINTR);
      return ready > 0 ? scratch.bytes.getShort(Integer.BYTES + Short.BYTES) : 0;
    }
  }

  @Override
  public void close() {
    Syscall.CLOSE.call(fd);
  }
}
