package dev.safeexec.benchmarks.fork;

import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;

/** The floor for a fork's start: a JVM that does nothing but connect and echo one byte. */
public final class BareJvm {
  private BareJvm() {}

  /** The child. It takes the socket's path. */
  public static void main(String[] args) throws IOException {
    try (SocketChannel parent = SocketChannel.open(UnixDomainSocketAddress.of(args[0]))) {
      ByteBuffer one = ByteBuffer.allocate(1);
      parent.read(one);
      parent.write(one.flip());
    }
  }

  /** Returns the seconds from launch to the reply. */
  static double firstReply() throws IOException, InterruptedException {
    Path directory = Files.createTempDirectory("bare");
    Path socket = directory.resolve("socket");
    try (ServerSocketChannel server = ServerSocketChannel.open(StandardProtocolFamily.UNIX)) {
      server.bind(UnixDomainSocketAddress.of(socket));
      long start = System.nanoTime();
      Process jvm =
          new ProcessBuilder(
                  Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                  "-cp",
                  System.getProperty("java.class.path"),
                  BareJvm.class.getName(),
                  socket.toString())
              .inheritIO()
              .start();
      try (SocketChannel child = server.accept()) {
        child.write(ByteBuffer.allocate(1));
        child.read(ByteBuffer.allocate(1));
        return (System.nanoTime() - start) / 1e9;
      } finally {
        jvm.waitFor();
      }
    } finally {
      Files.deleteIfExists(socket);
      Files.delete(directory);
    }
  }
}
