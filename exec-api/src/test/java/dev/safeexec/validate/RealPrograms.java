package dev.safeexec.validate;

import dev.safeexec.command.Command;
import dev.safeexec.testing.Needs;
import java.awt.image.BufferedImage;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import javax.imageio.ImageIO;

/** The media programs that allowlists are tried on, and small inputs for them. */
final class RealPrograms {
  private RealPrograms() {}

  /**
   * Prefers version 7, and names 6 by its path, since other programs are called {@code convert}.
   */
  static String imageMagick() {
    boolean seven =
        Stream.of(System.getenv("PATH").split(File.pathSeparator, -1))
            .anyMatch(directory -> Files.isExecutable(Path.of(directory, "magick")));
    Path six = Path.of("/usr/bin/convert");
    return (!seven && Files.isExecutable(six) ? six : Needs.program("magick")).toString();
  }

  static Command ffmpeg() {
    Needs.program("ffmpeg");
    return Command.of("ffmpeg", "-loglevel", "error");
  }

  /** Writes a PNG image of 40 by 20 pixels. */
  static Path png(Path file) throws IOException {
    ImageIO.write(new BufferedImage(40, 20, BufferedImage.TYPE_INT_RGB), "png", file.toFile());
    return file;
  }

  static int width(Path image) throws IOException {
    return ImageIO.read(image.toFile()).getWidth();
  }
}
