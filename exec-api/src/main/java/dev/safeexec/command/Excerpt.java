package dev.safeexec.command;

import dev.safeexec.internal.base.MessageText;
import dev.safeexec.internal.os.OsString;
import dev.safeexec.internal.run.Kept;
import dev.safeexec.internal.run.Outcome;
import java.util.BitSet;
import java.util.List;

/** The end of a child's stderr, made safe to put in a message. */
final class Excerpt {
  private static final int MOST_CHARS = 2000;
  private static final int MOST_LINES = 20;

  /** A shorter piece of a secret at a cut edge is more likely a coincidence than a leak. */
  private static final int SHORTEST_PIECE = 3;

  private Excerpt() {}

  /** Returns a heading and indented lines, or nothing if the child said nothing. */
  static String of(Outcome.Part part, List<Outcome.Part> pipeline) {
    Kept kept = part.merged() ? part.stdout() : part.stderr();
    String whole = new Captured("stderr", kept, part.launch()).tail();
    String text = whole.substring(Math.max(0, whole.length() - MOST_CHARS));
    boolean cut = kept.dropped() || text.length() < whole.length();
    List<String> lines = mask(text, cut, pipeline).lines().filter(line -> !line.isBlank()).toList();
    if (lines.isEmpty()) {
      return "";
    }
    StringBuilder excerpt = new StringBuilder("\n");
    excerpt.append(pipeline.size() == 1 ? "Its " : part.launch().program() + "'s ");
    excerpt.append(part.merged() ? "output" : "stderr").append(" ends with:");
    for (String line : lines.subList(Math.max(0, lines.size() - MOST_LINES), lines.size())) {
      excerpt.append("\n  ").append(MessageText.escape(line));
    }
    return excerpt.toString();
  }

  /** Marks before it replaces, since secrets can overlap each other and the edges of the text. */
  private static String mask(String text, boolean cut, List<Outcome.Part> pipeline) {
    BitSet hidden = new BitSet();
    for (Outcome.Part part : pipeline) {
      for (OsString word : part.launch().secrets) {
        mark(hidden, text, cut, word.text());
        // A program repeats the bytes that it was given, whatever its own charset.
        mark(hidden, text, cut, new String(word.bytes(), part.launch().charset));
      }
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
