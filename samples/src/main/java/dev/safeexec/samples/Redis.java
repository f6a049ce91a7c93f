package dev.safeexec.samples;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.safeexec.command.Command;
import dev.safeexec.command.Sink;
import dev.safeexec.service.Service;
import dev.safeexec.service.ServiceEvent;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.Callable;
import picocli.CommandLine;

/** Keeps a program that is not Java alive. Kill it or freeze it, and it comes back. */
@CommandLine.Command(
    name = "redis",
    description = "Keeps redis-server alive on loopback, until Ctrl-C.",
    showDefaultValues = true)
final class Redis implements Callable<Integer> {
  private static final String HOST = "127.0.0.1";

  @CommandLine.Option(names = "--port", paramLabel = "P", description = "Where redis listens.")
  private int port = 6400;

  @CommandLine.Option(
      names = "--dir",
      paramLabel = "DIR",
      description = "Where redis keeps its data, and redis.log.")
  private Path directory = Path.of(".");

  @Override
  public Integer call() throws InterruptedException {
    Command redis =
        Command.of("redis-server", "--bind", HOST, "--port", Integer.toString(port))
            .args("--appendonly", "yes")
            .directory(directory)
            .stdout(Sink.append(directory.resolve("redis.log")))
            .killGrace(Duration.ofSeconds(20));
    try (Service service =
        Service.of(redis)
            .readyOnLine(line -> line.contains("Ready to accept"))
            .livenessCheck(this::answers, Duration.ofSeconds(2))
            .onEvent(this::report)
            .start()) {
      service.await();
    }
    return 0;
  }

  /** Any reply will do: a server that refuses us, or is loading its data, is alive. */
  private boolean answers() throws IOException {
    try (Socket socket = new Socket(InetAddress.ofLiteral(HOST), port)) {
      socket.setSoTimeout(2000);
      socket.getOutputStream().write("PING\r\n".getBytes(US_ASCII));
      return socket.getInputStream().read() >= 0;
    }
  }

  private void report(ServiceEvent event) {
    if (event instanceof ServiceEvent.Ready ready) {
      System.out.println("redis (pid " + ready.pid() + ") is ready on port " + port + ".");
    } else if (event instanceof ServiceEvent.Exited exit) {
      System.out.println("redis (pid " + exit.pid() + ") exited with " + exit.exitCode() + ".");
    }
  }
}
