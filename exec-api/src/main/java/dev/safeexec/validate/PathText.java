package dev.safeexec.validate;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import java.net.URI;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Path;
import java.util.HexFormat;

/**
 * Converts between a path and the text that names it to a child, which gets that text as UTF-8.
 * Under a locale such as C, the JDK's own conversions lose what is not ASCII, but a URI keeps it.
 */
final class PathText {
  private static final boolean UTF_8_LOCALE =
      "UTF-8".equalsIgnoreCase(System.getProperty("sun.jnu.encoding"));

  private PathText() {}

  static Path parse(FileSystem fs, String text) {
    if (isExact(fs)) {
      return fs.getPath(text);
    }
    Path path = fs.getPath(text.startsWith("/") ? "/" : "");
    for (String name : Splitter.on('/').omitEmptyStrings().split(text)) {
      String escaped = HexFormat.of().withPrefix("%").formatHex(name.getBytes(UTF_8));
      path = path.resolve(Path.of(URI.create("file:///" + escaped)).getName(0));
    }
    return path;
  }

  static String of(Path absolute) {
    if (isExact(absolute.getFileSystem())) {
      return absolute.toString();
    }
    // A directory's URI ends in a slash.
    String text = absolute.toUri().getPath();
    return text.length() > 1 && text.endsWith("/") ? text.substring(0, text.length() - 1) : text;
  }

  private static boolean isExact(FileSystem fs) {
    return UTF_8_LOCALE || !fs.equals(FileSystems.getDefault()) || !fs.getSeparator().equals("/");
  }
}
