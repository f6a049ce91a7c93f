package dev.safeexec.benchmarks.cluster;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.function.LongPredicate;

/** Ports of the loopback address. */
final class Ports {
  static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();
  static final InetSocketAddress ANY = new InetSocketAddress(LOOPBACK, 0);

  private static final Duration PATIENCE = Duration.ofMinutes(1);

  private Ports() {}

  static int free() throws IOException {
    try (ServerSocket socket = new ServerSocket(0, 1, LOOPBACK)) {
      return socket.getLocalPort();
    }
  }

  /** Asks a site until a wanted pid answers, and returns that pid. */
  static long awaitPid(int port, LongPredicate wanted) throws InterruptedException {
    for (long start = System.nanoTime(); System.nanoTime() - start < PATIENCE.toNanos(); ) {
      try (Socket socket = new Socket(LOOPBACK, port)) {
        socket.setSoTimeout(2_000);
        socket.getOutputStream().write("GET / HTTP/1.0\r\n\r\n".getBytes(US_ASCII));
        String response = new String(socket.getInputStream().readAllBytes(), US_ASCII);
        long pid = Long.parseLong(response.substring(response.lastIndexOf('\n') + 1));
        if (wanted.test(pid)) {
          return pid;
        }
      } catch (IOException | NumberFormatException expected) {
        // Not serving yet.
      }
      Thread.sleep(10);
    }
    throw new IllegalStateException("The expected worker never answered on port " + port + ".");
  }
}
