package dev.safeexec.internal.os.linux.sandbox;

import dev.safeexec.internal.os.linux.libc.Scratch;
import dev.safeexec.internal.os.linux.libc.Syscall;
import java.util.ArrayList;
import java.util.List;

/** Lists a directory by its descriptor, with names as the bytes that they are. */
final class DirectoryEntries {
  // Offsets in struct linux_dirent64.
  private static final int LENGTH = 16;
  private static final int NAME = 19;

  private DirectoryEntries() {}

  /** Returns some more of its names, without "." and "..", or none at the end. */
  static List<byte[]> next(OpenFile directory) throws ErrnoException {
    List<byte[]> names = new ArrayList<>();
    try (Scratch batch = Scratch.take(Scratch.SMALL)) {
      int size;
      do {
        size =
            ErrnoException.check(
                Syscall.GETDENTS64.call(directory.fd(), batch.address, Scratch.SMALL));
        for (int entry = 0; entry < size; entry += batch.bytes.getShort(entry + LENGTH)) {
          int length = 0;
          while (batch.bytes.get(entry + NAME + length) != 0) {
            length++;
          }
          byte[] name = new byte[length];
          batch.bytes.get(entry + NAME, name);
          if (length > 2 || name[0] != '.' || name[length - 1] != '.') {
            names.add(name);
          }
        }
      } while (size > 0 && names.isEmpty());
    }
    return names;
  }
}
