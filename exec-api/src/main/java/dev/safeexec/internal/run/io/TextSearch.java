package dev.safeexec.internal.run.io;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Looks for the first of several patterns in text that comes in pieces, in bounded memory. */
public final class TextSearch {
  /** The longest match that is sure to be found across pieces. */
  private static final int LONGEST_MATCH = 16 * 1024;

  /**
   * A match.
   *
   * @param index which of the patterns matched
   * @param before the text before it, or the end of that if it was longer than the limit
   */
  public record Found(int index, String before, String text) {}

  private final List<Pattern> patterns;
  private final int limit;
  private final int lookBack;
  private final StringBuilder seen = new StringBuilder();

  /** Takes the patterns, and how many characters before a match to keep. */
  public TextSearch(List<Pattern> patterns, int limit) {
    this.patterns = patterns;
    this.limit = limit;
    int longest = LONGEST_MATCH;
    for (Pattern pattern : patterns) {
      longest = Math.max(longest, pattern.pattern().length());
    }
    lookBack = longest;
  }

  /** Takes the splitter's text up to the end of the first match, or all of it if there is none. */
  public @Nullable Found searchIn(Splitter splitter) {
    int excess = seen.length() - Math.max(limit, lookBack) - lookBack;
    if (excess > seen.length() / 2) {
      seen.delete(0, excess);
    }
    int old = seen.length();
    seen.append(splitter.peekText());
    Matcher first = null;
    int index = -1;
    for (int i = 0; i < patterns.size(); i++) {
      Matcher matcher = patterns.get(i).matcher(seen);
      if (matcher.find(Math.max(0, old - lookBack))
          && (first == null || matcher.start() < first.start())) {
        first = matcher;
        index = i;
      }
    }
    splitter.skipText(Math.max(0, (first == null ? seen.length() : first.end()) - old));
    return first == null
        ? null
        : new Found(
            index,
            seen.substring(Math.max(0, first.start() - limit), first.start()),
            first.group());
  }
}
