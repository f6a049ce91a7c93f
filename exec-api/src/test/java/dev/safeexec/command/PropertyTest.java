package dev.safeexec.command;

import static dev.safeexec.command.Fixtures.onLinuxEngine;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.safeexec.testing.Jvm;
import dev.safeexec.testing.LeakChecked;
import dev.safeexec.validate.ArgumentRejectedException;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Seeded random inputs, each checked against a plain model. */
@LeakChecked
class PropertyTest {
  private static final long SEED = Long.getLong("safeexec.seed", 20_270_102);
  private static final List<String> ASCII =
      List.of(
          "a", " ", "\t", "\n", "\r", "'", "\"", "\\", "$", "*", "?", "%", "=", "-", "\1", "\177");
  private static final List<String> WIDE =
      List.of("é", "я", "日", "😀", "\uFFFD", "\uFEFF", "\u0080");
  private static final List<String> UNSENDABLE = List.of("\0", "\uD83D", "\uDE00");

  @Test
  void anyArgumentsAndEnvironmentArriveByteForByteOrAreRefused() {
    var random = new Random(SEED);
    boolean carriesUtf8 =
        onLinuxEngine()
            || (Charset.defaultCharset().equals(UTF_8)
                && "UTF-8".equals(System.getProperty("sun.jnu.encoding")));
    for (int round = 0; round < 150; round++) {
      List<String> values =
          Stream.generate(() -> word(random)).limit(1 + random.nextInt(4)).toList();
      String name = "N" + word(random).replace("=", "");
      assertArrives(
          String.join("\n", values),
          carriesUtf8,
          () -> Command.of("printf", "%s\\0").args(values),
          String.join("\0", values) + "\0");
      assertArrives(
          name + "\n" + values.get(0),
          carriesUtf8,
          () -> Command.of("env", "-0").cleanEnv().env(name, values.get(0)),
          name + "=" + values.get(0) + "\0");
    }
  }

  private static void assertArrives(
      String sent, boolean carriesUtf8, Supplier<Command> command, String expected) {
    boolean sendable =
        sent.indexOf(0) < 0
            && UTF_8.newEncoder().canEncode(sent)
            && (carriesUtf8 || sent.chars().allMatch(c -> c < 128));
    if (sendable) {
      assertThat(command.get().run().stdout().bytes())
          .as("seed %d", SEED)
          .isEqualTo(expected.getBytes(UTF_8));
    } else {
      assertThrows(ArgumentRejectedException.class, () -> command.get().run(), "seed " + SEED);
    }
  }

  @ParameterizedTest
  @CsvSource({"UTF-8, false", "UTF-8, true", "UTF-16LE, false", "GB18030, false"})
  void anyOutputCutIntoAnyChunksGivesTheSameLines(
      String charsetName, boolean damaged, @TempDir Path dir) throws IOException {
    var random = new Random(SEED);
    Charset charset = Charset.forName(charsetName);
    byte[] bytes = document(random).getBytes(charset);
    for (int i = 0; damaged && i < 200; i++) {
      bytes[random.nextInt(bytes.length)] = (byte) random.nextInt(256);
    }
    List<String> expected = new String(bytes, charset).lines().toList();
    Command command = inChunks(dir, bytes).charset(charset);

    assertThat(command.args("" + random.nextLong()).spawn().stdout().lines().toList())
        .as("streamed, seed %d", SEED)
        .isEqualTo(expected);
    var consumed = new ArrayList<String>();
    Result result =
        command
            .args("" + random.nextLong())
            .stdout(Sink.tee(Sink.capture(), Sink.lines(consumed::add)))
            .run();
    assertThat(consumed).as("consumed, seed %d", SEED).isEqualTo(expected);
    assertThat(result.stdout().lines()).as("captured, seed %d", SEED).isEqualTo(expected);
  }

  @Test
  void anyOutputCutIntoAnyChunksGivesTheSameRecords(@TempDir Path dir) throws IOException {
    String text = document(new Random(SEED)) + "last";
    Child child = inChunks(dir, text.getBytes(UTF_8)).args("" + SEED).spawn();
    assertThat(child.stdout().records((byte) '\n').toList())
        .as("seed %d", SEED)
        .containsExactly(text.split("\n", -1));
  }

  private static String word(Random random) {
    var word = new StringBuilder();
    for (int length = random.nextInt(8); length > 0; length--) {
      int roll = random.nextInt(40);
      word.append(pick(random, roll == 0 ? UNSENDABLE : roll < 8 ? WIDE : ASCII));
    }
    return word.toString();
  }

  private static String document(Random random) {
    var text = new StringBuilder();
    for (int i = 0; i < 1500; i++) {
      text.append(pick(random, pick(random, List.of(ASCII, WIDE, List.of("\n", "\r", "\r\n")))));
      if (random.nextInt(400) == 0) {
        text.append(pick(random, WIDE).repeat(random.nextInt(40_000)));
      }
    }
    return text.toString();
  }

  private static <T> T pick(Random random, List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  private static Command inChunks(Path dir, byte[] bytes) throws IOException {
    Path file = Files.write(dir.resolve("output"), bytes);
    List<String> argv = Jvm.of(Chunks.class).argv(file.toString());
    return Command.of(argv.get(0), argv.subList(1, argv.size()));
  }

  /** Writes a file in random pieces, each only once the reader has taken the one before. */
  static final class Chunks {
    public static void main(String[] args) throws IOException {
      byte[] bytes = Files.readAllBytes(Path.of(args[0]));
      var random = new Random(Long.parseLong(args[1]));
      var out = new FileOutputStream(FileDescriptor.out);
      var unread = new FileInputStream(FileDescriptor.out);
      for (int at = 0, size; at < bytes.length; at += size) {
        boolean inLongRun =
            at >= 12
                && Arrays.equals(bytes, at - 12, at, bytes, at, Math.min(bytes.length, at + 12));
        size = Math.min(bytes.length - at, 1 + random.nextInt(inLongRun ? 5000 : 6));
        out.write(bytes, at, size);
        while (unread.available() > 0) {
          LockSupport.parkNanos(10_000);
        }
      }
    }
  }
}
