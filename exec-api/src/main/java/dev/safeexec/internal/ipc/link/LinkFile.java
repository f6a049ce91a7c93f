package dev.safeexec.internal.ipc.link;

import java.io.Closeable;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Path;

/** The mapped file under a link: both rings' cells, a scratch area, then both rings' bytes. */
final class LinkFile implements Closeable {
  private static final String NAME = "memory";
  private static final int SCRATCH = 2 * Ring.CELL_BYTES;
  private static final int SCRATCH_BYTES = 8192;
  private static final int RINGS = SCRATCH + SCRATCH_BYTES;
  private static final int BYTES = RINGS + 2 * Ring.CAPACITY;

  private final RandomAccessFile file;
  private final ByteBuffer memory;

  /** Maps the file in this directory, which the parent's call creates. */
  LinkFile(Path directory, boolean create) throws IOException {
    file = new RandomAccessFile(directory.resolve(NAME).toFile(), "rw");
    try {
      if (create) {
        // Writing reserves the space: touching a hole in a full file system would be a SIGBUS.
        file.write(new byte[BYTES]);
      }
      memory = file.getChannel().map(FileChannel.MapMode.READ_WRITE, 0, BYTES);
    } catch (IOException e) {
      file.close();
      throw e;
    }
  }

  Ring ring(boolean toFork) {
    int index = toFork ? 0 : 1;
    return new Ring(
        slice(index * Ring.CELL_BYTES, Ring.CELL_BYTES),
        slice(RINGS + index * Ring.CAPACITY, Ring.CAPACITY));
  }

  ByteBuffer scratch() {
    return slice(SCRATCH, SCRATCH_BYTES);
  }

  private ByteBuffer slice(int offset, int length) {
    return memory.slice(offset, length).order(ByteOrder.nativeOrder());
  }

  /**
   * Frees the rings' bytes, which must not be touched again, and closes the file. Only garbage
   * collection unmaps it, and long before that, dead links could fill a small {@code /dev/shm}.
   */
  synchronized void discardRings() {
    try (file) {
      file.setLength(RINGS);
    } catch (IOException e) {
      // It is closed already, or this system does not shorten mapped files.
    }
  }

  /** Closes the file, and leaves the whole mapping usable. */
  @Override
  public void close() throws IOException {
    file.close();
  }
}
