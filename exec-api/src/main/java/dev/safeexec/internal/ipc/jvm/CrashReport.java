package dev.safeexec.internal.ipc.jvm;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.safeexec.command.Result;
import dev.safeexec.internal.base.MessageText;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What HotSpot says as it crashes. It catches the real signal, writes a report, prints the head of
 * that on stdout, and aborts; so the exit status alone only ever tells of SIGABRT.
 */
final class CrashReport {
  private static final int HEAD_BYTES = 4096;
  private static final Pattern REASON =
      Pattern.compile(
          "# (?:A fatal error has been detected by the Java Runtime Environment:\\R#\\R# +(.*?)(?: \\(0x|, pid=)"
              + "|There is (insufficient memory) for the Java Runtime)");
  private static final Pattern FRAME = Pattern.compile("# Problematic frame:\\R# (?:\\w +)?(.+)");
  private static final Pattern FILE = Pattern.compile("# An error report file .*:\\R# (.+)");

  private CrashReport() {}

  /**
   * Describes a crash, as in "SIGSEGV in [libc.so.6+0x1] strlen. The report is in ...".
   *
   * @param directory where to look if stdout was not kept; null for an untrusted JVM
   * @return null if the JVM did not crash
   */
  static @Nullable String describe(Result result, long pid, @Nullable Path directory) {
    String head = result.stdout().tail();
    String file = find(FILE, head);
    if (directory != null && !REASON.matcher(head).find()) {
      Path usual = directory.resolve("hs_err_pid" + pid + ".log");
      file = usual.toString();
      head = readHead(usual);
    }
    Matcher reason = REASON.matcher(head);
    if (!reason.find()) {
      return null;
    }
    String frame = find(FRAME, head);
    return MessageText.escape(
        Objects.requireNonNullElse(reason.group(1), reason.group(2))
            + (frame == null ? "" : " in " + frame)
            + (file == null ? "" : ". The JVM's report is " + file));
  }

  private static @Nullable String find(Pattern pattern, String text) {
    Matcher matcher = pattern.matcher(text);
    return matcher.find() ? matcher.group(1).strip() : null;
  }

  private static String readHead(Path report) {
    if (!Files.isRegularFile(report, NOFOLLOW_LINKS)) {
      return "";
    }
    try (InputStream in = new FileInputStream(report.toFile())) {
      return new String(in.readNBytes(HEAD_BYTES), ISO_8859_1);
    } catch (IOException unreadable) {
      return "";
    }
  }
}
