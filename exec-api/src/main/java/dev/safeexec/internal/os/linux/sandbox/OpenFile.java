package dev.safeexec.internal.os.linux.sandbox;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.safeexec.internal.os.OsString;
import dev.safeexec.internal.os.linux.libc.Descriptors;
import dev.safeexec.internal.os.linux.libc.Scratch;
import dev.safeexec.internal.os.linux.libc.Syscall;
import java.nio.file.Path;

/** An owned descriptor. Its owner closes it once. */
record OpenFile(int fd) implements AutoCloseable {
  static final int AT_EMPTY_PATH = 0x1000;

  static final int O_NOFOLLOW = Syscall.X86_64 ? 0400000 : 0100000;
  static final int O_DIRECTORY = Syscall.X86_64 ? 0200000 : 040000;

  /** Only pins the file. It needs no right to it, and has no effect on a device or FIFO. */
  static final int O_PATH = 010000000;

  static final int PATH_MAX = 4096;

  static final int S_IFMT = 0170000;
  static final int S_IFIFO = 0010000;
  static final int S_IFDIR = 0040000;
  static final int S_IFREG = 0100000;
  static final int S_IFLNK = 0120000;

  private static final int F_GETFL = 3;
  private static final int O_ACCMODE = 3;

  private static final int STATX_TYPE_AND_MODE = 3;
  private static final int STATX_MODE_OFFSET = 28;

  static OpenFile open(int directory, byte[] name, int flags) throws ErrnoException {
    return new OpenFile(ErrnoException.check(Descriptors.open(directory, name, flags)));
  }

  /** Pins the file that a path leads to. */
  static OpenFile pin(byte[] path) throws ErrnoException {
    return open(Descriptors.AT_FDCWD, path, O_PATH);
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

  /** Returns where the file is now, with no link in the path, and a character for each byte. */
  String location() throws ErrnoException {
    String path = Descriptors.readLink(Descriptors.AT_FDCWD, "/proc/self/fd/" + fd);
    if (path == null) {
      throw new ErrnoException(ErrnoException.ENAMETOOLONG);
    }
    return path;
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

  /** Tells whether it was opened with that access mode, or to both read and write. */
  boolean isOpenTo(int accessMode) {
    long flags = Syscall.FCNTL.call(fd, F_GETFL);
    long mode = flags & (O_ACCMODE | O_PATH);
    return flags >= 0 && (mode == accessMode || mode == Descriptors.O_RDWR);
  }

  /** Waits until it is readable or hung up, and returns those events, or 0 if the time is up. */
  int poll(long nanos) {
    return Descriptors.poll(fd, Descriptors.POLLIN, nanos);
  }

  @Override
  public void close() {
    Syscall.CLOSE.call(fd);
  }
}
