package dev.safeexec.samples;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.safeexec.command.Command;
import dev.safeexec.command.Result;
import dev.safeexec.samples.Thumbnails.Answer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.List;
import org.eclipse.jetty.server.Server;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Gives one name to the {@code convert} sample and to its twin, which builds a shell string. */
class ShellTwinTest {
  private static final String NAME = "a.png;id";
  private static final Path TWIN = Path.of("src/test/resources/twin/ShellTwin.java");

  @TempDir Path root;

  @Test
  void theTwinRunsId() throws IOException {
    String imageMagick = SampleRuns.needImageMagick().argv().get(0);
    Thumbnails.draw("png", root.resolve("a.png"));
    Command twin = jdk("java").args("-XX:TieredStopAtLevel=1").arg(TWIN.toAbsolutePath());
    Result result = watched(twin).args(imageMagick, NAME).directory(root).charset(ISO_8859_1).run();
    assertThat(result.stdout().text()).containsSubsequence("PNG", "uid=");
    assertThat(root.resolve("id.ran")).exists();
  }

  @Test
  void theSampleTakesTheSameNameForAFile() throws Exception {
    Resizer resizer =
        new Resizer(
            watched(SampleRuns.needImageMagick()),
            new Protection(false, false),
            Duration.ofSeconds(30),
            1 << 20);
    Thumbnails.draw("png", root.resolve("a.png"));
    Server server = Convert.serve(0, new ThumbnailHandler(root, resizer, 1, Duration.ZERO));
    try {
      Thumbnails client = new Thumbnails(server.getURI());
      assertThat(client.get(NAME).status()).isEqualTo(404);
      Thumbnails.draw("png", root.resolve(NAME));
      assertThat(client.get(NAME)).isEqualTo(new Answer(200, "image/png", "128x64"));
    } finally {
      server.stop();
    }
    assertThat(root.resolve("id.ran")).doesNotExist();
  }

  @Test
  void thePluginRejectsTheTwinsSource() throws IOException {
    List<String> exports = Files.readAllLines(Path.of("../.mvn/jvm.config"));
    Result result =
        jdk("javac")
            .args(exports.stream().map(option -> "-J" + option).toList())
            .args(
                "-J-XX:TieredStopAtLevel=1",
                "-XDcompilePolicy=simple",
                "--should-stop=ifError=FLOW")
            .args("-Xplugin:ErrorProne", "-processorpath", System.getProperty("java.class.path"))
            .args("-d")
            .arg(root)
            .arg(TWIN)
            .okExitCodes(1)
            .run();
    assertThat(result.stderr().text()).contains("ShellTwin.java:11: error: [ShellInjection]");
  }

  /** Puts first on the command's PATH an {@code id} that leaves a trace. */
  private Command watched(Command command) throws IOException {
    Path id = Files.writeString(root.resolve("id"), "#!/bin/sh\n: > \"$0.ran\"\ncommand -p id\n");
    Files.setPosixFilePermissions(id, PosixFilePermissions.fromString("rwx------"));
    return command.env("PATH", root + ":" + System.getenv("PATH"));
  }

  private static Command jdk(String tool) {
    return Command.of(Path.of(System.getProperty("java.home"), "bin", tool).toString())
        .timeout(Duration.ofSeconds(60));
  }
}
