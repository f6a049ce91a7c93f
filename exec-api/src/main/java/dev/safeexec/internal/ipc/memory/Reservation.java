package dev.safeexec.internal.ipc.memory;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedByInterruptException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Makes a file whose every page exists. Touching a mapped page for which there is no room would be
 * a bus error, which the JVM reports late, as an {@code InternalError}.
 */
final class Reservation {
  private static final String DIRECTORY_PROPERTY = "safeexec.shm.dir";
  private static final Path IN_MEMORY = Path.of("/dev/shm");

  /** Smaller blocks are not worth asking how much memory the system has left. */
  private static final long LARGE_BYTES = 16 << 20;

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

  static List<Path> directories() {
    String chosen = System.getProperty(DIRECTORY_PROPERTY);
    if (chosen != null) {
      return List.of(Path.of(chosen));
    }
    Path temporary = Path.of(System.getProperty("java.io.tmpdir"));
    return MemoryFile.NAMELESS ? List.of(IN_MEMORY, temporary) : List.of(temporary);
  }

  private static MemoryFile reserveIn(Path directory, long size, boolean systemCalls)
      throws IOException {
    if (!Files.isDirectory(directory)) {
      throw new IOException("no such directory");
    }
    // Asked first, so that a hopeless request does not fill the file system on its way to failing.
    // A tmpfs without a limit reports a total of zero.
    boolean inMemory = directory.equals(IN_MEMORY);
    long free =
        Math.max(0, directory.toFile().getUsableSpace() - (inMemory ? SealedFile.bytesMade() : 0));
    if (size > free && directory.toFile().getTotalSpace() > 0) {
      throw new IOException("only " + free + " bytes are free");
    }
    MemoryFile file = null;
    if (MemoryFile.NAMELESS && systemCalls) {
      file = inMemory ? reserveSealed(size) : null;
      file = file != null ? file : LinuxCalls.reserve(directory, size);
    }
    return file != null ? file : writeZeros(directory, size);
  }

  /**
   * Sealed memory is charged to no file system, so it is given the room that {@code /dev/shm} has.
   * Other JVMs count their own, so a large block must also leave the system some.
   */
  private static @Nullable MemoryFile reserveSealed(long size) throws IOException {
    if (size >= LARGE_BYTES) {
      Matcher available = Pattern.compile("MemAvailable: +(\\d+) kB").matcher(memoryInfo());
      long spare = available.find() ? Long.parseLong(available.group(1)) * 1024 / 4 * 3 : size;
      if (size > spare) {
        throw new IOException("only " + spare + " bytes of memory can be spared");
      }
    }
    return SealedFile.create(size);
  }

  private static String memoryInfo() {
    try {
      return Files.readString(Path.of("/proc/meminfo"));
    } catch (IOException hidden) {
      return "";
    }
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
