package dev.safeexec.samples;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;

/** The formats that {@code convert} serves: those that cannot refer to other files. */
enum ImageFormat {
  PNG("\\x89PNG"),
  JPEG("\\xff\\xd8\\xff"),
  GIF("GIF8"),
  WEBP("(?s)RIFF....WEBP"),
  BMP("BM"),
  TIFF("II\\*\\x00|MM\\x00\\*");

  private final Pattern signature;

  ImageFormat(String signature) {
    this.signature = Pattern.compile(signature);
  }

  /** Goes by a file's first bytes, since extensions are often wrong. */
  static Optional<ImageFormat> of(Path file) throws IOException {
    try (InputStream in = Files.newInputStream(file)) {
      String start = new String(in.readNBytes(12), ISO_8859_1);
      return Arrays.stream(values()).filter(f -> f.signature.matcher(start).lookingAt()).findAny();
    }
  }

  /** The name that ImageMagick knows it by, and its media subtype. */
  String coder() {
    return name().toLowerCase(Locale.ROOT);
  }
}
