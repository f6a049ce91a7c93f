package dev.safeexec.validate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.safeexec.command.Command;
import dev.safeexec.command.Source;
import dev.safeexec.testing.LeakChecked;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

/** Names that these programs would take for an option, a list, a format or a host. */
@LeakChecked
@Tag("one-engine")
@ParameterizedClass
@ValueSource(strings = {"-n", "@list", "png:x", "a:b"})
class AwkwardFileNamesTest {
  @Parameter String name;
  @TempDir Path directory;
  private Path image;
  private Path output;

  @BeforeEach
  void draw() throws IOException {
    image = RealPrograms.png(directory.resolve(name));
    output = Files.createDirectory(directory.resolve("out")).resolve(name);
  }

  @Test
  void catPrintsIt() {
    assertThat(image).hasBinaryContent(Command.of("cat").arg(image).run().stdout().bytes());
  }

  @Test
  void tarStoresItInAnArchiveOfThatName() {
    Command.of("tar", "-cf").arg(output).arg(image).run();
    Command extract = Command.of("tar", "-xOf", "-").stdin(Source.file(output));
    assertThat(image).hasBinaryContent(extract.run().stdout().bytes());
  }

  @Test
  void ffmpegReadsAndWritesIt() throws IOException {
    RealPrograms.ffmpeg()
        .args("-i")
        .arg(image)
        .args("-vf", "scale=10:5", "-f", "apng")
        .arg(output)
        .run();
    assertThat(RealPrograms.width(output)).isEqualTo(10);
  }

  @Test
  void imageMagickReadsAndWritesIt() throws IOException {
    Command.of(RealPrograms.imageMagick()).arg(image).args("-resize", "10x5").arg(output).run();
    assertThat(RealPrograms.width(output)).isEqualTo(10);
  }
}
