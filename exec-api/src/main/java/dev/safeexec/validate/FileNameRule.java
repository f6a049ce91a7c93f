package dev.safeexec.validate;

import com.google.common.base.CharMatcher;

/** One path segment. */
final class FileNameRule extends Rule {
  static final Rule ASCII =
      new FileNameRule(
          "fileName()",
          CharMatcher.inRange('a', 'z')
              .or(CharMatcher.inRange('A', 'Z'))
              .or(CharMatcher.inRange('0', '9'))
              .or(CharMatcher.anyOf("._-"))
              .negate(),
          "is not an ASCII letter, a digit or one of . _ -");

  static final Rule UNICODE =
      new FileNameRule(
          "unicodeFileName()",
          CharMatcher.anyOf("/\\:%*?[]{}|").precomputed(),
          "is one of / \\ : % * ? [ ] { } |, which programs read as a path or a pattern");

  private final CharMatcher forbidden;
  private final String reason;

  private FileNameRule(String name, CharMatcher forbidden, String reason) {
    super(name, 255, /* leadingDash= */ false);
    this.forbidden = forbidden;
    this.reason = reason;
  }

  @Override
  String accept(String value) {
    refuseEmpty(value);
    refuseAny(forbidden, value, reason);
    if (value.startsWith("@")) {
      throw refused(0, "is an at sign, so the value could be read as a list of arguments");
    }
    if (value.equals(".") || value.equals("..")) {
      throw refused("it names the current or the parent directory");
    }
    return value;
  }
}
