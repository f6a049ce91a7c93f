package dev.safeexec.benchmarks.cluster;

import dev.safeexec.cluster.ClusterMain;
import dev.safeexec.cluster.Worker;
import java.util.function.BooleanSupplier;
import org.eclipse.jetty.http.HttpFields;
import org.eclipse.jetty.io.Content;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.util.Callback;

/**
 * Jetty, answering with its pid. Given a port as its argument, a worker also serves that directly,
 * and a port of its own which it reports.
 */
final class PidSite implements ClusterMain<Void, Integer> {
  @Override
  public void run(Worker<Void, Integer> worker) throws Exception {
    Server server = server(worker::draining);
    connector(server, 0).open(worker.listener());
    for (String port : worker.args()) {
      connector(server, Integer.parseInt(port)).setReusePort(true);
      ServerConnector own = connector(server, 0);
      own.open();
      worker.send(own.getLocalPort());
    }
    server.start();
    worker.ready();
    worker.awaitDrain();
    server.stop();
  }

  /** Serves a port as a single process, with no cluster. */
  public static void main(String[] args) throws Exception {
    Server server = server(() -> false);
    connector(server, Integer.parseInt(args[0]));
    server.setStopAtShutdown(true);
    server.start();
  }

  private static ServerConnector connector(Server server, int port) {
    ServerConnector connector = new ServerConnector(server, 0, -1);
    connector.setHost(Ports.LOOPBACK.getHostAddress());
    connector.setPort(port);
    connector.setAcceptQueueSize(4096);
    server.addConnector(connector);
    return connector;
  }

  private static Server server(BooleanSupplier draining) {
    String pid = Long.toString(ProcessHandle.current().pid());
    Server server = new Server();
    server.setStopTimeout(25_000);
    server.setHandler(
        new Handler.Abstract.NonBlocking() {
          @Override
          public boolean handle(Request request, Response response, Callback callback) {
            if (draining.getAsBoolean()) {
              response.getHeaders().put(HttpFields.CONNECTION_CLOSE);
            }
            Content.Sink.write(response, true, pid, callback);
            return true;
          }
        });
    return server;
  }
}
