package dev.safeexec.internal.os.unix;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.safeexec.internal.os.LaunchException;
import dev.safeexec.internal.os.OsString;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** What the first bytes of a program say about it. */
public final class ProgramFile {
  private static final int HEADER_SIZE = 256;

  private ProgramFile() {}

  /** Refuses a file that the kernel would not run. One that cannot be read gets its chance. */
  public static void requireRunnable(Path program) throws LaunchException {
    byte[] header = header(program);
    if (header == null || isBinary(header)) {
      return;
    }
    String interpreter = interpreter(header);
    if (interpreter.isBlank()) {
      throw Errno.launchFailure(Errno.ENOEXEC);
    }
    OsString name = OsString.of(interpreter);
    if (interpreter.startsWith("/") && name.isAscii() && Files.notExists(name.toPath())) {
      throw explainMissingInterpreter(program, Errno.launchFailure(Errno.ENOENT));
    }
  }

  /** Names the missing interpreter, if the program is a script. */
  public static LaunchException explainMissingInterpreter(Path program, LaunchException failure) {
    byte[] header = header(program);
    String interpreter = header == null ? "" : interpreter(header);
    if (interpreter.isEmpty()) {
      return failure;
    }
    String remedy =
        interpreter.endsWith("\r")
            ? "The script has CRLF line endings; convert them to LF."
            : "Install it, or correct the #! line.";
    return LaunchException.interpreterNotFound(
            "its interpreter " + interpreter + " was not found. " + remedy)
        .atStage(failure.stage());
  }

  private static byte @Nullable [] header(Path program) {
    try (InputStream in = Files.newInputStream(program)) {
      return in.readNBytes(HEADER_SIZE);
    } catch (IOException unreadable) {
      return null;
    }
  }

  /** ELF, Mach-O in its forms, and XCOFF. */
  private static boolean isBinary(byte[] header) {
    int magic = header.length < Integer.BYTES ? 0 : ByteBuffer.wrap(header).getInt();
    return switch (magic) {
      case 0x7f454c46, 0xcefaedfe, 0xcffaedfe, 0xcafebabe, 0xcafebabf -> true;
      default -> magic >>> 16 == 0x01df || magic >>> 16 == 0x01f7;
    };
  }

  /** Returns the first word of the {@code #!} line, or the empty string. */
  private static String interpreter(byte[] header) {
    if (header.length < 2 || header[0] != '#' || header[1] != '!') {
      return "";
    }
    int start = 2;
    while (start < header.length && (header[start] == ' ' || header[start] == '\t')) {
      start++;
    }
    int end = start;
    while (end < header.length && " \t\n\0".indexOf(header[end]) < 0) {
      end++;
    }
    return new String(header, start, end - start, UTF_8);
  }
}
