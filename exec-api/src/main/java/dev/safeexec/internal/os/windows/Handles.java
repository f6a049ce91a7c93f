package dev.safeexec.internal.os.windows;

import dev.safeexec.internal.os.windows.win32.Kernel32;
import dev.safeexec.internal.os.windows.win32.NativeMemory;

/** Opens, copies and closes handles. None is inheritable. A negative result is a negated error. */
final class Handles {
  static final long READ = 0x8000_0000L;

  /** With the right to read attributes, which a C runtime needs to learn what the handle is. */
  static final long WRITE = 0x4000_0080L;

  /** All of {@link #WRITE} but the right to write in place, so that every write is an append. */
  static final long APPEND = 0x0012_0194L;

  static final int CREATE_ALWAYS = 2;
  static final int OPEN_EXISTING = 3;
  static final int OPEN_ALWAYS = 4;

  private static final int SHARE_READ_WRITE_DELETE = 7;
  private static final long THIS_PROCESS = -1;
  private static final int DUPLICATE_SAME_ACCESS = 2;

  private Handles() {}

  static long open(String path, long access, int disposition) {
    try (NativeMemory name = NativeMemory.of(path)) {
      return Kernel32.CreateFileW.call(
          name.address(), access, SHARE_READ_WRITE_DELETE, 0, disposition, 0, 0);
    }
  }

  static long duplicate(long handle) {
    try (NativeMemory copy = new NativeMemory(Long.BYTES)) {
      long result =
          Kernel32.DuplicateHandle.call(
              THIS_PROCESS, handle, THIS_PROCESS, copy.address(), 0, 0, DUPLICATE_SAME_ACCESS);
      return result < 0 ? result : copy.bytes().getLong(0);
    }
  }

  /** Closes a handle, and ignores a zero or an error in its place. */
  static void close(long handle) {
    if (handle > 0) {
      Kernel32.CloseHandle.call(handle);
    }
  }
}
