package dev.safeexec.internal.net;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.safeexec.internal.base.Times;
import java.net.Inet4Address;
import java.net.InetSocketAddress;
import java.net.ProtocolFamily;
import java.net.StandardProtocolFamily;
import java.util.concurrent.TimeUnit;

/** A server that a {@link Relay} passes connections to. Thread-safe. */
public final class Backend {
  final InetSocketAddress address;
  final ProtocolFamily family;

  @GuardedBy("this")
  private int connections;

  @GuardedBy("this")
  private boolean removed;

  Backend(InetSocketAddress address) {
    this.address = address;
    this.family =
        address.getAddress() instanceof Inet4Address
            ? StandardProtocolFamily.INET
            : StandardProtocolFamily.INET6;
  }

  /** Counts a new connection, unless the backend takes no more. */
  synchronized boolean admit() {
    if (!removed) {
      connections++;
    }
    return !removed;
  }

  /** Reports that the server has nothing more to say on one connection. */
  synchronized void finished() {
    connections--;
    if (idle()) {
      notifyAll();
    }
  }

  synchronized void admitNoMore() {
    removed = true;
    notifyAll();
  }

  /** Whether it has been removed from the relay, and has ended all its connections. */
  public synchronized boolean idle() {
    return removed && connections == 0;
  }

  /** Waits until it is {@link #idle}. False if time ran out first. */
  public synchronized boolean awaitIdle(long nanos) throws InterruptedException {
    long start = System.nanoTime();
    for (long left = nanos; !idle() && left > 0; left = Times.left(nanos, start)) {
      TimeUnit.NANOSECONDS.timedWait(this, left);
    }
    return idle();
  }
}
