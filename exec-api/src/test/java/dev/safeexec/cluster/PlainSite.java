package dev.safeexec.cluster;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.Socket;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Phaser;

/**
 * A small HTTP server that starts far sooner than a real one. It answers with its pid; {@code
 * /held} does so only after {@code awaitDrain}. Its argument may name a file that says how to
 * misbehave.
 */
final class PlainSite implements ClusterMain<Void, Void> {
  private final CountDownLatch drained = new CountDownLatch(1);
  private final Phaser requests = new Phaser(1);

  @Override
  public void run(Worker<Void, Void> worker) throws Exception {
    String mood = worker.args().isEmpty() ? "" : Files.readString(Path.of(worker.args().get(0)));
    switch (mood) {
      case "throw" -> throw new IOException("no database");
      case "exit" -> System.exit(3);
      case "hang" -> new CountDownLatch(1).await();
      default -> {}
    }
    ServerSocketChannel listener = worker.listener();
    worker.ready();
    if (mood.equals("deaf")) {
      new CountDownLatch(1).await();
    }
    try {
      while (true) {
        Socket socket = listener.accept().socket();
        new Thread(() -> serve(socket, worker)).start();
      }
    } catch (ClosedChannelException draining) {
      worker.awaitDrain();
    }
    drained.countDown();
    requests.arriveAndAwaitAdvance();
  }

  private void serve(Socket socket, Worker<?, ?> worker) {
    try (socket) {
      BufferedReader in =
          new BufferedReader(new InputStreamReader(socket.getInputStream(), US_ASCII));
      for (String first = in.readLine(); first != null; first = in.readLine()) {
        requests.register();
        boolean last = worker.draining();
        for (String header = in.readLine(); !header.isEmpty(); header = in.readLine()) {
          last |= header.equals("Connection: close");
        }
        if (first.contains("/held")) {
          drained.await();
        }
        String pid = Long.toString(ProcessHandle.current().pid());
        String close = last ? "Connection: close\r\n" : "";
        String head = "HTTP/1.1 200 OK\r\n" + close + "Content-Length: " + pid.length();
        socket.getOutputStream().write((head + "\r\n\r\n" + pid).getBytes(US_ASCII));
        requests.arriveAndDeregister();
        if (last) {
          return;
        }
      }
    } catch (IOException | InterruptedException expected) {
      // The client has gone.
    }
  }
}
