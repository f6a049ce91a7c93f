package dev.safeexec.samples;

import com.sun.net.httpserver.HttpServer;
import dev.safeexec.pool.WorkerPool;
import java.io.IOException;
import java.net.BindException;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import picocli.CommandLine;

/** A server with one thread, which stays responsive by handing heavy work to a pool. */
@CommandLine.Command(
    name = "hash",
    description = {
      "Serves SHA-256 digests on loopback: GET /hash?file=NAME through a worker pool,",
      "/hash-sync?file=NAME on the server's one thread, and /healthz."
    },
    showDefaultValues = true)
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class Hash implements Callable<Integer> {
  private static final int BACKLOG = 1024;

  @CommandLine.Option(names = "--port", paramLabel = "P", description = "0 picks a free port.")
  private int port = 8080;

  @CommandLine.Option(
      names = "--root",
      paramLabel = "DIR",
      required = true,
      description = "The directory that holds the files.")
  private Path root;

  @Override
  public Integer call() throws IOException, InterruptedException {
    if (!Files.isDirectory(root)) {
      throw new IllegalArgumentException(root + " is not a directory.");
    }
    HttpServer server = listen();
    try (WorkerPool<Path, String> pool =
        WorkerPool.of(Sha256.class).heap(64 << 20).taskTimeout(Duration.ofMinutes(1)).start()) {
      // With no executor, every handler runs on the server's one thread.
      server.createContext("/", new HashHandler(root, pool));
      server.start();
      System.out.println(
          "Listening on http://127.0.0.1:" + server.getAddress().getPort() + "/hash?file=NAME");
      new CountDownLatch(1).await();
    } finally {
      server.stop(0);
    }
    return 0;
  }

  @SuppressWarnings("AddressSelection") // A literal address.
  private HttpServer listen() throws IOException {
    // Headers and body are written apart, and Nagle's algorithm would hold the body for 40 ms.
    System.setProperty("sun.net.httpserver.nodelay", "true");
    try {
      return HttpServer.create(new InetSocketAddress("127.0.0.1", port), BACKLOG);
    } catch (BindException e) {
      throw new IllegalArgumentException(
          "Cannot listen on port " + port + ": " + e.getMessage(), e);
    }
  }
}
