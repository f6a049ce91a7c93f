package dev.safeexec.internal.os.portable;

import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;

/** Operations on the JDK's process streams, whose only failure is that the other end has left. */
final class Pipes {
  private Pipes() {}

  /** Blocks until all is in the pipe. Returns false if nobody reads it any more. */
  static boolean write(OutputStream pipe, byte[] bytes, int count) {
    try {
      pipe.write(bytes, 0, count);
      pipe.flush();
      return true;
    } catch (IOException | OutOfMemoryError brokenPipe) {
      // A write takes nothing from the heap but the exception that reports a broken pipe.
      return false;
    }
  }

  static void close(Closeable pipe) {
    try {
      pipe.close();
    } catch (IOException | OutOfMemoryError brokenPipe) {
      // Only flushing can fail, and the descriptor is closed all the same.
    }
  }
}
