package dev.safeexec.internal.ipc.link;

import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.safeexec.internal.ipc.memory.Mapper;
import dev.safeexec.internal.ipc.memory.PrivateFiles;
import java.io.Closeable;
import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.channels.FileChannel.MapMode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.locks.StampedLock;
import org.jspecify.annotations.Nullable;

/**
 * The mapped file under a link: both rings' cells, the shared area, then both rings' bytes. Every
 * access lies between {@link #enter} and {@link #leave}.
 */
final class LinkMemory {
  static final int SHARED_AREA = 2 * Ring.CELL_BYTES;
  static final int RINGS = SHARED_AREA + SharedArea.BYTES;
  static final int BYTES = RINGS + 2 * Ring.CAPACITY;

  private static final boolean WINDOWS = File.separatorChar == '\\';

  /** The open file, on the parent's side. */
  private final @Nullable Closeable file;

  /** Set where the memory will be unmapped, which no thread may then be touching. */
  private final @Nullable StampedLock guard;

  private @Nullable Mapper mapper;
  private ByteBuffer bytes;

  private LinkMemory(@Nullable Closeable file, ByteBuffer bytes, @Nullable Mapper mapper) {
    this.file = file;
    this.bytes = bytes.order(ByteOrder.nativeOrder());
    this.mapper = mapper;
    this.guard = mapper == null ? null : new StampedLock();
  }

  /** Creates the file, for the parent. */
  static LinkMemory create(Path path) throws IOException {
    PrivateFiles.createFile(path);
    // Writing reserves the space: touching a hole in a full file system would be a SIGBUS.
    Files.write(path, new byte[BYTES], WRITE);
    Closeable file =
        WINDOWS
            ? FileChannel.open(path, READ, WRITE, DELETE_ON_CLOSE)
            : new RandomAccessFile(path.toFile(), "rw");
    try {
      if (file instanceof RandomAccessFile plain) {
        return new LinkMemory(file, map(plain.getChannel()), null);
      }
      Mapper mapper = new Mapper();
      return new LinkMemory(file, mapper.map((FileChannel) file, 0, BYTES), mapper);
    } catch (IOException | RuntimeException | Error e) {
      file.close();
      throw e;
    }
  }

  /** Maps the file, for the fork, and keeps no descriptor of it. */
  static LinkMemory open(Path path) throws IOException {
    try (FileChannel file = FileChannel.open(path, READ, WRITE)) {
      return new LinkMemory(null, map(file), null);
    }
  }

  private static ByteBuffer map(FileChannel file) throws IOException {
    return file.map(MapMode.READ_WRITE, 0, BYTES);
  }

  Ring ring(boolean toFork) {
    int index = toFork ? 0 : 1;
    return new Ring(this, index * Ring.CELL_BYTES, RINGS + index * Ring.CAPACITY);
  }

  ByteBuffer enter() {
    if (guard != null) {
      guard.asReadLock().lock();
    }
    return bytes;
  }

  void leave() {
    if (guard != null) {
      guard.asReadLock().unlock();
    }
  }

  /**
   * Frees the rings' bytes, which must not be touched again, and closes the file. The cells and the
   * shared area stay usable. Left to garbage collection, dead links could fill a small {@code
   * /dev/shm}.
   */
  synchronized void discardRings() {
    try (Closeable open = file) {
      if (open instanceof RandomAccessFile plain) {
        plain.setLength(RINGS);
      } else if (guard != null && mapper != null) {
        moveOutOfTheFile(guard, mapper);
      }
    } catch (IOException closedAlready) {
      // An earlier call did the work.
    }
  }

  /** Windows neither shortens nor deletes a file while it is mapped. */
  private void moveOutOfTheFile(StampedLock lock, Mapper mapped) {
    ByteBuffer copy = ByteBuffer.allocateDirect(RINGS).order(ByteOrder.nativeOrder());
    long stamp = lock.writeLock();
    try {
      bytes = copy.put(0, bytes, 0, RINGS);
      mapper = null;
    } finally {
      lock.unlockWrite(stamp);
    }
    mapped.unmapAll();
  }
}
