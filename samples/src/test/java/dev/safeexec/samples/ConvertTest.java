package dev.safeexec.samples;

import static org.assertj.core.api.Assertions.assertThat;

import dev.safeexec.command.Child;
import dev.safeexec.samples.Thumbnails.Answer;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs the service in its own JVM, under the C locale that containers default to. */
class ConvertTest {
  @TempDir static Path base;
  private static Path root;
  private static Child service;
  private static Thumbnails client;

  @BeforeAll
  static void start() throws IOException {
    SampleRuns.needImageMagick();
    root = Files.createDirectory(base.resolve("my [100%d] images"));
    Thumbnails.draw("png", base.resolve("private.png"));
    Files.createSymbolicLink(root.resolve("link.png"), base.resolve("private.png"));
    service =
        SampleRuns.sample("convert")
            .args("--port", "0", "--root")
            .arg(root)
            .env("LC_ALL", "C")
            .spawn();
    String ready =
        service
            .stdout()
            .awaitLine(line -> line.startsWith("Listening on "), Duration.ofSeconds(50));
    client = new Thumbnails(URI.create(ready.substring("Listening on ".length())));
  }

  @AfterAll
  static void stop() {
    if (service != null) {
      service.close();
    }
  }

  @Test
  void itListensOnLoopback() {
    assertThat(client.server().getHost()).isEqualTo("127.0.0.1");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "a.png",
        "Tom's & Ann's, v2.png",
        "Отчёт 2027 (1).png",
        "e\u0301 報告 #1+$.png",
        "~ \"x\";y 😀"
      })
  void anOrdinaryNameGetsTheResizedImage(String name) throws IOException {
    Thumbnails.draw("png", root.resolve(name));
    assertThat(client.get(name)).isEqualTo(new Answer(200, "image/png", "128x64"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"jpeg", "gif", "bmp", "tiff"})
  void theContentChoosesTheFormat(String format) throws IOException {
    Thumbnails.draw(format, root.resolve(format + ".png"));
    assertThat(client.get(format + ".png")).isEqualTo(new Answer(200, "image/" + format, "128x64"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "../private.png",
        "link.png",
        "-write",
        "@list",
        "png:x",
        "a.png[0]",
        "a.png\n",
        "a\0"
      })
  void aRefusedNameGets400WithTheReason(String name) throws IOException {
    Answer answer = client.get(name);
    assertThat(answer.status()).isEqualTo(400);
    assertThat(answer.content())
        .matches("(unicodeFileName|pathUnder)\\(\\) refuses the value: .+\n");
  }

  @ParameterizedTest
  @CsvSource({
    "GET, /?file=absent.png, 404",
    "GET, /favicon.ico, 404",
    "GET, /, 400",
    "GET, /?file=a&file=b, 400",
    "GET, /?file=%FF, 400",
    "DELETE, /?file=a.png, 405"
  })
  void otherRequestsGetTheirStatus(String method, String target, int status) throws IOException {
    assertThat(client.request(method, target).status()).isEqualTo(status);
  }

  @Test
  void aScriptPosingAsAnImageIsNotInterpreted() throws IOException {
    Files.writeString(root.resolve("drawing.png"), "<svg width='9' height='9'/>");
    assertThat(client.get("drawing.png").status()).isEqualTo(415);
  }

  @Test
  void aDamagedImageGets422WithoutAnyPath() throws IOException {
    Files.writeString(root.resolve("cut.gif"), "GIF89a");
    Answer answer = client.get("cut.gif");
    assertThat(answer.status()).isEqualTo(422);
    assertThat(answer.content()).doesNotContain(base.toString());
  }
}
