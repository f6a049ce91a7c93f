package dev.safeexec.internal.ipc.memory;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.safeexec.internal.base.Threads;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Shared memory where there is no {@code /proc}. Each holder has a hard link of its own, so the
 * system counts the holders. Windows deletes a link however its holder ends. Elsewhere the link's
 * name has the holder's pid, by which others find the links of a JVM that was killed.
 */
final class NamedFile extends MemoryFile {
  private static final String PID = Long.toString(ProcessHandle.current().pid());
  private static final Pattern NAME = Pattern.compile("(\\d{1,18})-safe-exec-\\w+\\.mem");
  private static final Set<Path> held = ConcurrentHashMap.newKeySet();
  private static final AtomicBoolean firstUse = new AtomicBoolean(true);

  private final Path link;

  private NamedFile(Path link) throws IOException {
    super(
        PrivateFiles.WINDOWS
            ? FileChannel.open(link, READ, WRITE, DELETE_ON_CLOSE)
            : FileChannel.open(link, READ, WRITE));
    this.link = link;
  }

  static MemoryFile createIn(Path directory) throws IOException {
    Path link = directory.toAbsolutePath().resolve(PID + "-" + freshName());
    PrivateFiles.createFile(link);
    return hold(link);
  }

  static MemoryFile linkTo(Path other) throws IOException {
    return hold(Files.createLink(other.resolveSibling(PID + "-" + freshName()), other));
  }

  private static MemoryFile hold(Path link) throws IOException {
    try {
      if (!PrivateFiles.WINDOWS) {
        if (firstUse.getAndSet(false)) {
          deleteLinksOfTheDead(Objects.requireNonNull(link.getParent()));
          deleteAtExit();
        }
        held.add(link);
      }
      return new NamedFile(link);
    } catch (IOException | RuntimeException | Error e) {
      held.remove(link);
      Files.deleteIfExists(link);
      throw e;
    }
  }

  private static void deleteAtExit() {
    try {
      Runnable deleteAll = () -> held.forEach(link -> link.toFile().delete());
      Runtime.getRuntime().addShutdownHook(Threads.create("memory-exit", deleteAll));
    } catch (IllegalStateException shuttingDown) {
      // What this JVM does not close, the next one deletes.
    }
  }

  static void deleteLinksOfTheDead(Path directory) {
    try (DirectoryStream<Path> links = Files.newDirectoryStream(directory, "*-safe-exec-*.mem")) {
      for (Path link : links) {
        Matcher name = NAME.matcher(String.valueOf(link.getFileName()));
        if (name.matches()
            && ProcessHandle.of(Long.parseLong(name.group(1))).isEmpty()
            && Files.isRegularFile(link, NOFOLLOW_LINKS)) {
          link.toFile().delete();
        }
      }
    } catch (IOException | DirectoryIteratorException unreadable) {
      // A later JVM tries again.
    }
  }

  @Override
  Path path() {
    return link;
  }

  @Override
  public void close() throws IOException {
    channel.close();
    if (held.remove(link)) {
      Files.deleteIfExists(link);
    }
  }
}
