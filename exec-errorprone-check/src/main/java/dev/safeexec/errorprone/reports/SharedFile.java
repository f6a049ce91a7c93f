package dev.safeexec.errorprone.reports;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;

/** A text file that the modules of a parallel build all add to. */
final class SharedFile {
  /** Makes the new text from the old, which is empty if there was no file. */
  interface Edit {
    String apply(String old) throws ReportException;
  }

  // A file lock keeps out other processes only. The modules in one JVM each load this class anew,
  // and a string literal is the one kind of object that they share.
  private static final Object IN_THIS_JVM = "dev.safeexec.errorprone.reports.SharedFile";

  private SharedFile() {}

  static void edit(Path file, Edit edit) throws ReportException {
    synchronized (IN_THIS_JVM) {
      try {
        Files.createDirectories(Objects.requireNonNullElse(file.getParent(), file));
        try (FileChannel channel = FileChannel.open(file, CREATE, READ, WRITE)) {
          channel.lock(); // Closing the channel releases it.
          String old = new String(Channels.newInputStream(channel).readAllBytes(), UTF_8);
          String edited = edit.apply(old);
          if (!edited.equals(old)) {
            byte[] bytes = edited.getBytes(UTF_8);
            Channels.newOutputStream(channel.position(0)).write(bytes);
            channel.truncate(bytes.length);
          }
        }
      } catch (IOException e) {
        throw new ReportException("Cannot write " + file + ": " + e);
      }
    }
  }
}
