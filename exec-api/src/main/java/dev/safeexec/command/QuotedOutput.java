package dev.safeexec.command;

import dev.safeexec.internal.base.MessageText;
import dev.safeexec.internal.os.OsString;
import dev.safeexec.internal.run.outcome.Kept;
import dev.safeexec.internal.run.outcome.StageOutcome;
import java.nio.charset.Charset;
import java.util.BitSet;
import java.util.List;

/** The end of what a child wrote, made safe to put in a message. */
final class QuotedOutput {
  private static final int MOST_CHARS = 2000;
  private static final int MOST_LINES = 20;

  /** A shorter piece of a secret at a cut edge is more likely a coincidence than a leak. */
  private static final int SHORTEST_PIECE = 3;

  private QuotedOutput() {}

  /** Returns the last lines, each indented on a new line, or nothing if there are none. */
  static String of(Kept kept, StageOutcome stage, List<OsString> secrets) {
    String whole = new Captured("output", kept, stage).tail();
    // Colours go before masking, since a program may colour part of a secret.
    String recent = TerminalText.withoutColours(end(whole, 8 * MOST_CHARS));
    String text = end(recent, MOST_CHARS);
    boolean cut = kept.dropped() || whole.length() > MOST_CHARS;
    List<String> lines =
        mask(text, cut, secrets, stage.charset()).lines().filter(line -> !line.isBlank()).toList();
    StringBuilder quoted = new StringBuilder();
    for (String line : lines.subList(Math.max(0, lines.size() - MOST_LINES), lines.size())) {
      quoted.append("\n  ").append(MessageText.escape(line));
    }
    return quoted.toString();
  }

  private static String end(String text, int most) {
    return text.substring(Math.max(0, text.length() - most));
  }

  /** Marks before it replaces, since secrets can overlap each other and the edges of the text. */
  private static String mask(String text, boolean cut, List<OsString> secrets, Charset charset) {
    BitSet hidden = new BitSet();
    for (OsString secret : secrets) {
      mark(hidden, text, cut, secret.text());
      // A program repeats the bytes that it was given, whatever its own charset.
      mark(hidden, text, cut, new String(secret.bytes(), charset));
      // A terminal turns LF into CRLF.
      mark(hidden, text, cut, TerminalText.withoutColours(secret.text()).replace("\n", "\r\n"));
    }
    StringBuilder masked = new StringBuilder();
    for (int i = 0; i < text.length(); i++) {
      if (!hidden.get(i)) {
        masked.append(text.charAt(i));
      } else if (i == 0 || !hidden.get(i - 1)) {
        masked.append("***");
      }
    }
    return masked.toString();
  }

  private static void mark(BitSet hidden, String text, boolean cut, String secret) {
    for (int at = cut ? 1 - secret.length() : 0; at < text.length(); at++) {
      int from = Math.max(0, at);
      int length = Math.min(text.length(), at + secret.length()) - from;
      if (length >= Math.min(SHORTEST_PIECE, secret.length())
          && text.regionMatches(from, secret, from - at, length)) {
        hidden.set(from, from + length);
      }
    }
  }
}
