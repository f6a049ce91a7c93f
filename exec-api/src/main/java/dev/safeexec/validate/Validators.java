package dev.safeexec.validate;

import com.google.common.collect.ImmutableSet;
import com.google.errorprone.annotations.CheckReturnValue;
import java.nio.file.Path;
import java.util.List;

/**
 * The built-in validators. All are immutable and thread-safe, and none uses the network.
 *
 * <p>Each matches the whole value and bounds its length. Each refuses control characters (a
 * trailing newline too), bidirectional overrides, unpaired surrogates and, unless it says
 * otherwise, a leading {@code -}. A refusal names the rule and, where one character is at fault,
 * its index. It never holds the value.
 */
@CheckReturnValue
public final class Validators {
  private Validators() {}

  /** Accepts up to 255 characters from {@code [a-zA-Z0-9._-]}, but not {@code .} or {@code ..}. */
  public static Validator fileName() {
    return FileNameRule.ASCII;
  }

  /**
   * Accepts one path segment of up to 255 characters in any script, such as {@code Tom's & Ann's,
   * v2.png}. Refuses {@code .} and {@code ..}, and what programs expand or read as a path: a
   * leading at sign, and any of <code>/ \ : % * ? [ ] { } |</code>. The text is not normalised.
   */
  public static Validator unicodeFileName() {
    return FileNameRule.UNICODE;
  }

  /**
   * Accepts {@code root} or a path inside it once symbolic links are followed, and returns that
   * path absolute and free of {@code ..}. The file need not exist. A relative value starts at
   * {@code root}. The limit is 4,096 characters.
   *
   * <p>A link inside the root is returned as the link, not as its target, and a trailing slash is
   * kept. On Windows, device names such as {@code NUL} are refused.
   *
   * <p>The disk is read at each check. Whoever can write inside the root can still put a link in
   * place between the check and the program's use of the path.
   */
  public static Validator pathUnder(Path root) {
    return new PathUnderRule(root);
  }

  /**
   * Accepts the names of up to 1,024 characters that {@code git check-ref-format --allow-onelevel}
   * accepts, less a leading {@code +}, which forces a push. That covers branches, tags and commit
   * hashes, but not expressions such as {@code HEAD~1}.
   */
  public static Validator gitRef() {
    return new GitRefRule();
  }

  /**
   * Accepts a DNS name in any script and letter case, or an IPv4 or IPv6 address, without brackets
   * or a port. It judges the form alone: {@code localhost} and private addresses pass.
   */
  public static Validator host() {
    return HostRule.INSTANCE;
  }

  /**
   * Accepts an absolute URL of up to 8,192 characters with one of these schemes, in any letter
   * case. Its host must pass {@link #host()}; only a {@code file} URL may have none. A user name
   * must not start with a dash or hold an encoded control character. Square brackets may only
   * enclose an IPv6 host; elsewhere write {@code %5B} and {@code %5D}.
   *
   * @throws IllegalArgumentException if there is no scheme, or one is malformed
   */
  public static Validator url(String... schemes) {
    return new UrlRule(List.of(schemes));
  }

  /**
   * Accepts a number in ASCII digits from {@code min} to {@code max}, both included, and returns it
   * without leading zeros. A leading {@code -} passes only if {@code min} is negative.
   *
   * @throws IllegalArgumentException if {@code min} is above {@code max}
   */
  public static Validator integer(long min, long max) {
    return new IntegerRule(min, max);
  }

  /**
   * Accepts exactly these values, including any that start with {@code -}.
   *
   * @throws IllegalArgumentException if there is none, or one holds a control character
   */
  public static Validator oneOf(String... values) {
    ImmutableSet<String> listed = ImmutableSet.copyOf(values);
    int longest =
        listed.stream()
            .mapToInt(String::length)
            .max()
            .orElseThrow(() -> new IllegalArgumentException("oneOf() needs one or more values."));
    // The listed values may be as secret as the refused one, so the rule's name omits them.
    Rule rule =
        new Rule("oneOf()", longest, /* leadingDash= */ true) {
          @Override
          String accept(String value) {
            if (!listed.contains(value)) {
              throw refused("it is none of the " + listed.size() + " listed values");
            }
            return value;
          }
        };
    listed.forEach(rule::check);
    return rule;
  }

  /**
   * Accepts a value of up to 1,024 characters that {@code regex} matches as a whole. A leading
   * {@code -} passes only if the expression itself starts with one, as {@code -?[0-9.]+} does.
   *
   * <p>A value on which the expression backtracks for millions of steps is refused, as may happen
   * with nested repetition such as {@code (a+)+b}.
   *
   * @throws java.util.regex.PatternSyntaxException if the expression is malformed
   */
  public static Validator matching(String regex) {
    return new RegexRule(regex);
  }
}
