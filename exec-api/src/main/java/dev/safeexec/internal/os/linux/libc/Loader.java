package dev.safeexec.internal.os.linux.libc;

import dev.safeexec.internal.os.LaunchException;
import dev.safeexec.internal.os.unix.Errno;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import org.jspecify.annotations.Nullable;

/**
 * Loads the binding. The JDK's linker loads in class initializers, which never run again once they
 * have failed, so this first sees that nothing is short.
 */
public final class Loader {
  /** The linker opens libraries of its own, and the engine then makes its first pipes. */
  private static final int DESCRIPTORS_NEEDED = 12;

  private static final int HEAP_NEEDED = 1 << 20;

  /** Written under the class's monitor. */
  private static volatile @Nullable Libc loaded;

  private Loader() {}

  /**
   * Returns the binding. It may be called again after any failure.
   *
   * @throws LaunchException if descriptors are short
   * @throws OutOfMemoryError if the heap is short
   * @throws LinkageError if it cannot load at all
   */
  public static Libc load() throws LaunchException {
    if (loaded == null) {
      requireDescriptors();
      byte[] _ = new byte[HEAP_NEEDED];
    }
    return libc();
  }

  static Libc libc() {
    Libc libc = loaded;
    return libc != null ? libc : bind();
  }

  private static synchronized Libc bind() {
    Libc libc = loaded;
    if (libc == null) {
      libc = new Libc();
      loaded = libc;
    }
    return libc;
  }

  private static void requireDescriptors() throws LaunchException {
    File any = new File("/dev/null");
    try {
      holdOpen(any, DESCRIPTORS_NEEDED);
    } catch (IOException e) {
      if (any.canRead()) {
        throw Errno.launchFailure(Errno.EMFILE);
      }
    }
  }

  private static void holdOpen(File file, int times) throws IOException {
    if (times > 0) {
      InputStream held = new FileInputStream(file);
      try (held) {
        holdOpen(file, times - 1);
      }
    }
  }
}
