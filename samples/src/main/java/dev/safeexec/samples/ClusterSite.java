package dev.safeexec.samples;

import dev.safeexec.cluster.Cluster;
import dev.safeexec.cluster.ClusterEvent;
import dev.safeexec.cluster.ClusterMain;
import dev.safeexec.cluster.Worker;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.concurrent.Callable;
import org.eclipse.jetty.http.HttpFields;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.io.Content;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.util.Callback;
import picocli.CommandLine;

/** Jetty in several JVMs on one port. Kill a worker or reload them all, and the site stays up. */
@CommandLine.Command(
    name = "cluster",
    description = "Serves each worker's pid on loopback: GET /. SIGHUP reloads, SIGTERM drains.",
    showDefaultValues = true)
final class ClusterSite implements Callable<Integer> {
  @CommandLine.Option(names = "--port", paramLabel = "P", description = "0 picks a free port.")
  private int port = 8080;

  @CommandLine.Option(names = "--workers", paramLabel = "N", description = "How many JVMs serve.")
  private int workers = Runtime.getRuntime().availableProcessors();

  @Override
  public Integer call() throws InterruptedException {
    try (Cluster web =
        Cluster.of(Site.class)
            .workers(workers)
            .listen(new InetSocketAddress(InetAddress.getLoopbackAddress(), port))
            .reloadOnSighup()
            .onEvent(ClusterSite::report)
            .start()) {
      System.out.println("Listening on http://127.0.0.1:" + web.address().getPort() + "/");
      System.out.println("Reload with: kill -HUP " + ProcessHandle.current().pid());
      web.await();
    }
    return 0;
  }

  private static void report(ClusterEvent event) {
    String worker = "Worker " + event.worker();
    if (event instanceof ClusterEvent.Ready ready) {
      System.err.println(worker + " (pid " + ready.pid() + ") is ready.");
    } else if (event instanceof ClusterEvent.Exited exit) {
      System.err.println(worker + " (pid " + exit.pid() + ") exited with " + exit.exitCode() + ".");
    } else if (event instanceof ClusterEvent.GaveUp gaveUp) {
      System.err.println(gaveUp.cause().getMessage());
    }
  }

  /** What each worker runs. */
  static final class Site implements ClusterMain<Void, Void> {
    @Override
    public void run(Worker<Void, Void> worker) throws Exception {
      Server server = new Server();
      // No acceptor threads: they would log a warning when the drain closes the listener.
      ServerConnector connector = new ServerConnector(server, 0, -1);
      connector.open(worker.listener());
      server.addConnector(connector);
      server.setHandler(new Pid(worker));
      server.setStopTimeout(25_000);
      server.start();
      worker.ready();
      worker.awaitDrain();
      server.stop();
    }
  }

  private static final class Pid extends Handler.Abstract.NonBlocking {
    private final String pid = Long.toString(ProcessHandle.current().pid());
    private final Worker<?, ?> worker;

    Pid(Worker<?, ?> worker) {
      this.worker = worker;
    }

    @Override
    public boolean handle(Request request, Response response, Callback callback) {
      if (!Request.getPathInContext(request).equals("/")) {
        return false;
      }
      if (worker.draining()) {
        response.getHeaders().put(HttpFields.CONNECTION_CLOSE);
      }
      response.getHeaders().put(HttpHeader.CONTENT_TYPE, "text/plain");
      Content.Sink.write(response, true, pid, callback);
      return true;
    }
  }
}
