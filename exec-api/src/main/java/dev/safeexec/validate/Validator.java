package dev.safeexec.validate;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.CheckReturnValue;

/**
 * An allowlist for one argument. {@link Validators} has the built-in ones.
 *
 * <p>A validator may be called from several threads, and more than once for one value. Its refusals
 * end up in logs, so they name the rule and never the value.
 */
@FunctionalInterface
public interface Validator {
  /**
   * Returns the text to pass to the program, which may differ from {@code value}.
   *
   * @throws ArgumentRejectedException if the value is not allowed
   */
  String check(String value);

  /** Returns a validator that applies this one, then {@code next} to what this one returned. */
  @CheckReturnValue
  default Validator and(Validator next) {
    requireNonNull(next, "next");
    return value -> next.check(check(value));
  }

  /**
   * Returns a validator that gives {@code other} the values that this one refuses. If both refuse,
   * the message has both reasons.
   */
  @CheckReturnValue
  default Validator or(Validator other) {
    requireNonNull(other, "other");
    return value -> {
      try {
        return check(value);
      } catch (ArgumentRejectedException first) {
        try {
          return other.check(value);
        } catch (ArgumentRejectedException second) {
          throw new ArgumentRejectedException(first.getMessage() + "; " + second.getMessage());
        }
      }
    };
  }
}
