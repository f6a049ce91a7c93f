package dev.safeexec.internal.base;

import java.util.HexFormat;

/** Puts sizes, times and untrusted text into messages. */
public final class MessageText {
  private static final String[] SIZE_UNITS = {"bytes", "KiB", "MiB", "GiB"};

  private MessageText() {}

  /** Spells a size in the largest unit that divides it. */
  public static String size(long bytes) {
    int unit = 0;
    long count = bytes;
    while (count != 0 && count % 1024 == 0 && unit < SIZE_UNITS.length - 1) {
      count /= 1024;
      unit++;
    }
    return count == 1 && unit == 0 ? "1 byte" : count + " " + SIZE_UNITS[unit];
  }

  /** Spells a time exactly, in seconds or milliseconds. */
  public static String time(long nanos) {
    boolean seconds = nanos >= Times.SECOND;
    long unit = seconds ? Times.SECOND : Times.MILLISECOND;
    long shown = Math.max(0, nanos);
    // The leading 1 keeps the fraction's leading zeros.
    StringBuilder fraction = new StringBuilder().append(unit + shown % unit).replace(0, 1, ".");
    while (!fraction.isEmpty() && fraction.charAt(fraction.length() - 1) <= '0') {
      fraction.setLength(fraction.length() - 1);
    }
    return shown / unit + fraction.toString() + (seconds ? " s" : " ms");
  }

  /** Escapes what could move a terminal's cursor, forge a log line or reorder the text. */
  public static String escape(String text) {
    StringBuilder escaped = new StringBuilder(text.length());
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (c == '\n' || c == '\r' || c == '\t') {
        escaped.append(c == '\n' ? "\\n" : c == '\r' ? "\\r" : "\\t");
      } else if (Character.isISOControl(c)
          || (c >= 0x2028 && c <= 0x202e)
          || (c >= 0x2066 && c <= 0x2069)) {
        escaped.append("\\u").append(HexFormat.of().toHexDigits(c));
      } else {
        escaped.append(c);
      }
    }
    return escaped.toString();
  }
}
