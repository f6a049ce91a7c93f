package dev.safeexec.samples;

import static dev.safeexec.samples.SampleRuns.sample;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.safeexec.command.Child;
import dev.safeexec.command.Command;
import dev.safeexec.sandbox.Sandbox;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TranscodeTest {
  private static final Command FFMPEG = Command.of("ffmpeg", "-loglevel", "error");

  @TempDir Path directory;
  private Path clip;

  @BeforeEach
  void filmTwoSeconds() {
    SampleRuns.needFfmpeg();
    clip = directory.resolve("@Tom's clip: Отчёт.avi");
    FFMPEG.args("-f", "lavfi", "-i", "testsrc=duration=2:size=160x120:rate=25").arg(clip).run();
  }

  @Test
  void aVideoWithAnAwkwardNameIsConvertedWhole() {
    var result =
        sample("transcode")
            .directory(directory)
            .args("--", "@Tom's clip: Отчёт.avi", "-y:1.mp4")
            .run();
    assertThat(result.stdout().text())
        .containsSubsequence("#] 100%", "sandboxed", "Wrote -y:1.mp4");
    assertThat(decodedFrames(directory.resolve("-y:1.mp4"))).isEqualTo(50);
  }

  @ParameterizedTest
  @ValueSource(strings = {"linux", "portable"})
  void ctrlCLeavesAPlayableFile(String engine) {
    Path film = directory.resolve("film.avi");
    FFMPEG.args("-stream_loop", "599", "-i").arg(clip).args("-c", "copy").arg(film).run();
    Path out = directory.resolve("out.mp4");
    try (Child sample =
        SampleRuns.sampleOn(engine, "transcode").arg(film).arg(out).anyExitCode().spawn()) {
      sample.stdout().awaitLine(line -> line.matches(".* [1-9][0-9]?%"), Duration.ofSeconds(50));
      // As a terminal does, signal the sample's whole process group.
      Command.shell("kill -s INT -- \"-$1\"", Long.toString(sample.pid())).run();
      var result = sample.waitFor();
      assertThat(result.stdout().tail()).contains("Stopped early");
      assertThat(result.stderr().text()).isEmpty();
    }
    assertThat(decodedFrames(out)).isBetween(1L, 600 * 50 - 1L);
  }

  @Test
  void anExistingOutputIsLeftAlone() throws IOException {
    Path out = Files.writeString(directory.resolve("out.mp4"), "precious");
    var result = sample("transcode").arg(clip).arg(out).okExitCodes(1).run();
    assertThat(result.stderr().lines()).containsExactly(out + " exists already. Name a new file.");
    assertThat(out).hasContent("precious");
  }

  @Test
  void aFailureOfFfmpegIsReportedWithItsReason() {
    var result =
        sample("transcode").arg(clip).arg(directory.resolve("out.nonsense")).okExitCodes(1).run();
    assertThat(result.stderr().text()).contains("output format").doesNotContain("\tat ");
    assertThat(result.stdout().text()).isEmpty();
    assertThat(directory.resolve("out.nonsense")).doesNotExist();
  }

  @Test
  void aPlaylistReachesAnotherFileOnlyWhereThereIsNoSandbox() throws IOException {
    assumeTrue(Sandbox.support().isAvailable());
    FFMPEG.args("-i").arg(clip).arg(directory.resolve("private.ts")).run();
    String list = "#EXTM3U\n#EXT-X-TARGETDURATION:2\n#EXTINF:2,\nprivate.ts\n#EXT-X-ENDLIST\n";
    Path upload = Files.writeString(directory.resolve("upload.m3u8"), list);
    Path out = directory.resolve("out.avi");
    assertThat(sample("transcode").arg(upload).arg(out).okExitCodes(1).run().stderr().text())
        .contains("sandboxed");
    assertThat(out).doesNotExist();
    assertThat(
            SampleRuns.sampleOn("portable", "transcode").arg(upload).arg(out).run().stdout().text())
        .contains("ffmpeg ran not sandboxed, without limits.");
  }

  @Test
  void anOutputOfSeveralFilesIsWrittenWhole() {
    sample("transcode").arg(clip).arg(directory.resolve("out.m3u8")).run();
    assertThat(decodedFrames(directory.resolve("out0.ts"))).isEqualTo(50);
  }

  private static long decodedFrames(Path video) {
    var result =
        Command.of("ffprobe", "-v", "error", "-count_frames", "-of", "csv=p=0")
            .args("-show_entries", "stream=nb_read_frames")
            .arg(video)
            .run();
    assertThat(result.stderr().text()).isEmpty();
    return Long.parseLong(result.stdout().lines().get(0));
  }
}
