package dev.safeexec.validate;

import dev.safeexec.command.Command;
import dev.safeexec.testing.Needs;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import javax.imageio.ImageIO;

/** The media programs that allowlists are tried on, and small inputs for them. */
final class RealPrograms {
  private RealPrograms() {}

  /** Names it by its path, since other programs are called {@code convert} too. */
  static String imageMagick() {
    Path six = Path.of("/usr/bin/convert");
    return (Files.isExecutable(six) ? six : Needs.program("magick")).toString();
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
