package dev.safeexec.service;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.Socket;
import java.util.concurrent.Callable;

/**
 * Tells whether a program that was started after this was made accepts connections on a port.
 *
 * <p>If something accepts there beforehand, that is not the program, which is about to fail to
 * bind. So the port then counts only once it has been seen closed.
 */
final class LoopbackPort implements Callable<Boolean> {
  /** Windows takes seconds to refuse a connection, and loopback answers at once or not at all. */
  private static final int CONNECT_MILLIS = 200;

  private final int port;
  private volatile boolean taken;

  LoopbackPort(int port) {
    this.port = port;
    this.taken = accepts();
  }

  @Override
  public Boolean call() {
    boolean accepts = accepts();
    if (!accepts) {
      taken = false;
    }
    return accepts && !taken;
  }

  /** Says why it has not passed. */
  String problem() {
    return taken
        ? "port " + port + " was in use before it started"
        : "it accepted no connection on port " + port + " of loopback";
  }

  private boolean accepts() {
    return accepts("127.0.0.1") || accepts("::1");
  }

  private boolean accepts(String host) {
    try (Socket socket = new Socket(Proxy.NO_PROXY)) {
      socket.connect(new InetSocketAddress(host, port), CONNECT_MILLIS);
      // The system may give the socket this very port, and connect it to itself.
      return socket.getLocalPort() != port;
    } catch (IOException refused) {
      return false;
    }
  }
}
