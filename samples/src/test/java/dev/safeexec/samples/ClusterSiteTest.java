package dev.safeexec.samples;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.safeexec.command.Child;
import dev.safeexec.command.Command;
import dev.safeexec.command.Result;
import dev.safeexec.command.Signal;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.time.Duration;
import java.util.Iterator;
import org.junit.jupiter.api.Test;

class ClusterSiteTest {
  @Test
  void sighupReplacesTheWorkerEvenUnderNohup() throws IOException {
    Command sample = SampleRuns.sample("cluster").args("--port", "0", "--workers", "1");
    try (Child primary =
        Command.of("nohup", sample.argv()).timeout(Duration.ofSeconds(60)).spawn()) {
      Iterator<String> events = primary.stderr().lines().iterator();
      URI site =
          URI.create(primary.stdout().lines().iterator().next().replace("Listening on ", ""));
      String first = get(site);
      assertThat(events.next()).isEqualTo("Worker 1 (pid " + first + ") is ready.");

      primary.signal(Signal.HUP);

      String ready = events.next();
      assertThat(events.next()).isEqualTo("Worker 1 (pid " + first + ") exited with 0.");
      assertThat(ready).isEqualTo("Worker 1 (pid " + get(site) + ") is ready.");
    }
  }

  @Test
  void portInUseIsOneClearLine() throws IOException {
    try (ServerSocket taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      String port = Integer.toString(taken.getLocalPort());

      Result result = SampleRuns.sample("cluster").args("--port", port).anyExitCode().run();

      assertThat(result.exitCode()).isNotZero();
      assertThat(result.stderr().lines()).hasSize(1).first().asString().contains(port, "in use");
    }
  }

  private static String get(URI site) throws IOException {
    var connection = site.toURL().openConnection();
    connection.setRequestProperty("Connection", "close");
    try (InputStream body = connection.getInputStream()) {
      return new String(body.readAllBytes(), UTF_8);
    }
  }
}
