package dev.safeexec.samples;

import static org.assertj.core.api.Assertions.assertThat;

import dev.safeexec.command.Child;
import dev.safeexec.command.Command;
import dev.safeexec.command.Result;
import dev.safeexec.command.Signal;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.util.Iterator;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RedisTest {
  @TempDir Path dir;

  @BeforeAll
  static void needRedis() {
    SampleRuns.need(Command.of("redis-server", "--version"));
  }

  private Command sample(int port) {
    return SampleRuns.sample("redis").args("--port", "" + port, "--dir").arg(dir).anyExitCode();
  }

  private static ServerSocket anyPort() throws IOException {
    return new ServerSocket(0, 1, InetAddress.getByAddress(new byte[] {127, 0, 0, 1}));
  }

  private static long pidIn(String line) {
    assertThat(line).contains("is ready");
    return Long.parseLong(line.replaceAll(".*pid (\\d+).*", "$1"));
  }

  @Test
  void killedServerComesBackWithItsDataAndEndsCleanlyWithTheSample() throws IOException {
    int port;
    try (ServerSocket free = anyPort()) {
      port = free.getLocalPort();
    }
    Command client = Command.of("redis-cli", "-p", "" + port);
    try (Child sample = sample(port).spawn()) {
      Iterator<String> lines = sample.stdout().lines().iterator();
      long first = pidIn(lines.next());
      client.args("set", "key", "kept").run();

      ProcessHandle.of(first).orElseThrow().destroyForcibly();

      assertThat(lines.next()).endsWith("exited with 137.");
      long second = pidIn(lines.next());
      assertThat(client.args("get", "key").run().stdout().trimmed()).isEqualTo("kept");
      sample.signal(Signal.TERM);
      sample.waitFor();
      assertThat(ProcessHandle.of(second)).isEmpty();
      assertThat(dir.resolve("redis.log")).content().contains("ready to exit");
    }
  }

  @Test
  void takenPortIsExplainedByRedis() throws IOException {
    try (ServerSocket taken = anyPort()) {
      Result result = sample(taken.getLocalPort()).run();

      assertThat(result.exitCode()).isOne();
      assertThat(result.stderr().text()).contains("Address already in use");
    }
  }
}
