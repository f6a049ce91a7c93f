package dev.safeexec.internal.run;

import dev.safeexec.internal.base.Shortages;
import dev.safeexec.internal.base.Threads;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.concurrent.atomic.AtomicBoolean;

/** Opening a FIFO blocks until its other end is opened, and no interrupt ends that. */
public final class Fifos {
  private static final int TYPE_BITS = 0170000;
  private static final int FIFO = 0010000;

  private Fifos() {}

  /** Tells whether a path leads to one. */
  public static boolean isFifo(Path path) {
    try {
      return Files.readAttributes(path, BasicFileAttributes.class).isOther()
          && path.getFileSystem().supportedFileAttributeViews().contains("unix")
          && ((Integer) Files.getAttribute(path, "unix:mode") & TYPE_BITS) == FIFO;
    } catch (IOException missing) {
      return false;
    }
  }

  /**
   * Opens both ends for a moment, again and again, until a thread of ours has got past its open.
   */
  static void unblock(Path fifo, AtomicBoolean opening) {
    if (!opening.get()) {
      return;
    }
    try {
      FileChannel.open(fifo, StandardOpenOption.READ, StandardOpenOption.WRITE).close();
      Threads.schedule(() -> unblock(fifo, opening), Shortages.RETRY_NANOS);
    } catch (IOException goneOrNotOurs) {
      // Only a peer can free that thread now. It is a daemon, and does nothing more.
    }
  }
}
