package dev.safeexec.samples;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.safeexec.pool.Task;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.Stream;

/** The digest of a file, or for a directory one line for each file in its tree. */
final class Sha256 implements Task<Path, String> {
  private final byte[] buffer = new byte[64 << 10];

  @Override
  public String run(Path path) throws IOException, NoSuchAlgorithmException {
    if (!Files.isDirectory(path)) {
      return digest(path);
    }
    List<Path> files;
    try (Stream<Path> tree = Files.walk(path)) {
      files = tree.filter(file -> Files.isRegularFile(file, NOFOLLOW_LINKS)).sorted().toList();
    }
    StringJoiner lines = new StringJoiner("\n");
    for (Path file : files) {
      // A URI keeps the name exact in any locale, and on one line.
      lines.add(digest(file) + "  " + path.toUri().relativize(file.toUri()).getRawPath());
    }
    return lines.toString();
  }

  private String digest(Path file) throws IOException, NoSuchAlgorithmException {
    MessageDigest digest = MessageDigest.getInstance("SHA-256");
    try (InputStream in = Files.newInputStream(file)) {
      for (int count = in.read(buffer); count >= 0; count = in.read(buffer)) {
        digest.update(buffer, 0, count);
      }
    }
    return HexFormat.of().formatHex(digest.digest());
  }
}
