package dev.safeexec.internal.os;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.File;
import java.net.URI;
import java.nio.file.Path;
import java.util.HexFormat;

/**
 * An argument, variable or file name, both as text and as the bytes that a Unix child must get.
 * They part ways for a file name that the JVM's locale cannot spell.
 */
public final class OsString {
  private static final boolean UNIX = File.separatorChar == '/';

  private final String text;
  private final byte[] bytes;

  private OsString(String text, byte[] bytes) {
    this.text = text;
    this.bytes = bytes;
  }

  /** Returns the index of the first surrogate that has no partner, or -1. */
  public static int unpairedSurrogate(String text) {
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (Character.isSurrogate(c)) {
        int pair = Character.isHighSurrogate(c) ? i : i - 1;
        if (pair < 0 || !Character.isSupplementaryCodePoint(text.codePointAt(pair))) {
          return i;
        }
      }
    }
    return -1;
  }

  /** Takes text that is known to have no NUL and no unpaired surrogate. */
  public static OsString of(String text) {
    return new OsString(text, text.getBytes(UTF_8));
  }

  /** Takes bytes that the OS gave, and keeps the array. */
  public static OsString of(byte[] bytes) {
    return new OsString(new String(bytes, UTF_8), bytes);
  }

  /** Spells a path of the default file system, made absolute. */
  public static OsString of(Path path) {
    OsString plain = of(path.toAbsolutePath().toString());
    if (!UNIX || plain.isAscii()) {
      return plain;
    }
    // toString() went through the locale's charset; the URI escapes the real bytes.
    String escaped = path.toUri().getRawPath();
    int end = escaped.length() - (escaped.endsWith("/") ? 1 : 0);
    ByteArrayOutputStream exact = new ByteArrayOutputStream();
    for (int at = 0; at < end; at += escaped.charAt(at) == '%' ? 3 : 1) {
      char c = escaped.charAt(at);
      exact.write(c == '%' ? HexFormat.fromHexDigits(escaped, at + 1, at + 3) : c);
    }
    return of(exact.toByteArray());
  }

  /**
   * Tells whether the JVM reads file names as UTF-8, and this one is valid. Its text then names the
   * file even where it does not convert back to an equal path: on macOS, the JDK may decompose
   * accents on the way, and the file system takes either form.
   */
  public static boolean isValidUtf8(Path path) {
    return "UTF-8".equalsIgnoreCase(System.getProperty("sun.jnu.encoding"))
        && path.toString().indexOf('\ufffd') < 0;
  }

  /** Returns the file that these bytes name, made absolute. */
  public Path toPath() {
    if (!UNIX || isAscii()) {
      return Path.of(text).toAbsolutePath();
    }
    boolean absolute = bytes[0] == '/';
    StringBuilder uri = new StringBuilder("file:///");
    for (String name : new String(bytes, ISO_8859_1).split("/+", -1)) {
      if (!name.isEmpty()) {
        uri.append(HexFormat.of().withPrefix("%").formatHex(name.getBytes(ISO_8859_1))).append('/');
      }
    }
    Path fromRoot = Path.of(URI.create(uri.toString()));
    return absolute ? fromRoot : fromRoot.subpath(0, fromRoot.getNameCount()).toAbsolutePath();
  }

  public String text() {
    return text;
  }

  /** Returns the array itself, which nobody may change. */
  public byte[] bytes() {
    return bytes;
  }

  public boolean isAscii() {
    for (byte b : bytes) {
      if (b < 0) {
        return false;
      }
    }
    return true;
  }
}
