package dev.safeexec.validate;

import com.google.common.base.CharMatcher;
import com.google.common.primitives.Longs;

/** A decimal whole number within bounds. */
final class IntegerRule extends Rule {
  private static final CharMatcher NOT_DIGIT = CharMatcher.inRange('0', '9').negate();

  private final long min;
  private final long max;

  IntegerRule(long min, long max) {
    super("integer(" + min + ", " + max + ")", 20, /* leadingDash= */ min < 0);
    if (min > max) {
      throw new IllegalArgumentException(this + " has a minimum above its maximum.");
    }
    this.min = min;
    this.max = max;
  }

  @Override
  String accept(String value) {
    int digits = value.startsWith("-") ? 1 : 0;
    int other = NOT_DIGIT.indexIn(value, digits);
    if (other >= 0) {
      throw refused(other, "is not an ASCII digit");
    }
    if (value.length() == digits) {
      throw refused("it has no digits");
    }
    Long number = Longs.tryParse(value);
    if (number == null || number < min || number > max) {
      throw refused("it is out of range");
    }
    // Many programs read a leading zero as octal, and so would see another number.
    return number.toString();
  }
}
