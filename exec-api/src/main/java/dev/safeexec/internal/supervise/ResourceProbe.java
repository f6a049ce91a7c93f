package dev.safeexec.internal.supervise;

import dev.safeexec.command.ExecException;
import dev.safeexec.internal.base.Threads;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;

/**
 * Tells a failure of this JVM's circumstances from one of a member. A failed start shows a shortage
 * in too many ways to be read from its exception: a child JVM that is refused a thread just exits.
 */
public final class ResourceProbe {
  /** About what the launch of a JVM and its channel take. */
  private static final int DESCRIPTORS = 24;

  private static final String NULL_DEVICE = File.separatorChar == '\\' ? "NUL" : "/dev/null";

  private ResourceProbe() {}

  /**
   * Whether this stands for a lack of heap or threads. The JDK wraps the error where it links a
   * lambda, and where a resource's {@code close} throws the same preallocated one again.
   */
  public static boolean isShortage(Throwable thrown) {
    return thrown instanceof OutOfMemoryError
        || (thrown.getCause() instanceof OutOfMemoryError && !(thrown instanceof ExecException));
  }

  /** Returns true if this JVM cannot have heap, a thread or some descriptors just now. */
  public static boolean lacksResources() {
    try {
      Threads.create("probe", () -> {}).start();
      holdOpen(DESCRIPTORS);
      return false;
    } catch (IOException | OutOfMemoryError refused) {
      return true;
    }
  }

  @SuppressWarnings("try") // Being open is all that the stream is for.
  private static void holdOpen(int count) throws IOException {
    if (count > 0) {
      try (FileInputStream held = new FileInputStream(NULL_DEVICE)) {
        holdOpen(count - 1);
      }
    }
  }
}
