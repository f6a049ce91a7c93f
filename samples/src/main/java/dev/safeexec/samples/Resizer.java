package dev.safeexec.samples;

import dev.safeexec.command.Command;
import dev.safeexec.command.ExecException;
import dev.safeexec.sandbox.Limits;
import dev.safeexec.sandbox.Sandbox;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/** Runs ImageMagick on one image, in a sandbox and within limits of time, memory and output. */
final class Resizer {
  static final Limits LIMITS = Limits.create().memory(1 << 30).processes(8);

  private final Command imageMagick;
  private final Protection protection;

  Resizer(Command imageMagick, Protection protection, Duration timeout, long maxOutputBytes) {
    this.protection = protection;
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
   * @param file the same file, which is all that ImageMagick may read
   */
  byte[] resize(ImageFormat format, String path, Path file) {
    // Told the format, ImageMagick cannot be led by the content to its SVG or PostScript readers.
    return protection
        .apply(imageMagick, Sandbox.create().read(file), LIMITS)
        .args(format.coder() + ":" + path)
        .args(format == ImageFormat.GIF ? List.of("-coalesce") : List.of())
        .args("-auto-orient", "-thumbnail", "128x128", format.coder() + ":-")
        .run()
        .stdout()
        .bytes();
  }
}
