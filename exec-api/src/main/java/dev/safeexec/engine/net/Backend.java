package dev.safeexec.engine.net;

import java.net.InetSocketAddress;
import java.util.concurrent.CompletableFuture;

/** A server that a {@link Relay} passes connections to. Thread-safe. */
public final class Backend {
  final InetSocketAddress address;
  private final CompletableFuture<Void> idle = new CompletableFuture<>();

  // Both guarded by this.
  private int connections;
  private boolean withdrawn;

  Backend(InetSocketAddress address) {
    this.address = address;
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
