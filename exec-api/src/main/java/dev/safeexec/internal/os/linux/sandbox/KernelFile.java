package dev.safeexec.internal.os.linux.sandbox;

import dev.safeexec.internal.os.linux.libc.Descriptors;
import dev.safeexec.internal.os.linux.libc.Scratch;
import dev.safeexec.internal.os.linux.libc.Syscall;
import java.util.Objects;

/** The short text files of /proc and of cgroups. */
final class KernelFile {
  private KernelFile() {}

  /** Returns the text, or nothing if it cannot be read, as when its process has ended. */
  static String read(String path) {
    return Objects.requireNonNullElse(Descriptors.read(path), "");
  }

  /** The same, for a name in a directory. */
  static String read(int directory, String name) {
    try (OpenFile file = OpenFile.open(directory, OpenFile.ascii(name), Descriptors.O_RDONLY)) {
      return read(file);
    } catch (ErrnoException gone) {
      return "";
    }
  }

  /** The same, from the start of an open file. */
  static String read(OpenFile file) {
    Syscall.LSEEK.call(file.fd(), 0, 0);
    return Objects.requireNonNullElse(Descriptors.read(file.fd()), "");
  }

  static void write(int directory, String name, Object value) throws ErrnoException {
    byte[] bytes = OpenFile.ascii(value.toString());
    try (OpenFile file = OpenFile.open(directory, OpenFile.ascii(name), Descriptors.O_WRONLY);
        Scratch text = Scratch.take(Scratch.SMALL)) {
      ErrnoException.check(Syscall.WRITE.call(file.fd(), text.string(bytes), bytes.length));
    }
  }

  /** Returns the number after the key that starts a line, or 0 if no line has it. */
  static long number(String text, String key) {
    int at = text.startsWith(key) ? 0 : text.indexOf("\n" + key);
    long number = 0;
    if (at >= 0) {
      at = text.indexOf(key, at) + key.length();
      while (at < text.length() && (text.charAt(at) == ' ' || text.charAt(at) == '\t')) {
        at++;
      }
      for (; at < text.length() && Character.isDigit(text.charAt(at)); at++) {
        number = number * 10 + text.charAt(at) - '0';
      }
    }
    return number;
  }
}
