package dev.safeexec.errorprone.programs;

import com.google.common.base.CharMatcher;
import dev.safeexec.errorprone.programs.Program.Option;
import dev.safeexec.errorprone.values.Text;
import org.jspecify.annotations.Nullable;

/**
 * One word of options, reduced to the option in it that matters for what follows.
 *
 * @param value the option's value, if that is in the same word
 */
record OptionWord(Option option, @Nullable String value) {
  private static final CharMatcher WINDOWS_NAME_END = CharMatcher.anyOf(" \"" + Text.HOLE);

  static OptionWord parse(Program program, String word) {
    if (word.startsWith("--") || program.has("long") || program.options().containsKey(word)) {
      return whole(program, word);
    }
    return word.startsWith("-") || word.startsWith("+")
        ? cluster(program, word)
        : bundle(program, word);
  }

  private static OptionWord whole(Program program, String word) {
    boolean windows = program.has("windows");
    int end = windows ? WINDOWS_NAME_END.indexIn(word) : word.indexOf('=');
    String name = end < 0 ? word : word.substring(0, end);
    // ImageMagick's "+repage" undoes "-repage", and takes no value.
    if (name.startsWith("+") && !program.options().containsKey(name)) {
      return new OptionWord(Option.SWITCH, null);
    }
    return new OptionWord(
        program.option(windows && name.startsWith("/") ? "-" + name.substring(1) : name),
        end < 0 ? null : word.substring(windows ? end : end + 1));
  }

  /** Reads {@code -xvf}, where the first letter that takes a value takes the rest of the word. */
  private static OptionWord cluster(Program program, String word) {
    Option strongest = Option.SWITCH;
    for (int i = 1; i < word.length() && word.charAt(i) != Text.HOLE; i++) {
      Option option = program.option("-" + word.charAt(i));
      boolean last = i + 1 == word.length();
      if (option == Option.ATTACHED) {
        break;
      } else if (option == Option.OPERAND || option == Option.STDIN) {
        strongest = strongest == Option.OPERAND ? strongest : option;
      } else if (option == Option.UNLISTED && !program.unlistedTakesValue()) {
        strongest = last && strongest == Option.SWITCH ? option : strongest;
      } else if (option != Option.SWITCH) {
        return new OptionWord(option, last ? null : word.substring(i + 1));
      }
    }
    return new OptionWord(strongest, null);
  }

  /** Reads {@code tar xfC a b}, where the values follow in the order of their letters. */
  private static OptionWord bundle(Program program, String word) {
    long values = word.chars().filter(c -> program.option("-" + (char) c).takesNextWord()).count();
    return new OptionWord(
        values == 0 ? Option.SWITCH : values == 1 ? Option.VALUE : Option.PAIR, null);
  }
}
