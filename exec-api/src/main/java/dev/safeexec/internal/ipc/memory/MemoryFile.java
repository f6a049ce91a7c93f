package dev.safeexec.internal.ipc.memory;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** An open file behind shared memory, which lasts until the last process closes it. */
abstract sealed class MemoryFile implements Closeable
    permits MemoryFile.Nameless, SealedFile, NamedFile {
  static final Path DESCRIPTORS = Path.of("/proc/self/fd");

  /** The property lets the other systems' way be tested on Linux. */
  static final boolean NAMELESS =
      Files.isDirectory(DESCRIPTORS) && !Boolean.getBoolean("safeexec.internal.namedMemory");

  final FileChannel channel;

  MemoryFile(FileChannel channel) {
    this.channel = channel;
  }

  /** Creates an empty file that only this user can open. */
  static MemoryFile create(Path directory) throws IOException {
    if (!NAMELESS) {
      return NamedFile.createIn(directory);
    }
    Path name = directory.toRealPath().resolve(freshName());
    // On Unix, DELETE_ON_CLOSE removes the name as soon as the file is open.
    FileChannel channel =
        FileChannel.open(
            name,
            Set.of(CREATE_NEW, READ, WRITE, DELETE_ON_CLOSE),
            PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
    return new Nameless(channel, name + " (deleted)");
  }

  /** Opens a file that is held elsewhere, so that it no longer depends on that holder. */
  static MemoryFile open(Path held) throws IOException {
    if (!NAMELESS) {
      return NamedFile.linkTo(held);
    }
    String target = Files.readSymbolicLink(held).toString();
    return new Nameless(FileChannel.open(held, READ, WRITE), target);
  }

  static String freshName() {
    return "safe-exec-" + Long.toHexString(ThreadLocalRandom.current().nextLong()) + ".mem";
  }

  static String identityOf(Path path) throws IOException {
    Object key = Files.readAttributes(path, BasicFileAttributes.class).fileKey();
    return key == null ? path.toString() : key.toString();
  }

  /** Returns a path by which another process can open the file while this one holds it. */
  abstract Path path() throws IOException;

  /** Says that the file has been mapped, and {@link #channel} is no longer needed for that. */
  void mapped() throws IOException {}

  /** Linux: no directory lists the file, and others reach it through /proc. */
  static final class Nameless extends MemoryFile {
    private final String linkTarget;

    Nameless(FileChannel channel, String linkTarget) {
      super(channel);
      this.linkTarget = linkTarget;
    }

    /** Java does not tell a channel's descriptor, so it is found by what it points at. */
    @Override
    Path path() throws IOException {
      try (DirectoryStream<Path> descriptors = Files.newDirectoryStream(DESCRIPTORS.toRealPath())) {
        for (Path descriptor : descriptors) {
          if (linkTarget.equals(targetOf(descriptor))) {
            return descriptor;
          }
        }
      }
      throw new NoSuchFileException(linkTarget, null, "not among this process's descriptors");
    }

    private static @Nullable String targetOf(Path descriptor) {
      try {
        return Files.readSymbolicLink(descriptor).toString();
      } catch (IOException closedSinceListed) {
        return null;
      }
    }

    @Override
    public void close() throws IOException {
      channel.close();
    }
  }
}
