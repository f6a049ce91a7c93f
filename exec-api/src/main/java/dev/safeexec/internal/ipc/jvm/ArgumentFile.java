package dev.safeexec.internal.ipc.jvm;

import dev.safeexec.internal.ipc.link.LauncherText;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The {@code @file} in which {@code java} gets its options, since one argument holds 128 KB. */
final class ArgumentFile {
  private ArgumentFile() {}

  /**
   * Takes out the system properties that the launcher cannot read, for the fork to set itself.
   *
   * @return their names and values in turn
   */
  static List<String> removeUnreadableProperties(List<String> options) {
    Map<String, String> removed = new LinkedHashMap<>();
    for (Iterator<String> each = options.iterator(); each.hasNext(); ) {
      String option = each.next();
      if (option.startsWith("-D")) {
        int equals = option.indexOf('=');
        String name = option.substring(2, equals < 0 ? option.length() : equals);
        removed.remove(name);
        if (!LauncherText.canHold(option)) {
          removed.put(name, equals < 0 ? "" : option.substring(equals + 1));
          each.remove();
        }
      }
    }
    List<String> pairs = new ArrayList<>();
    for (Map.Entry<String, String> property : removed.entrySet()) {
      pairs.add(property.getKey());
      pairs.add(property.getValue());
    }
    return pairs;
  }

  /** Writes one quoted option a line. */
  static void write(Path file, List<String> options) throws IOException {
    ByteArrayOutputStream text = new ByteArrayOutputStream();
    for (String option : options) {
      if (!LauncherText.canHold(option)) {
        throw new IOException(
            "a JVM option or class path entry cannot be written in this locale's "
                + LauncherText.CHARSET
                + ". Use a UTF-8 locale, or pass the value with args");
      }
      text.write('"');
      // By bytes, as the launcher reads: in Shift JIS, half of a character may be a backslash.
      for (byte next : option.getBytes(LauncherText.CHARSET)) {
        if (next == '\\' || next == '"' || next == '\n' || next == '\r') {
          text.write('\\');
        }
        text.write(next == '\n' ? 'n' : next == '\r' ? 'r' : next);
      }
      text.write('"');
      text.write('\n');
    }
    Files.write(file, text.toByteArray());
  }
}
