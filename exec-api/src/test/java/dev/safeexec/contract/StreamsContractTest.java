package dev.safeexec.contract;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.safeexec.command.Child;
import dev.safeexec.command.ExitException;
import dev.safeexec.command.OutputLimitException;
import dev.safeexec.command.Result;
import dev.safeexec.command.Sink;
import dev.safeexec.command.Source;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class StreamsContractTest extends Scene {
  @Test
  void bothStreamsAreCapturedAndStdinIsEmpty() {
    Result result = actor("copy", "out=one", "err=two").run();
    assertThat(result.stdout().text()).isEqualTo("one\n");
    assertThat(result.stderr().text()).isEqualTo("two\n");
    assertThat(result.stdout().complete()).isTrue();
  }

  @Test
  void mergedStreamsKeepTheirOrder() {
    assertThat(actor("out=1", "err=2", "out=3").mergeStderr().run().stdout().lines())
        .containsExactly("1", "2", "3");
  }

  @Test
  void megabytesOfAnyBytesGoInAndComeOut() {
    byte[] bytes = new byte[5_000_001];
    new Random(1).nextBytes(bytes);
    Result result = actor("copy").stdin(Source.bytes(bytes)).maxBuffer(bytes.length).run();
    assertThat(Arrays.mismatch(result.stdout().bytes(), bytes)).isEqualTo(-1);
  }

  @Test
  void aChildMayLeaveItsInputUnread() {
    assertThat(actor("out=done").stdin(Source.bytes(new byte[3 << 20])).run().stdout().trimmed())
        .isEqualTo("done");
  }

  @Test
  void endlessOutputStopsTheChild() throws IOException {
    assertThatThrownBy(actor("enter=child", "count=" + Long.MAX_VALUE)::run)
        .isInstanceOf(OutputLimitException.class);
    awaitGone("child");
  }

  @Test
  void filesAreReadEmptiedAndAppendedTo() throws IOException {
    Path in = Files.writeString(file("in put.txt"), "привет\r\n");
    Path out = Files.writeString(file("out.txt"), "an earlier, longer text\n");
    Path log = Files.writeString(file("log.txt"), "kept\n");
    actor("copy", "err=added")
        .stdin(Source.file(in))
        .stdout(Sink.file(out))
        .stderr(Sink.append(log))
        .run();
    assertThat(Files.readString(out)).isEqualTo("привет\r\n");
    assertThat(Files.readString(log)).isEqualTo("kept\nadded\n");
  }

  @Test
  void theCallersStreamsAndCallbacksGetEverything() throws IOException {
    List<String> lines = Collections.synchronizedList(new ArrayList<>());
    actor("copy")
        .stdin(Source.stream(new ByteArrayInputStream("日本\r\nlast".getBytes(UTF_8))))
        .stdout(Sink.tee(Sink.lines(lines::add), Sink.file(file("copy.txt"))))
        .run();
    assertThat(lines).containsExactly("日本", "last");
    assertThat(Files.readString(file("copy.txt"))).isEqualTo("日本\r\nlast");
  }

  @Test
  void aLiveStreamHasNoLimit() {
    assertThat(actor("count=300000").spawn().stdout().lines().mapToLong(Long::parseLong).sum())
        .isEqualTo(300_000L * 300_001 / 2);
  }

  @Test
  void aLiveStreamThrowsAtItsEndIfTheChildFailed() {
    assertThatThrownBy(() -> actor("out=part", "exit=2").spawn().stdout().lines().toList())
        .isInstanceOf(ExitException.class);
  }

  @Test
  void leavingAStreamEarlyStopsTheChild() {
    Child child = actor("enter=child", "count=" + Long.MAX_VALUE).spawn();
    assertThat(child.stdout().lines().findFirst()).contains("1");
    awaitGone("child");
  }

  @Test
  void aConversationGoesLineByLine() {
    try (Child child = actor("answer").stdin(Source.pipe()).spawn()) {
      for (String word : List.of("four", "é", "")) {
        child.sendLine(word);
        assertThat(child.stdout().nextLine(PATIENCE)).contains(Integer.toString(word.length()));
      }
      assertThat(child.stdout().pollLine(Duration.ofMillis(10))).isEmpty();
      assertThat(child.waitFor(Duration.ofMillis(10))).isEmpty();
      assertThat(child.waitFor().exitCode()).isZero();
    }
  }

  @Test
  void aPipelineJoinsItsStages() {
    Result result = actor("count=50000").pipeTo(actor("copy")).pipeTo(actor("answer")).run();
    assertThat(result.stdout().lines()).hasSize(50_000).startsWith("1").endsWith("5");
    assertThat(result.stages()).hasSize(3);
  }

  @Test
  void anEarlyStagesFailureFailsThePipeline() {
    assertThatThrownBy(actor("out=part", "exit=4").pipeTo(actor("copy"))::run)
        .isInstanceOf(ExitException.class)
        .hasMessageContaining("exit code 4");
  }
}
