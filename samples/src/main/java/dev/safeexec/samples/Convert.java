package dev.safeexec.samples;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.Callable;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;
import picocli.CommandLine;

/** A web service that hands a name from the network to ImageMagick, safely. */
@CommandLine.Command(
    name = "convert",
    description = "Serves thumbnails on loopback: GET /?file=NAME. Needs ImageMagick.",
    showDefaultValues = true)
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class Convert implements Callable<Integer> {
  @CommandLine.Option(names = "--port", paramLabel = "P", description = "0 picks a free port.")
  private int port = 8080;

  @CommandLine.Option(
      names = "--root",
      paramLabel = "DIR",
      required = true,
      description = "The directory that holds the images.")
  private Path root;

  @Override
  public Integer call() throws Exception {
    if (!Files.isDirectory(root)) {
      throw new IllegalArgumentException(root + " is not a directory.");
    }
    if (port < 0 || port > 65_535) {
      throw new IllegalArgumentException("--port must be from 0 to 65535.");
    }
    Protection protection = Protection.available();
    Resizer resizer =
        new Resizer(Resizer.findImageMagick(), protection, Duration.ofSeconds(10), 4 << 20);
    int runs = Runtime.getRuntime().availableProcessors();
    Server server = serve(port, new ThumbnailHandler(root, resizer, runs, Duration.ofSeconds(10)));
    System.out.println("Listening on " + server.getURI() + "?file=NAME");
    System.out.println("ImageMagick runs " + protection.describe(Resizer.LIMITS));
    server.join();
    return 0;
  }

  static Server serve(int port, ThumbnailHandler handler) throws Exception {
    Server server = new Server();
    ServerConnector loopback = new ServerConnector(server);
    loopback.setHost("127.0.0.1");
    loopback.setPort(port);
    server.addConnector(loopback);
    server.setHandler(handler);
    server.start();
    return server;
  }
}
