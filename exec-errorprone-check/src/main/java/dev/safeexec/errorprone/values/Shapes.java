package dev.safeexec.errorprone.values;

import com.google.common.base.CharMatcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Questions about the shape of a string: its constant characters, with {@link Text#HOLE} for each
 * stretch that is not known.
 *
 * <p>The stretch that a parameter supplies is a placeholder: a character that numbers the
 * parameter, between two holes. It reads as a hole until a caller's argument is put in its place.
 */
public final class Shapes {
  /**
   * The placeholder of the receiver. It and the 31 after it are reserved for use inside programs.
   */
  private static final char FIRST = '\uFDD0';

  private static final int COUNT = 32;
  private static final String HOLE = String.valueOf(Text.HOLE);
  private static final CharMatcher NUMBER = CharMatcher.inRange(FIRST, (char) (FIRST + COUNT - 1));
  private static final CharMatcher UNKNOWN = NUMBER.or(CharMatcher.is(Text.HOLE));
  public static final Pattern PLACEHOLDER = Pattern.compile("\uFFFF[\uFDD0-\uFDEF]\uFFFF");

  private static final Pattern BEFORE_COMMAND =
      Pattern.compile("(?s)(|.*([;&|\\n]|(^|\\s)(sudo|exec|nohup|-l?c|/[cC])\\s))[\\s'\"(]*");
  private static final Pattern AFTER_COMMAND = Pattern.compile("(?s)[\\s'\")]*(|([;&\\n]|2>).*)");
  private static final Pattern COMMAND = Pattern.compile("(?s)\\s*[-a-z./$\uFFFF][^\\s:,]*\\s.*");

  private static final Pattern OPTIONS = Pattern.compile("(?s)\"?[a-z./$\uFFFF].*? --?[a-zA-Z].*");

  private Shapes() {}

  /** Whether a shape reads as a program with an option somewhere after it. */
  public static boolean hasOptions(String shape) {
    return OPTIONS.matcher(shape).matches();
  }

  /** The placeholder for a parameter, or a hole if it has too high a number. */
  public static String placeholder(int parameter) {
    return parameter + 1 < COUNT ? HOLE + (char) (FIRST + parameter + 1) + HOLE : HOLE;
  }

  /** The parameter whose placeholder is all of a shape. */
  public static @Nullable Integer parameterOf(String shape) {
    return shape.length() == 3 && NUMBER.matches(shape.charAt(1))
        ? shape.charAt(1) - FIRST - 1
        : null;
  }

  public static boolean hasPlaceholder(String shape) {
    return NUMBER.matchesAnyOf(shape);
  }

  /** A shape with plain holes for its placeholders. */
  public static String anonymous(String shape) {
    return hasPlaceholder(shape) ? UNKNOWN.collapseFrom(shape, Text.HOLE) : shape;
  }

  /** Whether not one character is known. */
  public static boolean isUnknown(String shape) {
    return !shape.isEmpty() && UNKNOWN.matchesAllOf(shape);
  }

  /** One shape after another. Plain holes that touch become one. */
  static String concat(String left, String right) {
    boolean touching =
        left.endsWith(HOLE)
            && right.startsWith(HOLE)
            && !isNumber(left, left.length() - 2)
            && !isNumber(right, 1);
    return left + (touching ? right.substring(1) : right);
  }

  private static boolean isNumber(String shape, int index) {
    return index >= 0 && index < shape.length() && NUMBER.matches(shape.charAt(index));
  }

  /** Whether what follows this is a command of its own, as after {@code "cd /tmp && "}. */
  static boolean precedesCommand(String shape) {
    return shape.isEmpty() || BEFORE_COMMAND.matcher(shape).matches();
  }

  /** Whether what precedes this stays a command of its own, as before {@code " 2>&1"}. */
  static boolean followsCommand(String shape) {
    return shape.isEmpty() || AFTER_COMMAND.matcher(shape).matches();
  }

  /**
   * Whether a shape reads as a program or options with more words after it, and not as a sentence.
   */
  public static boolean looksLikeCommand(String shape) {
    return COMMAND.matcher(shape).matches() && !UNKNOWN.removeFrom(shape).isBlank();
  }
}
