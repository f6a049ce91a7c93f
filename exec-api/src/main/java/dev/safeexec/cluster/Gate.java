package dev.safeexec.cluster;

import static java.util.Objects.requireNonNull;

import dev.safeexec.command.Command;
import dev.safeexec.fork.ForkException;
import dev.safeexec.internal.command.CommandInternals;
import dev.safeexec.internal.net.Backend;
import dev.safeexec.internal.net.Listener;
import dev.safeexec.internal.net.Relay;
import dev.safeexec.internal.os.Capability;
import dev.safeexec.internal.run.start.Engines;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** The primary's listening socket, and the relay behind it once a worker needs one. Thread-safe. */
final class Gate {
  private final Listener listener;

  // All guarded by this.
  private final Set<Thread> launching = new HashSet<>();
  private boolean stopping;
  private @Nullable Relay relay;

  private Gate(Listener listener) {
    this.listener = listener;
  }

  static Gate open(InetSocketAddress address, boolean relayOnly) {
    boolean inheritable = !relayOnly && Engines.current().has(Capability.PASSES_DESCRIPTORS);
    try {
      return new Gate(Listener.open(address, inheritable));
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

  /** Gives a worker the listener as its stdin, if workers inherit it. See {@link #launchEnded}. */
  synchronized Command handTo(Command worker) {
    if (stopping) {
      throw new ForkException("The cluster has been closed.");
    }
    if (!isInherited()) {
      return worker;
    }
    launching.add(Thread.currentThread());
    return CommandInternals.withStdinDescriptor(worker, listener.descriptor().getAsInt());
  }

  /** Says that the calling thread's launch no longer needs the descriptor. */
  synchronized void launchEnded() {
    launching.remove(Thread.currentThread());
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

  /** Completes once the backend has ended the connections that it has. */
  synchronized CompletableFuture<Void> unroute(Backend backend) {
    return requireNonNull(relay).remove(backend);
  }

  /** It leaves this to a launch under way, which could otherwise inherit a reused descriptor. */
  synchronized void stopListening() {
    stopping = true;
    if (!launching.isEmpty()) {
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
    launching.clear();
    stopListening();
    if (relay != null) {
      relay.close();
    }
  }
}
