package dev.safeexec.cluster;

import dev.safeexec.internal.base.Times;
import dev.safeexec.internal.ipc.link.Flag;
import dev.safeexec.internal.ipc.link.Link;
import dev.safeexec.internal.net.InheritedListener;
import dev.safeexec.internal.net.ListeningSocket;
import dev.safeexec.internal.net.OpenSockets;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.ServerSocketChannel;
import org.jspecify.annotations.Nullable;

/** How connections reach one worker, and how they are made to stop. Thread-safe. */
final class WorkerAcceptor {
  private static final long POLL_MILLIS = 5;

  private final Link link;
  private final @Nullable ServerSocketChannel inherited;

  // All guarded by this.
  private @Nullable ServerSocketChannel given;
  private @Nullable InetSocketAddress relayedTo;
  private boolean ready;

  /** Set if the inherited listener is served: any newer socket may then be a client's. */
  private @Nullable OpenSockets beforeServing;

  WorkerAcceptor(Link link, boolean inherits) throws IOException {
    this.link = link;
    this.inherited = inherits ? InheritedListener.take() : null;
  }

  synchronized ServerSocketChannel listener() throws IOException {
    if (given != null) {
      return given;
    }
    if (ready) {
      throw bothWays();
    }
    if (inherited != null) {
      beforeServing = OpenSockets.now();
      given = inherited;
    } else {
      ListeningSocket own =
          ListeningSocket.open(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), false);
      relayedTo = own.address();
      given = own.channel();
    }
    return given;
  }

  synchronized void ready() {
    if (given == null) {
      throw new IllegalStateException(
          "This worker serves nothing. Give listener() to its server before ready(), or pass the"
              + " server's own address to ready(address).");
    }
    announce(relayedTo);
  }

  synchronized void ready(InetSocketAddress server) {
    if (given != null) {
      throw bothWays();
    }
    if (server.isUnresolved() || server.getPort() == 0) {
      throw new IllegalArgumentException(
          "Cannot relay to " + server + ". Pass the address that the started server reports.");
    }
    close(inherited);
    announce(
        server.getAddress().isAnyLocalAddress()
            ? new InetSocketAddress(InetAddress.getLoopbackAddress(), server.getPort())
            : server);
  }

  private static IllegalStateException bothWays() {
    return new IllegalStateException(
        "A worker either serves listener() and calls ready(), or calls ready(address). Not both.");
  }

  private void announce(@Nullable InetSocketAddress target) {
    if (ready) {
      throw new IllegalStateException("This worker is ready already.");
    }
    if (target != null) {
      RelayTarget.publish(link, target);
    }
    ready = true;
    link.raise(Flag.READY);
  }

  /** Whether the worker has said that it is ready. */
  synchronized boolean isReady() {
    return ready;
  }

  /** Leaves new connections to the other workers. For a relayed worker, the primary does that. */
  void stopAccepting() {
    close(inherited);
  }

  /** Waits until no client is connected, or for {@code nanos}, and closes the listener. */
  void awaitClientsGone(long nanos) throws IOException, InterruptedException {
    OpenSockets before;
    synchronized (this) {
      before = beforeServing;
    }
    if (before == null) {
      // Only the primary knows of connections that still wait in the private listener's queue.
      link.awaitRaised(Flag.FINISHED, nanos);
    } else {
      long start = System.nanoTime();
      while (!before.newer().isEmpty() && Times.left(nanos, start) > 0) {
        Thread.sleep(POLL_MILLIS);
      }
    }
    synchronized (this) {
      close(given);
    }
  }

  /** Closing, unlike an interrupt, lets an accept that has succeeded return its connection. */
  private static void close(@Nullable ServerSocketChannel listener) {
    if (listener == null) {
      return;
    }
    try {
      listener.close();
      // This waits for an accept in another thread to return, and then fails.
      listener.accept();
    } catch (ClosedChannelException expected) {
      // Now no connection is on its way in.
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
