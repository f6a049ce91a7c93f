package dev.safeexec.service;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.safeexec.command.Command;
import dev.safeexec.testing.Await;
import dev.safeexec.testing.LeakChecked;
import dev.safeexec.testing.ManualClock;
import dev.safeexec.testing.Needs;
import dev.safeexec.testing.Processes;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** With the real redis-server. */
@LeakChecked
class RedisServiceTest {
  private static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();

  @TempDir Path dir;

  private Service.Builder redis(int port, String readiness) {
    Command command =
        Command.of(
            Needs.program("redis-server"),
            "--port",
            "" + port,
            "--bind",
            "127.0.0.1",
            "--save",
            "");
    Service.Builder builder = Service.of(command.directory(dir)).onEvent(event -> {});
    return readiness.equals("port")
        ? builder.readyOnPort(port)
        : builder.readyOnLine(line -> line.contains("Ready to accept"));
  }

  private static String ping(int port) throws IOException {
    try (Socket socket = new Socket(LOOPBACK, port)) {
      socket.getOutputStream().write("PING\r\n".getBytes(US_ASCII));
      return new String(socket.getInputStream().readNBytes(5), US_ASCII);
    }
  }

  @Test
  void killedFiftyTimesItAnswersAgainEachTime() throws IOException {
    int port;
    try (ServerSocket free = new ServerSocket(0, 1, LOOPBACK)) {
      port = free.getLocalPort();
    }
    var clock = new ManualClock();
    List<Long> pids = new ArrayList<>();
    try (Service redis = redis(port, "line").readyOnPort(port).start(clock)) {
      for (int kills = 0; kills < 50; kills++) {
        long pid = redis.pid();
        pids.add(pid);
        clock.advance(Duration.ofMinutes(1));
        ProcessHandle.of(pid).orElseThrow().destroyForcibly();
        Await.until("a new process", () -> redis.pid() != pid);
        redis.awaitReady(Await.PATIENCE);
        assertThat(ping(port)).isEqualTo("+PONG");
      }
      assertThat(redis.restarts()).isEqualTo(50);
    }
    assertThat(pids).noneMatch(Processes::isAlive);
  }

  @ParameterizedTest
  @ValueSource(strings = {"line", "port"})
  void takenPortFailsTheStartInRedissOwnWords(String readiness) throws IOException {
    try (ServerSocket taken = new ServerSocket(0, 50, LOOPBACK)) {
      assertThatThrownBy(redis(taken.getLocalPort(), readiness)::start)
          .isInstanceOf(ServiceException.class)
          .hasMessageContaining("Address already in use");
    }
  }
}
