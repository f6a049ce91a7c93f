package dev.safeexec.command;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;

import dev.safeexec.testing.Await;
import dev.safeexec.testing.Jvm;
import dev.safeexec.testing.LeakChecked;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.channels.Channels;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Sources and sinks that block: FIFOs, channels and the JVM's own stdin. */
@LeakChecked
class BlockingInputTest {
  @TempDir Path dir;

  private Path fifo() {
    Command.of("mkfifo").arg(dir.resolve("fifo")).run();
    return dir.resolve("fifo");
  }

  @ParameterizedTest
  @EnumSource
  void aFifoWithNoWriterTimesOut(Way way) {
    way.fails(
        ExecTimeoutException.class,
        Command.of("cat").stdin(Source.file(fifo())).timeout(ofMillis(50)));
  }

  @Test
  void aFifoWithNoReaderCanBeInterrupted() throws Exception {
    Command echo = Command.of("echo").stdout(Sink.file(fifo()));
    var started = new CountDownLatch(1);
    var caller =
        Fixtures.inBackground(() -> {
          Child child = echo.spawn();
          started.countDown();
          return child.waitFor();
        });
    started.await();
    caller.thread().interrupt();
    Fixtures.causeOf(ExecCancelledException.class, caller.result());
  }

  @Test
  void aFifoJoinsTwoRunsWhicheverStartsFirst() {
    Path fifo = fifo();
    Command reader = Command.of("wc", "-l").stdin(Source.file(fifo));
    Command writer = Command.of("seq", "300000").stdout(Sink.file(fifo));
    var counted = reader.runAsync();
    writer.run();
    assertThat(counted.join().stdout().trimmed()).isEqualTo("300000");
    var written = writer.runAsync();
    assertThat(reader.run().stdout().trimmed()).isEqualTo("300000");
    written.join();
  }

  @Test
  void aChannelStaysOpenWhenTheChildStopsReading() throws IOException {
    try (var server =
            ServerSocketChannel.open()
                .bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
        var client = SocketChannel.open(server.getLocalAddress());
        var connection = server.accept()) {
      client.write(UTF_8.encode("request\n"));
      Command.of("head", "-n1").stdin(Source.stream(Channels.newInputStream(connection))).run();
      Await.elapse(ofMillis(200));
      assertThat(connection.isOpen()).isTrue();
    }
  }

  @Test
  void aLineTypedAfterTheRunIsTheApplications() throws Exception {
    try (var jvm = Jvm.of(ReadsOn.class).start()) {
      OutputStream keyboard = jvm.process().getOutputStream();
      keyboard.write("for the child\n".getBytes(UTF_8));
      keyboard.flush();
      assertThat(jvm.readLine()).isEqualTo("for the child");
      keyboard.write("for the application\n".getBytes(UTF_8));
      assertThat(jvm.finish()).containsExactly("for the application");
    }
  }

  static final class ReadsOn {
    public static void main(String[] args) throws IOException {
      System.out.print(
          Command.of("head", "-n1").stdin(Source.stream(System.in)).run().stdout().text());
      System.in.transferTo(System.out);
    }
  }
}
