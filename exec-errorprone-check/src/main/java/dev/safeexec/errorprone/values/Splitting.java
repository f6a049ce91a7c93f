package dev.safeexec.errorprone.values;

import com.google.common.base.Splitter;
import com.sun.source.tree.Tree;
import dev.safeexec.errorprone.support.Tables;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Cuts a command line into words. */
public final class Splitting {
  private static final Set<String> SPACES =
      Tables.words("\\s \\s+ \\p{Space}+ [\\s]+ \\p{Blank}+ \\h+");

  private Splitting() {}

  /** Whether a separator, or a regular expression for one, is white space. */
  public static boolean isSpace(@Nullable String separator) {
    return separator != null
        && (SPACES.contains(separator) || separator.matches("\\[? [\\s\\\\tnrf]*]?\\+?"));
  }

  /** The words of a line. Those with non-constant text may each be several. */
  public static WordList cut(Text line, Splitter separator, @Nullable Tree splitter) {
    WordList all = null;
    for (String shape : line.shapes()) {
      WordList words = WordList.EMPTY;
      for (String token : separator.split(shape)) {
        boolean loose = token.indexOf(Text.HOLE) >= 0 && line.origins().has(Rule.SPLIT);
        Text text = line.part().as(token);
        words = words.plus(loose ? Word.many(text.cutBy(splitter)) : Word.one(text));
      }
      all = all == null ? words : all.or(words);
    }
    return Objects.requireNonNull(all);
  }
}
