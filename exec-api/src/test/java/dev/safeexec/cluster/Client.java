package dev.safeexec.cluster;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.BufferedReader;
import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.util.Locale;

/** One HTTP connection. Unlike every ready-made client, it never retries a request. */
final class Client implements Closeable {
  private final Socket socket;
  private final BufferedReader in;

  Client(InetSocketAddress address) throws IOException {
    socket = new Socket(address.getAddress(), address.getPort());
    socket.setSoTimeout(30_000);
    in = new BufferedReader(new InputStreamReader(socket.getInputStream(), US_ASCII));
  }

  /** Returns the pid that answers one request on a new connection. */
  static long pidAt(InetSocketAddress address) throws IOException {
    try (Client client = new Client(address)) {
      return client.ask("/", false).answer();
    }
  }

  Client ask(String path, boolean keepAlive) throws IOException {
    String close = keepAlive ? "" : "Connection: close\r\n";
    String request = "GET " + path + " HTTP/1.1\r\nHost: localhost\r\n" + close + "\r\n";
    socket.getOutputStream().write(request.getBytes(US_ASCII));
    return this;
  }

  /** Reads a response whose body is a number, and closes if the server says so. */
  long answer() throws IOException {
    String status = line();
    if (!status.startsWith("http/1.1 200")) {
      throw new IOException(status);
    }
    int length = 0;
    boolean last = false;
    for (String header = line(); !header.isEmpty(); header = line()) {
      last |= header.equals("connection: close");
      if (header.startsWith("content-length: ")) {
        length = Integer.parseInt(header.substring("content-length: ".length()));
      }
    }
    StringBuilder body = new StringBuilder();
    while (body.length() < length) {
      body.append((char) in.read());
    }
    if (last) {
      close();
    }
    return Long.parseLong(body.toString());
  }

  private String line() throws IOException {
    String line = in.readLine();
    if (line == null) {
      throw new EOFException("The connection ended without an answer");
    }
    return line.toLowerCase(Locale.ROOT);
  }

  boolean isOpen() {
    return !socket.isClosed();
  }

  @Override
  public void close() throws IOException {
    socket.close();
  }
}
