package dev.safeexec.internal.ipc.memory;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedByInterruptException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.StringJoiner;

/**
 * Makes a file whose every page exists. Touching a mapped page for which there is no room would be
 * a bus error, which the JVM reports late, as an {@code InternalError}.
 */
final class Reservation {
  private static final String DIRECTORY_PROPERTY = "safeexec.shm.dir";
  private static final int ZEROS_BYTES = 256 << 10;

  private Reservation() {}

  /** Takes the first directory that has room. */
  static MemoryFile reserve(long size, boolean systemCalls) throws IOException {
    StringJoiner refusals = new StringJoiner("; ");
    for (Path directory : directories()) {
      try {
        return reserveIn(directory, size, systemCalls);
      } catch (ClosedByInterruptException e) {
        throw e;
      } catch (IOException e) {
        refusals.add(directory + ": " + (e.getClass() == IOException.class ? e.getMessage() : e));
      }
    }
    throw new IOException(
        "Cannot reserve "
            + size
            + " bytes of shared memory ("
            + refusals
            + "). Close memory that is no longer needed, enlarge /dev/shm (in Docker, --shm-size),"
            + " or name another directory in -D"
            + DIRECTORY_PROPERTY
            + ".");
  }

  private static List<Path> directories() {
    String chosen = System.getProperty(DIRECTORY_PROPERTY);
    if (chosen != null) {
      return List.of(Path.of(chosen));
    }
    Path temporary = Path.of(System.getProperty("java.io.tmpdir"));
    return MemoryFile.NAMELESS ? List.of(Path.of("/dev/shm"), temporary) : List.of(temporary);
  }

  private static MemoryFile reserveIn(Path directory, long size, boolean systemCalls)
      throws IOException {
    if (!Files.isDirectory(directory)) {
      throw new IOException("no such directory");
    }
    // Asked first, so that a hopeless request does not fill the file system on its way to failing.
    // A tmpfs without a limit reports a total of zero.
    long free = directory.toFile().getUsableSpace();
    if (size > free && directory.toFile().getTotalSpace() > 0) {
      throw new IOException("only " + free + " bytes are free");
    }
    MemoryFile file =
        MemoryFile.NAMELESS && systemCalls ? LinuxCalls.reserve(directory, size) : null;
    return file != null ? file : writeZeros(directory, size);
  }

  private static MemoryFile writeZeros(Path directory, long size) throws IOException {
    MemoryFile file = MemoryFile.create(directory);
    boolean whole = false;
    try {
      ByteBuffer zeros = ByteBuffer.allocate((int) Math.min(size, ZEROS_BYTES));
      for (long written = 0; written < size; ) {
        zeros.clear().limit((int) Math.min(zeros.capacity(), size - written));
        written += file.channel.write(zeros);
      }
      whole = true;
      return file;
    } finally {
      if (!whole) {
        file.close();
      }
    }
  }
}
