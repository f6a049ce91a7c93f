package dev.safeexec.internal.os.linux.spawn;

import dev.safeexec.internal.os.linux.libc.Descriptors;
import dev.safeexec.internal.os.linux.libc.Scratch;
import dev.safeexec.internal.os.linux.libc.Syscall;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds the descriptor through which the JVM reads the JDK's classes, in {@code lib/modules}. */
final class RuntimeImage {
  /** It is among the first files that the JVM opens. */
  private static final int HIGHEST_LIKELY = 1023;

  // Offsets in struct stat.
  private static final int ST_DEV = 0;
  private static final int ST_INO = 8;

  private RuntimeImage() {}

  /**
   * Returns the descriptor, or -1 if there is none.
   *
   * @param open the descriptors that /proc lists, or null without it
   * @throws IOException if there is no telling
   */
  static int find(@Nullable List<Integer> open) throws IOException {
    return open == null ? findByInode() : findByName(open);
  }

  /** This also finds the file of a JDK that has been upgraded since the JVM started. */
  private static int findByName(List<Integer> open) {
    for (int fd : open) {
      String file = Descriptors.readLink(Descriptors.AT_FDCWD, "/proc/thread-self/fd/" + fd);
      if (file != null
          && (file.endsWith("/lib/modules") || file.endsWith("/lib/modules (deleted)"))) {
        return fd;
      }
    }
    return -1;
  }

  private static int findByInode() throws IOException {
    Path file = Path.of(System.getProperty("java.home"), "lib", "modules");
    long device = (Long) Files.getAttribute(file, "unix:dev");
    long inode = (Long) Files.getAttribute(file, "unix:ino");
    try (Scratch stat = Scratch.take(Scratch.SMALL)) {
      for (int fd = 0; fd <= HIGHEST_LIKELY; fd++) {
        if (Syscall.FSTAT.call(fd, stat.address) == 0
            && stat.bytes.getLong(ST_DEV) == device
            && stat.bytes.getLong(ST_INO) == inode) {
          return fd;
        }
      }
    }
    throw new IOException("this C library cannot close all descriptors, and there is no /proc");
  }
}
