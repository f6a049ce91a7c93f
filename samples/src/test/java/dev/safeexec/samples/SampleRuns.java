package dev.safeexec.samples;

import static org.junit.jupiter.api.Assumptions.abort;

import dev.safeexec.command.Command;
import dev.safeexec.command.StartException;
import java.nio.file.Path;
import java.time.Duration;

/** Commands that run a sample as a user does, and the programs that samples need. */
final class SampleRuns {
  private SampleRuns() {}

  static Command sample(String name) {
    return sampleOn(System.getProperty("safeexec.engine", "linux"), name);
  }

  static Command sampleOn(String engine, String name) {
    Command java =
        Command.of(Path.of(System.getProperty("java.home"), "bin", "java").toString())
            .args(
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=1",
                "--enable-native-access=ALL-UNNAMED");
    return (engine.equals("portable") ? java.args("-Dsafeexec.engine=portable") : java)
        .args("-cp", System.getProperty("java.class.path"), Samples.class.getName(), name)
        .timeout(Duration.ofSeconds(60));
  }

  static void needFfmpeg() {
    need(Command.of("ffmpeg", "-version"));
  }

  static void need(Command trial) {
    try {
      trial.run();
    } catch (StartException e) {
      missing(e);
    }
  }

  static Command needImageMagick() {
    try {
      return Resizer.findImageMagick();
    } catch (IllegalArgumentException e) {
      return missing(e);
    }
  }

  /** Skips the test, or fails it under CI. */
  private static Command missing(RuntimeException why) {
    if (System.getenv("CI") != null) {
      throw why;
    }
    return abort(why.getMessage());
  }
}
