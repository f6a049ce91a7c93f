package dev.safeexec.internal.ipc.link;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.safeexec.internal.base.Times;
import java.io.Closeable;
import java.io.File;
import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * The directory in which a fork finds its parent. Only the owner can enter it, and it is deleted as
 * soon as the two are connected, after which the link has no name by which anyone could join.
 */
public final class Rendezvous implements Closeable {
  private static final String PREFIX = "safe-exec-fork-";
  private static final String SOCKET = "socket";
  private static final long STALE_MILLIS = 3_600_000;
  private static final AtomicBoolean swept = new AtomicBoolean();

  private final Path directory;
  private final List<Closeable> open = new ArrayList<>();
  private final LinkFile memory;
  private final ServerSocketChannel server;
  private final Selector selector;
  private volatile boolean abandoned;

  private Rendezvous(Path parent) throws IOException {
    directory = Files.createTempDirectory(parent, PREFIX).toAbsolutePath();
    try {
      memory = keep(new LinkFile(directory, true));
      server = keep(ServerSocketChannel.open(StandardProtocolFamily.UNIX));
      server.bind(address(directory)).configureBlocking(false);
      selector = keep(Selector.open());
      server.register(selector, SelectionKey.OP_ACCEPT);
    } catch (IOException | RuntimeException e) {
      close();
      throw e;
    }
  }

  /**
   * Opens one in memory if the system has room there, so that messages never reach a disk; else in
   * the temporary directory; else, as that may be too long a name for a socket, in {@code /tmp}.
   */
  public static Rendezvous open() throws IOException, InterruptedException {
    List<String> places = List.of("/dev/shm", System.getProperty("java.io.tmpdir"), "/tmp");
    IOException failure = new IOException("none of " + places + " can hold its channel");
    for (String place : places) {
      try {
        Rendezvous rendezvous = new Rendezvous(Path.of(place));
        if (!swept.getAndSet(true)) {
          rendezvous.sweep(Path.of(place).toAbsolutePath());
        }
        return rendezvous;
      } catch (IOException | InvalidPathException e) {
        if (Thread.interrupted()) {
          throw new InterruptedException();
        }
        failure.addSuppressed(e);
      }
    }
    throw failure;
  }

  /** The directory, in which the parent may leave other files for the fork. */
  public Path directory() {
    return directory;
  }

  /**
   * The parent's half.
   *
   * @param spare whether to take a third socket, for {@link Link#spare}
   * @return null on a timeout or after {@link #abandon}
   */
  public @Nullable Link accept(QueueLimits limits, boolean spare, long nanos)
      throws IOException, InterruptedException {
    long start = System.nanoTime();
    List<SocketChannel> sockets = new ArrayList<>();
    while (sockets.size() < socketCount(spare)) {
      // Read first: a fork that connected and then exited may have left messages.
      boolean last = abandoned || Times.left(nanos, start) <= 0;
      SocketChannel socket = server.accept();
      if (socket != null) {
        sockets.add(keep(socket));
      } else if (last) {
        return null;
      } else if (Thread.interrupted()) {
        throw new InterruptedException();
      } else {
        selector.select(Math.max(0, Times.left(nanos, start)) / 1_000_000 + 1);
        selector.selectedKeys().clear();
      }
    }
    Link link = new Link(memory, sockets, limits, true);
    open.removeAll(sockets);
    open.remove(memory);
    return link;
  }

  /** Ends the wait in {@link #accept}, from any thread. */
  public void abandon() {
    abandoned = true;
    selector.wakeup();
  }

  /** The fork's half. The directory may vanish as soon as this returns. */
  public static Link connect(Path directory, QueueLimits limits, boolean spare) throws IOException {
    LinkFile memory = new LinkFile(directory, false);
    memory.close(); // The parent frees it.
    List<SocketChannel> sockets = new ArrayList<>();
    while (sockets.size() < socketCount(spare)) {
      sockets.add(SocketChannel.open(address(directory)));
    }
    return new Link(memory, sockets, limits, false);
  }

  private static int socketCount(boolean spare) {
    return spare ? 3 : 2;
  }

  /** Deletes the directories of this user's JVMs that were killed in the middle of a launch. */
  private void sweep(Path parent) {
    long longAgo = System.currentTimeMillis() - STALE_MILLIS;
    String[] names = parent.toFile().list();
    for (String name : names == null ? new String[0] : names) {
      try {
        Path other = name.startsWith(PREFIX) ? parent.resolve(name) : directory;
        if (!other.equals(directory)
            && Files.getLastModifiedTime(other, NOFOLLOW_LINKS).toMillis() < longAgo
            && Files.isDirectory(other, NOFOLLOW_LINKS)
            && Files.getOwner(other, NOFOLLOW_LINKS).equals(Files.getOwner(directory))) {
          delete(other);
        }
      } catch (IOException | InvalidPathException e) {
        // Its own JVM has just deleted it, or it is none of ours.
      }
    }
  }

  /** Deletes a directory made by this class, as far as it is still there. */
  public static void delete(Path directory) {
    File[] files = directory.toFile().listFiles();
    for (File file : files == null ? new File[0] : files) {
      file.delete();
    }
    directory.toFile().delete();
  }

  @Override
  public void close() throws IOException {
    delete(directory);
    if (open.contains(memory)) {
      memory.discardRings(); // No link took it over.
    }
    for (Closeable resource : open) {
      resource.close();
    }
  }

  private <T extends Closeable> T keep(T resource) {
    open.add(resource);
    return resource;
  }

  private static UnixDomainSocketAddress address(Path directory) {
    return UnixDomainSocketAddress.of(directory.resolve(SOCKET));
  }
}
