package dev.safeexec.internal.ipc.codec;

import java.io.File;
import java.net.URI;
import java.nio.file.FileSystems;
import java.nio.file.Path;

/**
 * A path on the default file system, in its exact bytes. On Unix a name's text depends on the
 * locale and may be lossy, so anything but ASCII travels as a URI, which escapes the bytes.
 */
final class PathEncoding extends Encoding {
  private static final int TEXT = 0;
  private static final int ABSOLUTE_URI = 1;
  private static final int RELATIVE_URI = 2;

  private PathEncoding() {}

  static Encoding create() {
    return new PathEncoding();
  }

  @Override
  void write(Object value, Encoder out) {
    Path path = (Path) value;
    if (!path.getFileSystem().equals(FileSystems.getDefault())) {
      throw new CodecException(
          "A path inside a zip or another custom file system means nothing to another JVM."
              + " Send the archive's path and the entry's name.");
    }
    String text = path.toString();
    if (File.separatorChar != '/' || isAscii(text)) {
      out.writeByte(TEXT);
      out.writeString(text);
    } else {
      out.writeByte(path.isAbsolute() ? ABSOLUTE_URI : RELATIVE_URI);
      out.writeString(Path.of("/").resolve(path).toUri().getRawPath());
    }
  }

  /** A question mark counts as not ASCII: it may stand for a byte that did not decode. */
  private static boolean isAscii(String text) {
    for (int i = 0; i < text.length(); i++) {
      if (text.charAt(i) > 0x7F || text.charAt(i) == '?') {
        return false;
      }
    }
    return true;
  }

  @Override
  Object read(Decoder in) {
    int style = in.readIndex(RELATIVE_URI + 1);
    String text = in.readString();
    if (style == TEXT) {
      return Path.of(text);
    }
    Path absolute = Path.of(URI.create("file://" + text));
    return style == ABSOLUTE_URI ? absolute : absolute.subpath(0, absolute.getNameCount());
  }
}
