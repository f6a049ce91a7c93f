package dev.safeexec.internal.ipc.memory;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.safeexec.internal.os.linux.libc.Scratch;
import dev.safeexec.internal.os.linux.libc.Syscall;
import dev.safeexec.internal.os.unix.Errno;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Memory from {@code memfd_create} whose length is sealed. It is the only kind that is shared with
 * a sandbox: whoever shortens a mapped file makes every other holder crash on its next access.
 */
final class SealedFile extends MemoryFile {
  private static final int MFD_CLOEXEC_AND_SEALING = 3;
  private static final int F_ADD_SEALS = 1033;
  private static final int F_GET_SEALS = 1034;
  private static final int SEAL_SHRINK = 2;
  private static final int SEAL_LENGTH_FOR_GOOD = 7;
  private static final long TMPFS_MAGIC = 0x01021994;
  private static final int STRUCT_BYTES = 256;
  private static final int STAT_SIZE = 48;
  private static final int STAT_BLOCKS = 64;
  private static final int BLOCK_BYTES = 512;

  /** The bytes that this JVM has made and still holds, which no file system counts. */
  private static final AtomicLong made = new AtomicLong();

  private final AtomicInteger descriptor;
  private final long madeBytes;

  private SealedFile(int descriptor, long madeBytes) throws IOException {
    super(FileChannel.open(pathOf(descriptor), READ, WRITE));
    this.descriptor = new AtomicInteger(descriptor);
    this.madeBytes = madeBytes;
    made.addAndGet(madeBytes);
  }

  static long bytesMade() {
    return made.get();
  }

  /** Makes a file whose every page exists, or returns null if the system does not allow that. */
  static @Nullable SealedFile create(long size) throws IOException {
    long fd;
    try (Scratch name = Scratch.take(STRUCT_BYTES)) {
      fd =
          Syscall.MEMFD_CREATE.call(
              name.string(freshName().getBytes(UTF_8)), MFD_CLOEXEC_AND_SEALING);
    }
    SealedFile file = null;
    try {
      if (fd >= 0
          && LinuxCalls.reservePages(fd, size)
          && Syscall.FCNTL.call(fd, F_ADD_SEALS, SEAL_LENGTH_FOR_GOOD) == 0) {
        file = new SealedFile((int) fd, size);
      }
      return file;
    } finally {
      if (file == null) {
        DescriptorSocket.closeDescriptor((int) fd);
      }
    }
  }

  /** Takes over a descriptor that has passed {@link #checkedSize}, unless this throws. */
  static SealedFile adopt(int descriptor) throws IOException {
    return new SealedFile(descriptor, 0);
  }

  /**
   * Returns the length of an untrusted file, without opening it.
   *
   * @throws IOException if an access could crash this JVM, or would have to allocate the pages
   */
  static long checkedSize(int descriptor) throws IOException {
    if (!isSealed(descriptor)) {
      throw new IOException("it is not sealed memory");
    }
    try (Scratch stat = Scratch.take(STRUCT_BYTES)) {
      Errno.check(Syscall.FSTAT.call(descriptor, stat.address), "fstat");
      long size = stat.bytes.getLong(STAT_SIZE);
      if (stat.bytes.getLong(STAT_BLOCKS) * BLOCK_BYTES < size) {
        throw new IOException("its pages were never reserved");
      }
      return size;
    }
  }

  /** Huge pages can be sealed too, but touching one fails when the system has none left. */
  static boolean isSealed(int descriptor) {
    long seals = Syscall.FCNTL.call(descriptor, F_GET_SEALS);
    try (Scratch statfs = Scratch.take(STRUCT_BYTES)) {
      return seals >= 0
          && (seals & SEAL_SHRINK) != 0
          && Syscall.FSTATFS.call(descriptor, statfs.address) == 0
          && statfs.bytes.getLong(0) == TMPFS_MAGIC;
    }
  }

  static Path pathOf(int descriptor) {
    return DESCRIPTORS.resolve(Integer.toString(descriptor));
  }

  @Override
  Path path() throws IOException {
    return DESCRIPTORS.toRealPath().resolve(Integer.toString(descriptor.get()));
  }

  /** The descriptor is enough to hold it. */
  @Override
  void mapped() throws IOException {
    channel.close();
  }

  @Override
  public void close() throws IOException {
    int open = descriptor.getAndSet(-1);
    if (open >= 0) {
      made.addAndGet(-madeBytes);
      DescriptorSocket.closeDescriptor(open);
    }
    channel.close();
  }
}
