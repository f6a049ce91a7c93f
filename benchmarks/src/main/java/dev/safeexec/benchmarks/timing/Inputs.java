package dev.safeexec.benchmarks.timing;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Random;

/** Makes the files that the works read, once for all contestants. */
record Inputs(Path directory) {
  enum Text {
    ASCII("abcdefghijklmnopqrstuvwxyz/._-0123456789", '\n'),
    CYRILLIC("абвгдежзийклмнопрстуфхцчшщъыьэюя", '\n'),
    RECORDS("abcdefghijklmnopqrstuvwxyz/._-0123456789", '\0');

    private final String letters;
    private final char terminator;

    Text(String letters, char terminator) {
      this.letters = letters;
      this.terminator = terminator;
    }
  }

  /** The size of a small input. Every size is this, or a multiple of {@link #BLOCK}. */
  static final int SMALL = 1000;

  private static final int BLOCK = 100_000;

  Path file(Text kind, long size) throws IOException {
    Path file = directory.resolve(kind + "-" + size);
    if (!Files.exists(file)) {
      byte[] block = block(kind, size).getBytes(UTF_8);
      try (var out = new FileOutputStream(file.toFile())) {
        for (long written = 0; written < size; written += block.length) {
          out.write(block);
        }
        // Writing back later would disturb whoever was being timed.
        out.getFD().sync();
      }
    }
    return file;
  }

  static long characters(Text kind, long size) {
    return block(kind, size).length() * Math.max(1, size / BLOCK);
  }

  Path script(String name, String body) throws IOException {
    Path file = directory.resolve(name);
    if (!Files.exists(file)) {
      Files.writeString(file, "#!/bin/sh\n" + body + "\n");
      Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rwx------"));
    }
    return file;
  }

  /** Lines of 10 to 110 characters, in words, that fill the block to the byte. */
  private static String block(Text kind, long size) {
    var random = new Random(1);
    var text = new StringBuilder();
    long room = Math.min(size, BLOCK);
    while (room > 250) {
      var line = new StringBuilder();
      for (int length = 10 + random.nextInt(101); length > 0; length--) {
        line.append(
            random.nextInt(7) == 0
                ? ' '
                : kind.letters.charAt(random.nextInt(kind.letters.length())));
      }
      line.append(kind.terminator);
      room -= line.toString().getBytes(UTF_8).length;
      text.append(line);
    }
    return text.append("x".repeat((int) room - 1)).append(kind.terminator).toString();
  }
}
