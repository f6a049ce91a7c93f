package dev.safeexec.errorprone.values;

import com.google.common.base.Splitter;
import com.sun.source.tree.Tree;
import dev.safeexec.errorprone.support.Tables;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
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

  /** Whether a regular expression cuts two plain words apart, whatever else it does. */
  public static boolean cutsWords(@Nullable String regex) {
    Pattern pattern = compile(regex);
    return pattern != null && Arrays.asList(pattern.split("ab -c")).equals(List.of("ab", "-c"));
  }

  /** Whether the matches of a regular expression are the words of a plain line. */
  public static boolean findsWords(@Nullable String regex) {
    Pattern pattern = compile(regex);
    return pattern != null
        && pattern
            .matcher("ab -c /d")
            .results()
            .map(match -> match.group().strip())
            .toList()
            .equals(List.of("ab", "-c", "/d"));
  }

  private static @Nullable Pattern compile(@Nullable String regex) {
    try {
      return regex == null ? null : Pattern.compile(regex);
    } catch (PatternSyntaxException _) {
      return null;
    }
  }

  /**
   * The parts between other separators. They are cut words if the code itself put one between them.
   */
  public static WordList cutAtOwn(Text line, @Nullable String separator, Tree splitter) {
    String literal = separator == null ? "" : separator.replace("\\", "");
    return !literal.isEmpty() && line.shapes().stream().anyMatch(shape -> shape.contains(literal))
        ? cut(line, Splitter.on(literal), splitter)
        : WordList.anyOf(line.part().inBulk());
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
