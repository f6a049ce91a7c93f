package dev.safeexec.internal.net;

import java.net.Inet4Address;
import java.net.InetSocketAddress;
import java.net.ProtocolFamily;
import java.net.StandardProtocolFamily;
import java.util.concurrent.CompletableFuture;

/** A server that a {@link Relay} passes connections to. Thread-safe. */
public final class Backend {
  final InetSocketAddress address;
  final ProtocolFamily family;
  private final CompletableFuture<Void> idle = new CompletableFuture<>();

  // Both guarded by this.
  private int connections;
  private boolean withdrawn;

  Backend(InetSocketAddress address) {
    this.address = address;
    this.family =
        address.getAddress() instanceof Inet4Address
            ? StandardProtocolFamily.INET
            : StandardProtocolFamily.INET6;
  }

  /** Counts a new connection, unless the backend takes no more. */
  synchronized boolean admit() {
    if (!withdrawn) {
      connections++;
    }
    return !withdrawn;
  }

  /** Reports that the server has nothing more to say on one connection. */
  void finished() {
    settle(-1, false);
  }

  /** Takes no more connections, and completes once those it has are finished. */
  CompletableFuture<Void> withdraw() {
    settle(0, true);
    return idle;
  }

  private void settle(int change, boolean withdraw) {
    synchronized (this) {
      connections += change;
      withdrawn |= withdraw;
      if (!withdrawn || connections > 0) {
        return;
      }
    }
    idle.complete(null);
  }
}
