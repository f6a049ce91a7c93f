package dev.safeexec.pool;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.safeexec.command.Sink;
import dev.safeexec.testing.LeakChecked;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@LeakChecked
class PoolOutputTest {
  @TempDir Path dir;

  /** Each whole line becomes its one letter, so that a failure is short enough to read. */
  private static List<String> letters(Stream<String> lines) {
    return lines
        .map(line ->
            line.equals(line.substring(0, 1).repeat(100_000)) ? line.substring(0, 1) : "torn")
        .sorted()
        .toList();
  }

  private static List<String> twentyOfEach(String letters) {
    return letters
        .chars()
        .boxed()
        .flatMap(c -> Stream.generate(() -> Character.toString(c)).limit(20))
        .toList();
  }

  @Test
  void workersAndTheirSuccessorsShareEverySinkInWholeLines() throws IOException {
    Path log = Files.writeString(dir.resolve("log"), "stale\n");
    var stream = new ByteArrayOutputStream();
    var consumed = new ArrayList<String>();
    Sink all = Sink.tee(Sink.file(log), Sink.stream(stream), Sink.lines(consumed::add));
    try (var pool = Chore.pool(2).recycleAfter(2).command(jvm -> jvm.stdout(all)).start()) {
      "abcde".chars().forEach(c -> pool.submit(Chore.Act.PRINT_LINES.of((char) c)).isDone());
    }
    assertThat(letters(Files.readAllLines(log).stream())).isEqualTo(twentyOfEach("abcde"));
    assertThat(letters(stream.toString(UTF_8).lines())).isEqualTo(twentyOfEach("abcde"));
    assertThat(letters(consumed.stream())).isEqualTo(twentyOfEach("abcde"));
  }

  @Test
  @Tag("one-engine")
  void successorOfASingleWorkerKeepsItsLog() throws IOException {
    Path log = Files.writeString(dir.resolve("log"), "stale\n");
    try (var pool =
        Chore.pool(1).recycleAfter(1).command(jvm -> jvm.stdout(Sink.file(log))).start()) {
      pool.call(Chore.Act.PRINT_LINES.of("a"));
      pool.call(Chore.Act.PRINT_LINES.of("b"));
    }
    assertThat(letters(Files.readAllLines(log).stream())).isEqualTo(twentyOfEach("ab"));
  }

  @Test
  @Tag("one-engine")
  void logThatCannotBeOpenedFailsTheStartByName() {
    Sink nowhere = Sink.file(dir.resolve("missing/log"));
    assertThatThrownBy(Chore.pool(2).command(jvm -> jvm.stdout(nowhere))::start)
        .hasMessageContainingAll("cannot be started", "missing/log");
  }
}
