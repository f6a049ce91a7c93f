package dev.safeexec.cluster;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.safeexec.command.Command;
import dev.safeexec.fork.ForkException;
import dev.safeexec.internal.command.CommandInternals;
import dev.safeexec.internal.net.Backend;
import dev.safeexec.internal.net.ListeningSocket;
import dev.safeexec.internal.net.Relay;
import dev.safeexec.internal.os.Capability;
import dev.safeexec.internal.run.start.Engines;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import org.jspecify.annotations.Nullable;

/** The primary's listening socket, and the relay behind it once a worker needs one. Thread-safe. */
final class SharedListener {
  private final ListeningSocket listener;

  @GuardedBy("this")
  private int launches;

  @GuardedBy("this")
  private boolean stopping;

  @GuardedBy("this")
  private @Nullable Relay relay;

  private SharedListener(ListeningSocket listener) {
    this.listener = listener;
  }

  static SharedListener open(InetSocketAddress address, boolean relayOnly) {
    boolean inheritable = !relayOnly && Engines.current().has(Capability.PASSES_DESCRIPTORS);
    try {
      return new SharedListener(ListeningSocket.open(address, inheritable));
    } catch (IOException e) {
      throw new ForkException(
          "Cannot listen on port %d of %s: %s. No worker was started. Choose another address, or stop what uses this one."
              .formatted(address.getPort(), address.getHostString(), e.getMessage()),
          e);
    }
  }

  InetSocketAddress address() {
    return listener.address();
  }

  boolean isInherited() {
    return listener.descriptor().isPresent();
  }

  /** Keeps the descriptor open until {@link #endLaunch}. */
  synchronized void beginLaunch() {
    if (stopping) {
      throw new ForkException("The cluster has been closed.");
    }
    launches++;
  }

  /** Gives a worker the listener as its stdin, if workers inherit it. Call it within a launch. */
  Command handTo(Command worker) {
    return isInherited()
        ? CommandInternals.withStdinDescriptor(worker, listener.descriptor().getAsInt())
        : worker;
  }

  synchronized void endLaunch() {
    launches--;
    if (stopping) {
      stopListening();
    }
  }

  synchronized Backend route(InetSocketAddress server) throws IOException {
    if (relay == null) {
      relay = new Relay(listener.channel());
    }
    return relay.add(server);
  }

  synchronized void unroute(Backend backend) {
    requireNonNull(relay).remove(backend);
  }

  /** Closes the socket, but after any launch under way, which could inherit a reused descriptor. */
  synchronized void stopListening() {
    stopping = true;
    if (launches > 0) {
      return;
    }
    try {
      listener.channel().close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    if (relay != null) {
      relay.wake();
    }
  }

  /** Call when no launch is under way. */
  synchronized void close() {
    stopListening();
    if (relay != null) {
      relay.close();
    }
  }
}
