package dev.safeexec.command;

import static dev.safeexec.command.Command.shell;
import static dev.safeexec.command.Fixtures.MIB;
import static dev.safeexec.command.Fixtures.inBackground;
import static dev.safeexec.command.Fixtures.randomBytes;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.safeexec.testing.Await;
import dev.safeexec.testing.LeakChecked;
import dev.safeexec.testing.Sleepers;
import dev.safeexec.validate.ArgumentRejectedException;
import java.io.BufferedOutputStream;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Pipe;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Where input comes from, where output goes, and what happens when the caller's end fails. */
@LeakChecked
class SourcesAndSinksTest {
  private static final Command CAT = Command.of("cat");

  @TempDir Path dir;

  @ParameterizedTest
  @EnumSource
  void stdinIsTheNullDeviceUnlessGiven(Way way) {
    assertThat(way.finish(shell("cat; readlink /proc/self/fd/0")).stdout().text())
        .isEqualTo("/dev/null\n");
  }

  @ParameterizedTest
  @EnumSource
  void everySourceDeliversItsBytes(Way way) throws IOException {
    for (int size : new int[] {0, 1, 700_001}) {
      byte[] data = randomBytes(size);
      Path file = Files.write(dir.resolve("input"), data);
      for (Source source :
          List.of(
              Source.bytes(data),
              Source.file(file),
              Source.stream(new ByteArrayInputStream(data)))) {
        assertThat(Arrays.mismatch(way.finish(CAT.stdin(source)).stdout().bytes(), data))
            .isEqualTo(-1);
      }
    }
  }

  @ParameterizedTest
  @EnumSource
  void everySinkGetsAllBytesHoweverSmallMaxBufferIs(Way way) throws IOException {
    byte[] data = randomBytes(3 * MIB);
    var stream = new ByteArrayOutputStream();
    Command cat = CAT.stdin(Source.bytes(data)).maxBuffer(10);
    way.finish(cat.stdout(Sink.stream(stream)));
    way.finish(cat.stdout(Sink.file(dir.resolve("file"))));
    way.finish(cat.stdout(Sink.discard()));
    assertThat(Arrays.mismatch(stream.toByteArray(), data)).isEqualTo(-1);
    assertThat(Arrays.mismatch(Files.readAllBytes(dir.resolve("file")), data)).isEqualTo(-1);
  }

  @Test
  void bytesAreCopiedAndServeEveryRun() {
    byte[] data = {'a'};
    Command command = CAT.stdin(Source.bytes(data));
    data[0] = 'x';
    assertThat(command.run().stdout().text() + command.run().stdout().text()).isEqualTo("aa");
  }

  @Test
  void aStreamServesOnlyOnceEvenThroughAnotherCommand() {
    Source source = Source.stream(new ByteArrayInputStream(new byte[1]));
    assertThat(CAT.stdin(source).run().stdout().bytes()).hasSize(1);
    assertThrows(IllegalStateException.class, Command.of("wc").stdin(source)::run);
  }

  @Test
  void aStreamIsPassedOnAsItArrives() throws IOException {
    Pipe pipe = Pipe.open();
    try (var reader = pipe.source();
        var writer = pipe.sink()) {
      writer.write(ByteBuffer.wrap("first\n".getBytes(UTF_8)));
      Source source = Source.stream(java.nio.channels.Channels.newInputStream(reader));
      assertThat(Command.of("head", "-n", "1").stdin(source).run().stdout().text())
          .isEqualTo("first\n");
    }
  }

  @ParameterizedTest
  @EnumSource
  void aChildThatStopsReadingIsNoError(Way way) {
    byte[] data = new byte[10_000_000];
    for (Source source :
        List.of(Source.bytes(data), Source.stream(new ByteArrayInputStream(data)))) {
      assertThat(way.finish(Command.of("head", "-c", "1").stdin(source)).stdout().bytes())
          .hasSize(1);
    }
  }

  @ParameterizedTest
  @EnumSource
  void aBlockedSourceIsNotWaitedFor(Way way) {
    var release = new Semaphore(0);
    Source blocked =
        reading(() -> {
          release.acquireUninterruptibly();
          return -1;
        });
    try {
      assertThat(way.finish(shell("sleep 0.05; echo done").stdin(blocked)).stdout().trimmed())
          .isEqualTo("done");
    } finally {
      release.release();
    }
  }

  @ParameterizedTest
  @EnumSource
  void aSourceThatThrowsStopsTheChildBeforeItSeesAnEndOfInput(Way way) {
    var broken = new IOException("disk on fire");
    Command command =
        shell("cat && touch committed")
            .directory(dir)
            .stdin(
                reading(() -> {
                  Await.elapse(ofMillis(30));
                  throw broken;
                }));
    assertThat(way.fails(ExecIoException.class, command)).cause().isSameAs(broken);
    assertThat(dir).isEmptyDirectory();
  }

  @ParameterizedTest
  @EnumSource
  void aConsumerThatThrowsStopsTheTreeAndIsNotCalledAgain(Way way, Sleepers sleepers) {
    var broken = new IllegalStateException("bad line");
    var calls = new AtomicInteger();
    Sink sink =
        Sink.lines(line -> {
          calls.incrementAndGet();
          throw broken;
        });
    Command command = shell("sleep $1 & exec yes", sleepers.seconds()).stdout(sink);
    assertThat(way.fails(ExecIoException.class, command)).cause().isSameAs(broken);
    sleepers.assertGone();
    assertThat(calls).hasValue(1);
  }

  @ParameterizedTest
  @EnumSource
  void aConsumerThatThrowsAnErrorOnTheLastLineStillFailsTheCall(Way way) {
    var broken = new AssertionError("bad line");
    Sink sink =
        Sink.lines(line -> {
          throw broken;
        });
    Throwable failure = way.fails(Throwable.class, Command.of("printf", "last").stdout(sink));
    assertThat(Arrays.asList(failure, failure.getCause())).contains(broken);
  }

  @ParameterizedTest
  @EnumSource
  void aStreamThatCannotBeFlushedFailsTheCall(Way way) throws IOException {
    try (var full = new FileOutputStream("/dev/full")) {
      Command command = Command.of("echo").stdout(Sink.stream(new BufferedOutputStream(full)));
      assertThat(way.fails(ExecIoException.class, command)).hasCauseInstanceOf(IOException.class);
    }
  }

  @Test
  void aStreamSinkIsLeftOpenForItsOwner() throws IOException {
    Path file = dir.resolve("log");
    try (var log = Files.newOutputStream(file)) {
      Command command = Command.of("echo", "a").stdout(Sink.stream(log));
      command.run();
      command.run();
    }
    assertThat(file).content().isEqualTo("a\na\n");
  }

  @Test
  void aFileIsReplacedOrAppendedTo() throws IOException {
    Path file = Files.writeString(dir.resolve("log"), "a long old content");
    Command.of("echo", "a").stdout(Sink.file(file)).run();
    shell("echo b >&2").stderr(Sink.append(file)).run();
    assertThat(file).content().isEqualTo("a\nb\n");
  }

  @Test
  void oneFileForBothStreamsLosesNothing() {
    Path file = dir.resolve("log");
    shell("echo out; echo err >&2").stdout(Sink.file(file)).stderr(Sink.file(file)).run();
    assertThat(file).content().contains("out\n", "err\n");
  }

  @Test
  void aFileThatIsBothInputAndOutputIsNotEmptied() throws IOException {
    Path file = Files.writeString(dir.resolve("list"), "b\na\n");
    Path link = Files.createSymbolicLink(dir.resolve("link"), file);
    assertThatThrownBy(
            () -> Command.of("sort").stdin(Source.file(file)).stdout(Sink.file(link)).run())
        .isInstanceOfAny(ArgumentRejectedException.class, StartException.class);
    assertThat(file).content().isEqualTo("b\na\n");
  }

  @Test
  void aMissingInputFileDoesNotEmptyTheOutputFile() throws IOException {
    Path file = Files.writeString(dir.resolve("report"), "precious");
    Command command = CAT.stdin(Source.file(dir.resolve("gone"))).stdout(Sink.file(file));
    assertThrows(StartException.class, command::run);
    assertThat(file).hasContent("precious");
  }

  @Test
  void aFullDiskUnderATeeFailsTheCall() {
    Sink tee = Sink.tee(Sink.capture(), Sink.file(Path.of("/dev/full")));
    assertThrows(ExecIoException.class, Command.of("echo").stdout(tee)::run);
  }

  @Test
  void aNamedPipeWithoutAWriterHoldsUpNoOtherLaunch() throws Exception {
    Path fifo = dir.resolve("fifo");
    Command.of("mkfifo").arg(fifo).run();
    var reader = inBackground(CAT.stdin(Source.file(fifo))::run);
    Await.elapse(ofMillis(50));
    shell("echo through >\"$1\"").arg(fifo).run();
    assertThat(reader.join().stdout().text()).isEqualTo("through\n");
  }

  @Test
  void aNewFileGetsOrdinaryPermissions() throws IOException {
    Command.of("true").stdout(Sink.file(dir.resolve("ours"))).run();
    assertThat(Files.getPosixFilePermissions(dir.resolve("ours")))
        .isEqualTo(Files.getPosixFilePermissions(Files.createFile(dir.resolve("theirs"))));
  }

  @ParameterizedTest
  @EnumSource
  void aTeeFeedsEverySink(Way way) {
    var lines = new ArrayList<String>();
    var stream = new ByteArrayOutputStream();
    Path file = dir.resolve("copy");
    Sink tee =
        Sink.tee(
            Sink.capture(),
            Sink.tee(Sink.file(file), Sink.discard()),
            Sink.lines(lines::add),
            Sink.stream(stream));
    Captured stdout = way.finish(Command.of("seq", "50000").stdout(tee)).stdout();
    assertThat(lines).hasSize(50_000).isEqualTo(stdout.lines());
    assertThat(stream.toString(UTF_8)).isEqualTo(stdout.text());
    assertThat(file).content().isEqualTo(stdout.text());
  }

  @ParameterizedTest
  @EnumSource
  void aSlowConsumerHasEveryLineBeforeTheCallEnds(Way way) {
    var lines = new ArrayList<String>();
    Sink slow =
        Sink.lines(line -> {
          Await.elapse(ofMillis(20));
          lines.add(line);
        });
    way.finish(shell("seq 3 >&2").stderr(slow));
    assertThat(lines).containsExactly("1", "2", "3");
  }

  @ParameterizedTest
  @EnumSource
  void oneConsumerOfBothStreamsIsNeverCalledTwiceAtOnce(Way way) {
    var lines = new ArrayList<String>();
    Sink sink = Sink.lines(lines::add);
    way.finish(shell("seq 100000 & seq 100000 >&2; wait").stdout(sink).stderr(sink));
    assertThat(lines.size()).isEqualTo(200_000);
  }

  @ParameterizedTest
  @EnumSource
  void aConsumerMayRunCommandsItself(Way way) {
    var inner = new ArrayList<String>();
    Sink sink =
        Sink.lines(
            line -> inner.add(way.finish(Command.of("echo", "got", line)).stdout().trimmed()));
    way.finish(Command.of("seq", "3").stdout(sink));
    assertThat(inner).containsExactly("got 1", "got 2", "got 3");
  }

  @ParameterizedTest
  @EnumSource
  void maxBufferCapsALineForAConsumer(Way way) {
    assertThat(
            way.fails(
                OutputLimitException.class,
                Command.of("cat", "/dev/zero").stdout(Sink.lines(line -> {}))))
        .hasMessageContaining("maxBuffer");
  }

  private static Source reading(Callable<Integer> read) {
    return Source.stream(
        new InputStream() {
          @Override
          public int read() throws IOException {
            try {
              return read.call();
            } catch (Exception e) {
              throw e instanceof IOException io ? io : new IOException(e);
            }
          }

          @Override
          public int read(byte[] into, int offset, int length) throws IOException {
            return read();
          }
        });
  }
}
