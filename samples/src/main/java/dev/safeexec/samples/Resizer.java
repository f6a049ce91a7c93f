package dev.safeexec.samples;

import dev.safeexec.command.Command;
import dev.safeexec.command.ExecException;
import java.time.Duration;
import java.util.List;

/** Runs ImageMagick on one image, within limits of time, memory and output. */
final class Resizer {
  private final Command imageMagick;

  Resizer(Command imageMagick, Duration timeout, long maxOutputBytes) {
    this.imageMagick =
        imageMagick
            .args("-limit", "memory", "512MiB", "-limit", "map", "512MiB", "-limit", "disk", "1GiB")
            .args("-define", "filename:literal=true")
            .timeout(timeout)
            .killGrace(Duration.ofSeconds(1))
            .maxBuffer(maxOutputBytes);
  }

  /** Asks each candidate what it is, because other programs are called {@code convert} too. */
  static Command findImageMagick() {
    for (String program : List.of("magick", "/usr/bin/convert", "convert")) {
      Command candidate = Command.of(program);
      try {
        Command version = candidate.args("-version").timeout(Duration.ofSeconds(10));
        if (version.run().stdout().tail().contains("ImageMagick")) {
          return candidate;
        }
      } catch (ExecException absentOrAnotherProgram) {
        // Try the next.
      }
    }
    throw new IllegalArgumentException("ImageMagick was not found. Install it, or add it to PATH.");
  }

  /**
   * Returns the image fitted into 128 by 128 pixels, in its own format.
   *
   * @param path a validated, absolute path
   */
  byte[] resize(ImageFormat format, String path) {
    // Told the format, ImageMagick cannot be led by the content to its SVG or PostScript readers.
    return imageMagick
        .args(format.coder() + ":" + path)
        .args(format == ImageFormat.GIF ? List.of("-coalesce") : List.of())
        .args("-auto-orient", "-thumbnail", "128x128", format.coder() + ":-")
        .run()
        .stdout()
        .bytes();
  }
}
