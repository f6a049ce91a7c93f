package dev.safeexec.internal.ipc.link;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.safeexec.internal.ipc.memory.DescriptorSocket;
import java.io.Closeable;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import java.util.StringJoiner;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** The parent's half of connecting: a private directory, the link's file, and a listener. */
public final class Rendezvous implements Closeable {
  private static final AtomicBoolean swept = new AtomicBoolean();

  private final LaunchDirectory directory;
  private final LinkMemory memory;
  private final Acceptor acceptor;
  private final Invitation invitation;

  // For Route.STDIN.
  private @Nullable DescriptorSocket forksStdin;
  private @Nullable DescriptorSocket descriptors;

  private boolean connected;

  private Rendezvous(Path place, Route route, QueueLimits limits, boolean carriesMemory)
      throws IOException {
    directory = LaunchDirectory.createIn(place);
    Acceptor opened = null;
    try {
      boolean loopback = route == Route.LOOPBACK;
      String secret = loopback ? UUID.randomUUID().toString() : "";
      opened = Acceptor.open(loopback ? null : directory.socket(), secret.getBytes(ISO_8859_1));
      InetSocketAddress address = loopback ? opened.address() : null;
      String host = address == null ? "" : address.getAddress().getHostAddress();
      int port = address == null ? 0 : address.getPort();
      invitation = new Invitation(route, host, port, secret, limits, carriesMemory);
      acceptor = opened;
      memory = LinkMemory.create(directory.memory());
    } catch (IOException | RuntimeException | Error e) {
      try (Acceptor _ = opened) {
        directory.memory().toFile().delete();
        directory.delete();
      }
      throw e;
    }
  }

  /**
   * Opens one in the first place that will do. Where the system lacks Unix sockets, {@link
   * Route#UNIX_SOCKET} becomes {@link Route#LOOPBACK}.
   */
  public static Rendezvous open(Route route, QueueLimits limits, boolean carriesMemory)
      throws IOException, InterruptedException {
    StringJoiner refusals = new StringJoiner("; ", "no directory can hold its channel (", ")");
    for (String place : LaunchDirectory.places()) {
      try {
        if (!LauncherText.canHold(place)) {
          throw new IOException("the java launcher cannot read this name");
        }
        Rendezvous rendezvous = new Rendezvous(Path.of(place), route, limits, carriesMemory);
        if (!swept.getAndSet(true)) {
          rendezvous.directory.deleteStaleNeighbours();
        }
        return rendezvous;
      } catch (UnsupportedOperationException noUnixSockets) {
        if (route != Route.UNIX_SOCKET) {
          throw noUnixSockets;
        }
        return open(Route.LOOPBACK, limits, carriesMemory);
      } catch (IOException | InvalidPathException e) {
        if (Thread.interrupted()) {
          throw new InterruptedException();
        }
        refusals.add(place + ": " + e);
      }
    }
    throw new IOException(refusals.toString());
  }

  /** Returns the directory, in which the parent leaves its other files for the fork. */
  public LaunchDirectory directory() {
    return directory;
  }

  /** Returns what to tell the fork. */
  public Invitation invitation() {
    return invitation;
  }

  /**
   * For {@link Route#STDIN}, makes the descriptor that the fork must inherit, which stays open
   * until {@link #close}. A fork that shares memory needs two sockets, so it inherits the one for
   * descriptors, and finds the other waiting in that.
   */
  public int openStdin() throws IOException {
    forksStdin = DescriptorSocket.connect(directory.socket());
    if (invitation.carriesMemory()) {
      try (DescriptorSocket wakeups = forksStdin) {
        DescriptorSocket[] pair = DescriptorSocket.pair();
        descriptors = pair[0];
        forksStdin = pair[1];
        descriptors.send(0, wakeups.number());
      }
    }
    return forksStdin.number();
  }

  /**
   * Waits for the fork.
   *
   * @return null on a timeout or after {@link #abandon}
   */
  public @Nullable Connection accept(long nanos) throws IOException, InterruptedException {
    List<SocketChannel> sockets = acceptor.accept(invitation.socketCount(), nanos);
    if (sockets == null) {
      return null;
    }
    directory.delete();
    boolean inherited = invitation.route() == Route.STDIN;
    if (inherited) {
      if (Files.exists(directory.memory())) {
        throw new IOException(directory.memory() + " cannot be deleted");
      }
      sockets.get(0).write(ByteBuffer.allocate(1));
    }
    SocketChannel control = sockets.get(inherited ? 0 : 1);
    Link link = new Link(memory, sockets.get(0), control, invitation.limits(), true);
    Connection connection =
        new Connection(link, sockets.size() > 2 ? sockets.get(2) : null, descriptors);
    acceptor.handOver();
    connected = true;
    return connection;
  }

  /** Ends the wait in {@link #accept}, from any thread. */
  public void abandon() {
    acceptor.abandon();
  }

  @Override
  public void close() throws IOException {
    try (acceptor;
        DescriptorSocket unusedStdin = forksStdin;
        DescriptorSocket unusedDescriptors = connected ? null : descriptors) {
      directory.delete();
      if (!connected) {
        memory.discardRings();
      }
    }
  }
}
