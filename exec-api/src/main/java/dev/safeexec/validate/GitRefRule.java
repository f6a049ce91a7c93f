package dev.safeexec.validate;

import com.google.common.base.CharMatcher;

/** A git reference name. */
final class GitRefRule extends Rule {
  private static final String LOCK = ".lock";
  private static final CharMatcher FORBIDDEN = CharMatcher.anyOf(" ~^:?*[\\").precomputed();

  GitRefRule() {
    super("gitRef()", 1024, /* leadingDash= */ false);
  }

  @Override
  String accept(String value) {
    refuseEmpty(value);
    refuseAny(FORBIDDEN, value, "is a space or one of ~ ^ : ? * [ \\");
    if (value.startsWith("+")) {
      throw refused(0, "is a plus sign, which forces a push or a fetch");
    }
    if (value.equals("@")) {
      throw refused(0, "is an at sign that stands alone");
    }
    for (int i = 0; i < value.length(); i++) {
      char c = value.charAt(i);
      char before = i == 0 ? '/' : value.charAt(i - 1);
      boolean last = i == value.length() - 1;
      if (c == '/' && (before == '/' || last)) {
        throw refused(i, "is a slash that does not stand between two names");
      }
      if (c == '.' && (before == '/' || before == '.' || last)) {
        throw refused(i, "is a dot that starts a name, follows a dot or ends the value");
      }
      if (c == '{' && before == '@') {
        throw refused(i, "is a brace after an at sign, which selects from the reflog");
      }
      if (c == '.' && value.startsWith(LOCK, i) && endsName(value, i + LOCK.length())) {
        throw refused(i, "starts the suffix of git's lock files");
      }
    }
    return value;
  }

  private static boolean endsName(String value, int index) {
    return index == value.length() || value.charAt(index) == '/';
  }
}
