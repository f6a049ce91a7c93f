package dev.safeexec.samples;

import static org.assertj.core.api.Assertions.assertThat;

import dev.safeexec.testing.FakeCall;
import dev.safeexec.testing.FakePrograms;
import dev.safeexec.testing.FakeProgramsExtension;
import java.nio.file.Path;
import java.time.Duration;
import org.eclipse.jetty.server.Server;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** Tests the {@code convert} sample without ImageMagick, and without starting any process. */
@Timeout(60)
@ExtendWith(FakeProgramsExtension.class)
class ConvertWithFakesTest {
  private static final Duration TIMEOUT = Duration.ofSeconds(30);

  @TempDir Path root;

  @AutoClose("stop")
  private Server server;

  @Test
  void aRequestRunsImageMagickOnThatFileWithATimeout(FakePrograms programs) throws Exception {
    programs.onAny("magick").stdout("a thumbnail");
    assertThat(serve(programs, TIMEOUT).get("a.png").content()).isEqualTo("a thumbnail");

    FakeCall call = programs.calls().get(1);
    assertThat(call.argv()).contains("png:" + root.toRealPath().resolve("a.png")).endsWith("png:-");
    assertThat(call.timeout()).contains(TIMEOUT);
  }

  @Test
  void aNameOutsideTheRootRunsNothing(FakePrograms programs) throws Exception {
    assertThat(serve(programs, TIMEOUT).get("../a.png").status()).isEqualTo(400);
    assertThat(programs.calls()).map(FakeCall::argv).allMatch(argv -> argv.contains("-version"));
  }

  @Test
  void eachFailureOfImageMagickHasItsStatusAndShowsNoPath(FakePrograms programs) throws Exception {
    programs.onAny("magick").stderr("cannot read /srv/a.png").exit(1).then().notFound();
    Thumbnails client = serve(programs, TIMEOUT);
    Thumbnails.Answer damaged = client.get("a.png");
    assertThat(damaged.status()).isEqualTo(422);
    assertThat(damaged.content()).doesNotContain("/srv");
    assertThat(client.get("a.png").status()).isEqualTo(500);
  }

  @Test
  void aConversionThatHangsGets504(FakePrograms programs) throws Exception {
    programs.onAny("magick").hang();
    assertThat(serve(programs, Duration.ofMillis(20)).get("a.png").status()).isEqualTo(504);
  }

  @Test
  void anotherProgramCalledConvertIsPassedOver(FakePrograms programs) {
    programs.onAny("magick").notFound();
    programs.on("/usr/bin/convert", "-version").stdout("Converts FAT volumes to NTFS.");
    programs.on("convert", "-version").stdout("Version: ImageMagick 6");
    assertThat(Resizer.findImageMagick().argv()).containsExactly("convert");
  }

  private Thumbnails serve(FakePrograms programs, Duration timeout) throws Exception {
    programs.on("magick", "-version").stdout("Version: ImageMagick 7");
    Thumbnails.draw("png", root.resolve("a.png"));
    Resizer resizer =
        new Resizer(Resizer.findImageMagick(), new Protection(false, false), timeout, 1024);
    server = Convert.serve(0, new ThumbnailHandler(root, resizer, 1, TIMEOUT));
    return new Thumbnails(server.getURI());
  }
}
