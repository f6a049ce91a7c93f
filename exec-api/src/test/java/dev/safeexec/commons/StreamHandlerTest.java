package dev.safeexec.commons;

import static dev.safeexec.commons.Fixtures.capture;
import static dev.safeexec.commons.Fixtures.failure;
import static dev.safeexec.commons.Fixtures.output;
import static dev.safeexec.commons.Fixtures.sh;
import static dev.safeexec.commons.Fixtures.start;
import static dev.safeexec.commons.Fixtures.watch;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import dev.safeexec.commons.Fixtures.Streams;
import dev.safeexec.testing.Await;
import dev.safeexec.testing.Sleepers;
import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.PipedInputStream;
import java.io.PipedOutputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Random;
import org.apache.commons.exec.CommandLine;
import org.apache.commons.exec.ExecuteStreamHandler;
import org.apache.commons.exec.Executor;
import org.apache.commons.exec.LogOutputStream;
import org.apache.commons.exec.PumpStreamHandler;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class StreamHandlerTest extends BothExecutors {
  private final ByteArrayOutputStream out = new ByteArrayOutputStream();
  private final ByteArrayOutputStream err = new ByteArrayOutputStream();

  private Executor executor(ExecuteStreamHandler handler) {
    return builder().setExecuteStreamHandler(handler).get();
  }

  @Test
  void failedChildStillDeliversBothStreamsApart() {
    var failure =
        failure(executor(new PumpStreamHandler(out, err)), sh("echo o; echo e >&2; exit 1"));
    assertThat(failure.getExitValue()).isOne();
    assertThat(out.toString(UTF_8)).isEqualTo("o\n");
    assertThat(err.toString(UTF_8)).isEqualTo("e\n");
  }

  @Test
  void megabytesPassThroughAllThreeStreams() throws IOException {
    byte[] data = new byte[5_000_000];
    new Random(1).nextBytes(data);
    executor(new PumpStreamHandler(out, err, new ByteArrayInputStream(data)))
        .execute(sh("head -c 3000000 /dev/zero >&2; exec cat"));
    assertThat(out.toByteArray()).isEqualTo(data);
    assertThat(err.size()).isEqualTo(3_000_000);
  }

  @Test
  void stdinIsEmptyUnlessGiven() throws IOException {
    assertThat(output(executor(), sh("cat; echo end"))).isEqualTo("end\n");
  }

  @Test
  void endlessInputEndsWithTheChild() throws IOException {
    try (var zeros = new FileInputStream("/dev/zero")) {
      executor(new PumpStreamHandler(out, err, zeros)).execute(CommandLine.parse("head -c 5"));
    }
    assertThat(out.size()).isEqualTo(5);
  }

  @Test
  void nullStreamLosesItsOutput() throws IOException {
    executor(new PumpStreamHandler(null, err)).execute(sh("echo o; echo e >&2"));
    assertThat(err.toString(UTF_8)).isEqualTo("e\n");
  }

  @Test
  void logOutputStreamGetsWholeLines() throws IOException {
    var lines = new ArrayList<String>();
    var log =
        new LogOutputStream() {
          @Override
          protected void processLine(String line, int level) {
            lines.add(line);
          }
        };
    executor(new PumpStreamHandler(log)).execute(sh("printf o; sleep 0.05; printf 'ne\\r\\ntwo'"));
    assertThat(lines).containsExactly("one", "two");
  }

  @Test
  void pipedOutputStreamIsClosedAtTheEnd() throws IOException {
    var pipe = new PipedInputStream();
    executor(new PumpStreamHandler(new PipedOutputStream(pipe), err)).execute(sh("echo piped"));
    assertThat(pipe).hasContent("piped\n");
  }

  @Test
  void oneExecutorRunsOneCommandAfterAnother() throws IOException {
    var executor = executor();
    var output = capture(executor);
    for (int i = 0; i < 20; i++) {
      executor.execute(sh("printf x"));
    }
    assertThat(output.size()).isEqualTo(20);
  }

  @Test
  void ownHandlerHoldsAConversationOnceTheWatchdogWatches() throws IOException {
    var streams = new Streams();
    var executor = executor(streams);
    var watchdog = watch(executor, null);
    var end = start(executor, new CommandLine("cat"));
    assertThat(watchdog.isWatching()).isTrue();
    var replies = new BufferedReader(new InputStreamReader(streams.stdout, UTF_8));
    for (String word : new String[] {"one", "two"}) {
      streams.stdin.write((word + "\n").getBytes(UTF_8));
      streams.stdin.flush();
      assertThat(replies.readLine()).isEqualTo(word);
    }
    streams.stdin.close();
    assertThat(end.join()).isEqualTo(0);
    assertThatIOException().isThrownBy(streams.stdout::read);
  }

  @Test
  void ownHandlerMayReadInStartOrInStop() throws IOException {
    var streams =
        new Streams() {
          @Override
          public void start() throws IOException {
            stdout.transferTo(out);
          }

          @Override
          public void stop() throws IOException {
            err.write(stderr.readNBytes(stderr.available()));
          }
        };
    assertThat(failure(executor(streams), sh("echo e >&2; echo o; exit 2")).getExitValue())
        .isEqualTo(2);
    assertThat(out.toString(UTF_8) + err.toString(UTF_8)).isEqualTo("o\ne\n");
  }

  @Test
  @Tag("one-engine")
  void ownHandlerThatReadsLateLosesNothing() throws IOException {
    var streams = new Streams();
    var executor = executor(streams);
    var watchdog = watch(executor, null);
    var end = start(executor, sh("head -c 3000000 /dev/zero; cat"));
    assertThat(watchdog.isWatching()).isTrue();
    // Longer than an unclaimed stream is kept.
    Await.elapse(Duration.ofMillis(kind.equals("SafeExecutor") ? 1300 : 0));
    assertThat(streams.stdout.readNBytes(3_000_000)).hasSize(3_000_000);
    streams.stdin.close();
    assertThat(end.join()).isEqualTo(0);
  }

  @Test
  void closingAStreamBreaksOnlyThatPipe() throws IOException {
    var streams =
        new Streams() {
          @Override
          public void start() throws IOException {
            stderr.close();
            out.write(stdout.readNBytes(2));
            stdout.close();
          }
        };
    assertThat(executor(streams).execute(sh("sleep 0.05; echo o; sleep 0.05"))).isZero();
    assertThat(failure(executor(streams), new CommandLine("yes")).getExitValue()).isEqualTo(141);
    assertThat(out.toString(UTF_8)).isEqualTo("o\ny\n");
  }

  @Test
  void handlerThatRefusesAStreamEndsTheChild(Sleepers sleepers) {
    var refusal = new IOException("no");
    var executor =
        executor(
            new Streams() {
              @Override
              public void setProcessOutputStream(InputStream stream) throws IOException {
                throw refusal;
              }
            });
    assertThatIOException()
        .isThrownBy(
            () -> executor.execute(new CommandLine("sleep").addArgument(sleepers.seconds())))
        .isSameAs(refusal);
  }

  @Test
  void exceptionFromStopWinsOverTheExitValue() {
    var executor =
        executor(
            new Streams() {
              @Override
              public void stop() throws IOException {
                throw new IOException("disk full");
              }
            });
    assertThatIOException()
        .isThrownBy(() -> executor.execute(sh("exit 1")))
        .withMessage("disk full");
  }
}
