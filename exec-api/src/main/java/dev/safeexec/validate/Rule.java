package dev.safeexec.validate;

import com.google.common.base.CharMatcher;

/** What every built-in validator checks first, and how each words a refusal. */
abstract class Rule implements Validator {
  /**
   * Characters that hide or reorder text: controls, line separators, and the bidirectional
   * embeddings, overrides and isolates. Joiners and direction marks are part of ordinary spelling.
   */
  private static final CharMatcher CONTROL =
      CharMatcher.javaIsoControl()
          .or(CharMatcher.inRange('\u2028', '\u202e'))
          .or(CharMatcher.inRange('\u2066', '\u2069'));

  private final String name;
  private final int maxLength;
  private final boolean leadingDash;

  Rule(String name, int maxLength, boolean leadingDash) {
    this.name = name;
    this.maxLength = maxLength;
    this.leadingDash = leadingDash;
  }

  /** Checks a value that is short enough and free of control characters. */
  abstract String accept(String value);

  @Override
  public final String check(String value) {
    if (value.length() > maxLength) {
      throw refused("it is longer than " + maxLength + " characters");
    }
    if (!leadingDash && value.startsWith("-")) {
      throw refused(0, "is a dash, so the value could be read as an option");
    }
    for (int i = 0; i < value.length(); i++) {
      char c = value.charAt(i);
      if (c >= ' ' && c <= '~') {
        continue;
      }
      if (CONTROL.matches(c)) {
        throw refused(i, "is a control character");
      }
      if (Character.isSupplementaryCodePoint(value.codePointAt(i))) {
        i++;
      } else if (Character.isSurrogate(c)) {
        throw refused(i, "is half of a surrogate pair");
      }
    }
    return accept(value);
  }

  final void refuseEmpty(String value) {
    if (value.isEmpty()) {
      throw refused("it is empty");
    }
  }

  /** Refuses the value at its first character that is {@code forbidden}. */
  final void refuseAny(CharMatcher forbidden, String value, String reason) {
    int index = forbidden.indexIn(value);
    if (index >= 0) {
      throw refused(index, reason);
    }
  }

  final ArgumentRejectedException refused(int index, String reason) {
    return refused("the character at index " + index + " " + reason);
  }

  final ArgumentRejectedException refused(String reason) {
    return new ArgumentRejectedException(name + " refuses the value: " + reason);
  }

  @Override
  public final String toString() {
    return name;
  }
}
