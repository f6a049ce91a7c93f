package dev.safeexec.validate;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.regex.Pattern;

/**
 * A value that a regular expression matches as a whole. The value comes from outside, so it must
 * not be able to make the JDK's matcher overflow the stack or backtrack for ever.
 */
final class RegexRule extends Rule {
  private static final int LONGEST = 1024;

  /** Room for an expression that reads the whole value again from each of its characters. */
  private static final int MOST_READS = 20 * LONGEST * LONGEST;

  private static final long DEEP_STACK_BYTES = 64 << 20;

  private static final Executor DEEP_STACK =
      task -> new Thread(null, task, "safe-exec-regex", DEEP_STACK_BYTES, false).start();

  private final Pattern pattern;

  RegexRule(String regex) {
    super(
        "matching(" + regex + ")",
        LONGEST,
        Pattern.compile("\\^?\\\\?-").matcher(regex).lookingAt());
    pattern = Pattern.compile(regex);
  }

  @Override
  String accept(String value) {
    boolean matches;
    try {
      matches = matches(value);
    } catch (StackOverflowError e) {
      matches = matchesOnDeepStack(value);
    }
    if (!matches) {
      throw refused("it does not match");
    }
    return value;
  }

  private boolean matches(String value) {
    return pattern.matcher(new CountedText(value)).matches();
  }

  /**
   * The matcher recurses for each repetition of a group. The answer must not depend on the caller.
   */
  private boolean matchesOnDeepStack(String value) {
    try {
      return CompletableFuture.supplyAsync(() -> matches(value), DEEP_STACK).join();
    } catch (CompletionException e) {
      throw tooCostly();
    }
  }

  private ArgumentRejectedException tooCostly() {
    return refused(
        "matching it takes too many steps. Write the expression without nested or overlapping repetition");
  }

  /** Ends a match that has read too many characters. */
  private final class CountedText implements CharSequence {
    private final String text;
    private int reads;

    CountedText(String text) {
      this.text = text;
    }

    @Override
    public char charAt(int index) {
      if (++reads > MOST_READS) {
        throw tooCostly();
      }
      return text.charAt(index);
    }

    @Override
    public int length() {
      return text.length();
    }

    @Override
    public CharSequence subSequence(int start, int end) {
      return text.subSequence(start, end);
    }

    @Override
    public String toString() {
      return text;
    }
  }
}
